"""What the table of Schoko-Hexe shows, what each seat knows, and the odds of what it does not."""

import witchcore as wc
from support.positions import after, until
from support.script import Script


def test_the_next_card_of_schoko_hexe_comes_from_what_is_left():
    view = after(wc.SchokoHexe(), "card witch, card witch").view(0)
    witches = sum(view.sample(seed).history()[0] == "card witch" for seed in range(4000))
    assert abs(witches / 4000 - 18 / 58) < 0.03


def test_perfect_play_does_not_look_at_the_next_card():
    game = wc.SchokoHexe(cards={"deck": {"cocoa": 2, "sugar": 2, "milk": 2, "vanilla": 2, "raisins": 2}})
    state, bot = until(game.new_state(1), "draw"), wc.bots.Perfect()
    assert len({bot(state.clone(seed).view()) for seed in range(20)}) == 1


def test_the_table_shows_an_offer_until_it_is_answered():
    game = Script(wc.load("schoko_hexe", players=5, trading=True))
    game.play("card witch", "card milk, draw, card milk, stop", "card witch")
    game.play("card sugar, draw, card sugar, stop", "card witch", "card witch")
    assert game.table.offer is None
    assert game.play("offer +2 milk for sugar").table.offer == (3, "milk", "sugar")
    assert game.play("refuse").table.offer is None
