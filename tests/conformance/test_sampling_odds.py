"""Where the odds of a hidden card can be worked out by hand, samples have them."""

import functools
import math

import witchcore as wc
from games.tricks_and_wits.hunt import hunt, play_to
from games.witchs_brew.brewing import Brewing
from support.positions import after
from support.script import cards

SAMPLES = 1500


@functools.cache
def tables(view):
    return [view.sample(seed, chance="manual").table for seed in range(SAMPLES)]


def assert_odds(view, happens, odds):
    """Allow four standard errors, which is none for what is sure or impossible."""
    share = sum(map(happens, tables(view))) / SAMPLES
    assert abs(share - odds) <= 4 * math.sqrt(odds * (1 - odds) / SAMPLES), f"{share} is not {odds}"


def test_the_next_card_of_schoko_hexe_comes_from_what_is_left():
    view = after(wc.SchokoHexe(), "card witch, card witch").view(0)
    witches = sum(view.sample(seed).history()[0] == "card witch" for seed in range(4000))
    assert abs(witches / 4000 - 18 / 58) < 0.03


def test_hidden_roles_are_even_over_those_not_ruled_out():
    script = Brewing(wc.load, players=4).pick("wizard", "druid", "wizard", "witch").play("lead wizard")
    view = script.state.view(0)
    # Seat 1 has passed, seat 2 has shown the role, and seat 3 has yet to answer.
    for seat, wizard, druid in ((1, 0, 5 / 11), (2, 0, 4 / 11), (3, 5 / 12, 5 / 12)):
        assert_odds(view, lambda table, seat=seat: "wizard" in table.hands[seat], wizard)
        assert_odds(view, lambda table, seat=seat: "druid" in table.hands[seat], druid)
    assert_odds(view, lambda table: "druid" in table.hands[1] and "druid" in table.hands[3], 25 / 132)


def test_nobody_is_sampled_with_a_barred_role():
    script = Brewing(wc.load, barred_roles=True).play("spell copia, bar cutpurse, bar begging_monk").pick()
    assert_odds(script.state.view(0), lambda table: "cutpurse" in table.hands[1], 0)
    assert_odds(script.state.view(0), lambda table: "druid" in table.hands[1], 5 / 10)


def row_a_has(kind, place):
    return lambda table: table.center["a"][place].kinds == {kind}


def test_unseen_cards_are_even_over_the_rest_of_the_thirteen():
    view = hunt().view(0)
    for kind, left in {"book": 1, "special": 2, "trick": 4, "broom": 1}.items():
        assert_odds(view, row_a_has(kind, 0), left / 12)


def test_a_known_card_stays_among_those_that_it_was_mixed_with():
    state = hunt("peek, center a1", f"push, stash +0 1, row a, {cards('trick mop book special')}")
    view = state.view(0)
    for place in range(4):
        assert_odds(view, row_a_has("book", place), 1 / 4)
    assert_odds(view, lambda table: any(card.kinds == {"book"} for card in table.center["a"]), 1)
    assert_odds(view, row_a_has("trick", 0), 3 / 4 * 4 / 11)

    play_to(state, 2, "reveal, center a1")
    assert_odds(state.view(0), row_a_has("book", 1), 1 / 3)


def test_a_known_card_with_twins_makes_its_kind_likelier_after_a_mix():
    state = hunt("peek, center a2", f"push, stash +0 1, row a, {cards('trick mop book special')}")
    assert_odds(state.view(0), row_a_has("trick", 3), 1 / 4 + 3 / 4 * 3 / 11)
    assert_odds(state.view(0), lambda table: table.center["b"][0].kinds == {"trick"}, 3 / 11)


def test_a_card_that_is_no_trick_is_even_over_the_others():
    view = hunt("swap, stash +3 1, center a1").view(0)
    assert_odds(view, row_a_has("trick", 0), 0)
    assert_odds(view, row_a_has("book", 0), 1 / 8)
    assert_odds(view, row_a_has("trick", 1), 4 / 11)


def test_a_sealed_action_card_is_any_that_the_seat_has_not_seen():
    deck = cards("broom mop trick special book trick special trick trick broom mop vacuum vacuum")
    deals = ", ".join(f"deal {n}" for n in (1, 3, 5, 7, 9, 11, 2, 4, 6, 8, 10, 12))
    view = after(wc.TricksAndWits(), f"{deck}, {deals}, play 1").view(1)
    assert_odds(view, lambda table: table.played[0] == 1, 1 / 15)
    assert_odds(view, lambda table: 7 in table.hands[0], 0)
    assert_odds(view, lambda table: 2 in table.hands[2], 3 / 18)


def test_hidden_hands_are_even_over_the_unseen_cards_beside_those_known():
    game = wc.BrewAndFool(players=3, emblem="rotate", hand=0, draws=1)
    view = after(game, f"{cards('dew amber fern')}, play amber, play sabotage").view(2)
    # The Royal holds the amber and one of 94 cards that seat 2 has not seen.
    assert_odds(view, lambda table: table.hands[0]["amber"] >= 1, 1)
    assert_odds(view, lambda table: table.hands[0]["amber"] == 2, 9 / 94)
    assert_odds(view, lambda table: table.hands[0]["dew"] == 1, 10 / 94)
    assert_odds(view, lambda table: any(table.hands[0][spell] for spell in ("scry", "steal")), 8 / 94)


def test_a_card_drawn_after_a_refill_is_one_of_the_discards():
    deck = dict.fromkeys(wc.BrewAndFool().cards["deck"], 1) | {"spoil": 0, "scry": 0, "conjure": 0}
    game = wc.BrewAndFool(players=3, emblem="rotate", hand=2, draws=1, cards={"deck": deck})
    deal = cards("amber brimstone coral dew ember fern garnet hemlock steal")
    view = after(game, f"{deal}, play coral, play fern, skip, skip, skip, card fern").view(0)
    assert_odds(view, lambda table: table.deck_at_most["coral"] == 1, 1 / 2)
    assert_odds(view, lambda table: table.deck_at_most["coral"] + table.deck_at_most["fern"] == 1, 1)
