"""The fields of the core's tables that the reference has no use for, and so cannot check."""

from games.witchs_brew.brewing import Brewing
from support import counts
from support.script import Script, cards
from witchcore import load


def test_schoko_hexe_shows_an_offer_until_it_is_answered():
    game = Script(load("schoko_hexe", players=5, trading=True))
    game.play("card witch", "card milk, draw, card milk, stop", "card witch")
    game.play("card sugar, draw, card sugar, stop", "card witch", "card witch")
    assert game.table.offer is None
    assert game.play("offer +2 milk for sugar").table.offer == (3, "milk", "sugar")
    assert game.play("refuse").table.offer is None


def test_witchs_brew_shows_the_set_and_the_round():
    game = Brewing(load, players=4).pick("cutpurse", "cutpurse", "", "cutpurse", spell="strix")
    table = game.play("lead cutpurse, favor, use, claim").table
    assert (table.set_number, table.spell, table.spells_seen) == (1, "strix", ("strix",))
    assert (table.role, table.leader, table.holder, table.eased) == ("cutpurse", 0, 3, (1,))
    assert table.hand_sizes == (4, 4, 5, 4)
    assert table.played == (("cutpurse",), ("cutpurse",), (), ("cutpurse",))
    assert table.passed == ((), (), ("cutpurse",), ())

    table = game.play("skip").table
    assert (table.role, table.leader, table.eased) == (None, 3, ())

    table = game.idle().play("spell copia").table
    assert (table.set_number, table.spell, set(table.spells_seen)) == (2, "copia", {"strix", "copia"})
    assert table.played == table.passed == ((),) * 4


def test_witchs_brew_shows_the_barred_roles():
    game = Brewing(load, barred_roles=True).play("spell copia, bar witch, bar druid")
    assert game.table.barred == ("witch", "druid")


def test_tricks_and_wits_shows_action_cards_claims_and_pairs():
    game = Script(load("tricks_and_wits", talk=True))
    game.play(cards("mop book special special mop trick trick trick trick broom broom vacuum vacuum"))
    game.play(*(f"deal {n}" for n in (1, 3, 13, 5, 7, 29, 2, 4, 36, 6, 8, 30)))
    assert game.table.hands == ((1, 3, 13), (5, 7, 29), (2, 4, 36), (6, 8, 30))

    table = game.play("play 13, play 29, play 36, play 30", "say book, center a2, take").table
    assert (table.round, table.played, table.turn, table.verb) == (1, (13, 29, 36, 30), 0, "take")
    assert table.spent == (1, 2, 3, 4, 5, 6, 7, 8, 13, 29, 30, 36)
    assert table.claims == (("book", "center a2"), None, None, None)

    table = game.play("center a1, left, pair").table
    assert set(table.removed) == {"mop"}
    assert table.claims[0] == ("book", "center a1")

    game.play("roll 2, push, stash +1 1, row a", cards("trick book trick"))
    assert game.table.claims[0] is None


def test_brew_and_fool_shows_the_round_and_its_plays():
    game = Script(load("brew_and_fool", players=3, hand=0))
    game.play("emblem 1", cards("amber amber steal dew coral fern"), "play steal, play coral")
    table = game.table
    assert (table.round, table.royal, table.deck_size) == (1, 1, 90)
    assert (table.played, table.hand_sizes, table.casting) == (("coral", None, "steal"), (1, 3, 1), (2,))
    assert counts(table.hands[1]) == {"amber": 2, "coral": 1}
    assert game.play("target +2").table.target == 1
