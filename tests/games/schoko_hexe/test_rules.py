import pytest

import witchcore as wc
from support import CHANCE, counts
from support.script import Script

INGREDIENTS = ("cocoa", "sugar", "milk", "vanilla", "raisins", "hazelnuts")


def turned(kinds):
    """Give the steps that turn these cards one after another."""
    return ", draw, ".join(f"card {kind}" for kind in kinds.split())


def kept(kinds):
    return f"{turned(kinds)}, stop"


def one_of_each(witches):
    return {"deck": {**dict.fromkeys(INGREDIENTS, 1), "witch": witches}}


def test_the_rulebook_s_example(load):
    jane, stefan = 0, 1
    game = Script(load("schoko_hexe")).play(kept("cocoa milk"), turned("sugar hazelnuts vanilla"))
    assert game.asks == (stefan, "draw, stop")
    assert counts(game.table.held) == {"sugar": 1, "hazelnuts": 1, "vanilla": 1}
    game.play("draw, card witch")
    assert counts(game.table.safe[jane]) == {"cocoa": 1, "milk": 1}
    assert counts(game.table.safe[stefan]) == counts(game.table.held) == {}
    assert game.play("card sugar").seat == jane


def test_a_turn_starts_with_a_card_from_the_whole_deck(load):
    game = Script(load("schoko_hexe"))
    assert game.seat == CHANCE
    assert list(game.odds.values()) == pytest.approx([n / 60 for n in (7, 6, 7, 6, 7, 7, 20)])
    assert game.play(kept("milk")).seat == CHANCE


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
def test_turns_go_clockwise(load, players):
    game = Script(load("schoko_hexe", players=players))
    for turn, kind in enumerate(2 * INGREDIENTS[:5]):
        assert game.play(f"card {kind}").seat == turn % players
        game.play("draw, card witch" if turn % 3 else "stop")


def test_a_witch_leaves_safe_cards_alone(load):
    game = Script(load("schoko_hexe")).play(kept("milk"), "card witch", turned("sugar witch"))
    assert counts(game.table.safe[0]) == {"milk": 1}


def test_a_duplicate_is_discarded_and_the_turn_goes_on(load):
    game = Script(load("schoko_hexe")).play(kept("milk"), "card witch", turned("milk sugar sugar"))
    assert game.asks == (0, "draw, stop")
    assert counts(game.table.held) == {"sugar": 1}
    assert counts(game.play("stop").table.safe[0]) == {"milk": 1, "sugar": 1}


def test_the_sixth_kind_wins_without_a_stop(load):
    game = Script(load("schoko_hexe", players=3))
    game.play(kept("cocoa sugar milk"), "card witch, card witch", turned("vanilla raisins hazelnuts"))
    assert game.result == (0,)
    assert game.state.returns() == (1, -0.5, -0.5)


def test_the_last_card_can_win(load):
    game = Script(load("schoko_hexe", cards=one_of_each(witches=1)))
    game.play("card witch", turned("cocoa sugar milk vanilla raisins"), "draw")
    assert game.odds == {"card hazelnuts": 1}
    assert game.play("card hazelnuts").result == (1,)


@pytest.mark.parametrize("last", ["card hazelnuts, draw, card witch", "card witch, card hazelnuts"])
def test_the_witches_win_when_the_deck_runs_out(load, last):
    game = Script(load("schoko_hexe", players=3, cards=one_of_each(witches=1)))
    game.play(kept("cocoa sugar milk vanilla raisins"), last)
    assert game.result == ()
    assert game.state.returns() == (0, 0, 0)


def test_discards_never_come_back(load):
    game = Script(load("schoko_hexe", cards=one_of_each(witches=1))).play(turned("cocoa sugar witch"))
    assert game.legal == ["card milk", "card vanilla", "card raisins", "card hazelnuts"]


def at_the_market(load, seat_0, seat_2):
    """Give a game with trading at seat 0's second turn, when it and seat 2 have these cards safe."""
    game = Script(load("schoko_hexe", players=5, trading=True))
    game.play(kept(seat_0), "card witch", kept(seat_2))
    return game.play("card witch, card witch")


def test_with_trading_duplicates_are_held_lost_and_kept(load):
    game = Script(load("schoko_hexe", players=5, trading=True)).play(kept("milk milk"), turned("sugar sugar"))
    assert counts(game.table.safe[0]) == {"milk": 2}
    assert counts(game.table.held) == {"sugar": 2}
    assert counts(game.play("draw, card witch").table.held) == {}


def test_an_offer_is_a_spare_for_a_spare_that_each_side_lacks(load):
    game = at_the_market(load, "cocoa cocoa milk milk raisins", "sugar sugar milk raisins raisins vanilla")
    assert game.asks == (0, "skip, offer +2 cocoa for sugar")


def test_a_seat_with_no_legal_offer_is_not_asked(load):
    assert at_the_market(load, "cocoa cocoa", "sugar").seat == CHANCE


def test_an_offer_counts_seats_from_the_one_that_makes_it(load):
    game = at_the_market(load, "cocoa cocoa", "sugar sugar").play("skip, card witch, card witch")
    assert game.asks == (2, "skip, offer +3 sugar for cocoa")


@pytest.mark.parametrize(
    ("answer", "seat_0", "seat_2"),
    [("accept", {"cocoa": 2, "sugar": 1}, {"cocoa": 1, "sugar": 1}), ("refuse", {"cocoa": 3}, {"sugar": 2})],
)
def test_the_turn_goes_on_after_one_offer(load, answer, seat_0, seat_2):
    game = at_the_market(load, "cocoa cocoa cocoa", "sugar sugar").play("offer +2 cocoa for sugar")
    assert game.asks == (2, "accept, refuse")
    game.play(answer)
    assert [counts(game.table.safe[seat]) for seat in (0, 2)] == [seat_0, seat_2]
    assert game.play("card milk").asks == (0, "draw, stop")


@pytest.mark.parametrize("winners", [(0,), (2,), (0, 2)])
def test_a_trade_wins_for_whoever_it_completes(load, winners):
    rest = {seat: "milk vanilla raisins hazelnuts" if seat in winners else "" for seat in (0, 2)}
    game = at_the_market(load, f"cocoa cocoa {rest[0]}", f"sugar sugar {rest[2]}")
    assert game.play("offer +2 cocoa for sugar, accept").result == winners
    assert game.state.returns()[winners[0]] == 1 / len(winners)
    assert game.state.returns()[1] == pytest.approx(-1 / (5 - len(winners)))


def test_a_game_of_schoko_hexe_can_reach_its_stated_bounds_exactly():
    game = wc.load("schoko_hexe")
    deck, history = game.cards["deck"], []
    for share in (("cocoa", "sugar", "milk"), ("vanilla", "raisins", "hazelnuts")):
        history += [step for kind in share for step in [f"card {kind}", "draw"] * deck[kind]]
        history[-1] = "stop"
    history += ["card witch"] * deck["witch"]
    assert game.new_state(history=history).is_terminal
    assert sum(step in game.actions for step in history) == game.max_decisions
    assert sum(step in game.outcomes for step in history) == game.max_chance_steps
