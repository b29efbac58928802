"""`Without`, and the counts of turns and moves in a report."""

import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, first_legal, name_of, rows
from witchcore.bots import Batched, Compiled, Without


def decisions(end):
    """Yield the seat, the legal names and the move of each decision."""
    state = end.game.new_state(chance="manual")
    for step in end.history():
        if state.current_player >= 0:
            yield state.current_player, state.legal_names(), step
        state.apply(step)


def lowest_id(observation, mask, rng):
    return np.argmax(mask)


def turns_of(end):
    if end.game.name != "schoko_hexe":
        return end.table.round if end.game.turn_name == "round" else end.table.set_number
    *steps, _ = end.history()
    return 1 + steps.count("stop") + steps.count("card witch")


@pytest.mark.parametrize("game", [*ONE_OF_EACH, wc.SchokoHexe(players=5, trading=True)], ids=name_of)
@pytest.mark.parametrize("bot", ["random", "heuristic", first_legal])
def test_turns_are_counted_as_a_player_would(game, bot):
    run, report = game.playouts(20, bots=bot, seed=3), wc.simulate(game, 20, bots=bot, seed=3)
    assert report.mean_turns == pytest.approx(np.mean([turns_of(run.replay(row)) for row in range(20)]))
    assert report.mean_turns_ci[0] <= report.mean_turns <= report.mean_turns_ci[1]


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
def test_moves_are_those_of_the_very_games(game):
    offered, chosen, returns = Counter(), Counter(), {name: [] for name in game.actions}
    for end in map(game.playouts(12, bots="heuristic", seed=1).replay, range(12)):
        made = list(decisions(end))
        offered.update(name for _, legal, _ in made for name in legal)
        chosen.update(move for *_, move in made)
        for seat, move in {(seat, move) for seat, _, move in made}:
            returns[move].append(end.returns()[seat])
    report, plain = (wc.simulate(game, 12, bots="heuristic", seed=1, moves=asked) for asked in (True, False))
    assert (report, plain.moves, list(report.moves)) == (plain, {}, list(game.actions))
    for name, move in report.moves.items():
        mean = np.mean(returns[name]) if returns[name] else None
        assert move[:3] == pytest.approx((offered[name] / 12, chosen[name] / 12, mean))
    with ThreadPoolExecutor(2) as pool:
        assert (
            wc.simulate(game, 12, bots="heuristic", seed=1, moves=True, executor=pool).moves == report.moves
        )
    assert pickle.loads(pickle.dumps(report)).to_dict() == report.to_dict()


def test_the_intervals_of_turns_and_moves_cover_the_truth():
    def figures(report):
        move = report.moves["stop"]
        return [(report.mean_turns, report.mean_turns_ci), *zip(move[:3], move[3:], strict=True)]

    game = wc.SchokoHexe(players=3)
    truth = [mean for mean, _ in figures(wc.simulate(game, 40_000, bots="heuristic", seed=0, moves=True))]
    runs = [
        figures(wc.simulate(game, 100, bots="heuristic", seed=seed, moves=True)) for seed in range(1, 201)
    ]
    for true, found in zip(truth, zip(*runs, strict=True), strict=True):
        assert sum(low <= true <= high for _, (low, high) in found) >= 180


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
@pytest.mark.parametrize("bot", ["random", "heuristic", "network", "mcts:4", first_legal])
def test_a_barred_move_is_made_only_where_there_is_no_other(game, bot):
    for barred in (set(game.actions[::2]), set(game.actions[1::2])):
        made = list(decisions(wc.play(game, [Without(bot, barred), *[bot] * (game.players - 1)], seed=2)))
        assert all(barred >= set(legal) for seat, legal, move in made if seat == 0 and move in barred)
        assert any(seat == 0 and barred & set(legal) for seat, legal, _ in made)


@pytest.mark.parametrize(
    "bot", [Compiled(lowest_id), Batched(lambda _, masks: masks.argmax(axis=1)), "perfect"]
)
def test_any_kind_of_bot_can_be_barred(bot):
    game = wc.SchokoHexe(cards={"deck": dict.fromkeys(wc.SchokoHexe().cards["deck"], 2)})
    moves = wc.simulate(game, 20, bots=Without(bot, "draw"), seed=1, moves=True).moves
    assert moves["draw"].chosen == 0 < moves["stop"].chosen


@pytest.mark.parametrize("bot", ["random", "heuristic", "network"])
def test_a_ban_that_never_bites_changes_no_game(bot):
    game = wc.TricksAndWits()
    barred = game.playouts(30, bots=Without(bot, "say book"), seed=1)
    assert rows(barred) == rows(game.playouts(30, bots=bot, seed=1))


@pytest.mark.parametrize("bot", ["random", first_legal])
def test_the_other_moves_are_equally_likely(bot):
    game, barred = wc.WitchsBrew(max_sets=1), wc.WitchsBrew().new_state(1).legal_names()[:3]
    run = game.playouts(1000, bots=Without(bot, barred), seed=1)
    firsts = Counter(next(decisions(run.replay(row)))[2] for row in range(1000))
    assert not set(barred) & set(firsts)
    assert max(firsts.values()) < 1.7 * min(firsts.values())


class Counting:
    def reset(self, seed):
        self.seat = None

    def __call__(self, view):
        assert self.seat in (None, view.seat)
        self.seat = view.seat
        return "draw"


def test_a_bot_with_a_memory_keeps_one_for_each_seat():
    bot = pickle.loads(pickle.dumps(Without(Counting(), ["draw"])))
    assert wc.simulate(wc.SchokoHexe(), 5, bots=bot, seed=1).bots == ("Counting without draw",) * 2
    assert not hasattr(Without(first_legal, []), "reset")


@pytest.mark.parametrize("bot", ["heuristic", first_legal])
def test_a_wrong_move_is_named(bot):
    with pytest.raises(wc.OptionError, match="no move 'stpo' to bar; did you mean 'stop'"):
        wc.play(wc.SchokoHexe(), Without(bot, ["stpo"]), seed=1)
    with pytest.raises(TypeError, match=r"names from game\.actions"):
        Without(bot, [0])
