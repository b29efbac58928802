"""A game of a run depends on the seed, its number and the bots, and on nothing else."""

import os
import pickle

import numpy as np
import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, InPython, first_legal, name_of, rows, run_python
from support import finish, walk


def row_of(state, skipped=0):
    returns = np.float32(state.returns()).tolist()
    winners = [seat in state.winners() for seat in range(state.game.players)]
    decisions = sum(step in state.game.actions for step in state.history()[skipped:])
    return returns, winners, decisions, state.is_truncated


def mid_game(game, steps=4):
    """Give a position a few decisions into a game."""
    return next(state for number, state in enumerate(walk(game.new_state(1))) if number == steps)


@pytest.mark.parametrize("bots", [None, first_legal])
@pytest.mark.parametrize("n", [0, 1, 3])
def test_shapes_and_types(bots, n):
    run = wc.SchokoHexe(players=3).playouts(n, seed=np.uint8(4), bots=bots)
    assert (run.returns.shape, run.returns.dtype) == ((n, 3), np.float32)
    assert (run.winners.shape, run.winners.dtype) == ((n, 3), bool)
    assert (run.decisions.shape, run.truncated.shape, run.truncated.dtype) == ((n,), (n,), bool)
    assert (run.seed, len(run)) == (4, n)
    for outside in (n, -n - 1):
        with pytest.raises(wc.OptionError):
            run.replay(outside)


def test_sizes_starts_and_threads_change_no_game(game):
    whole = rows(game.playouts(200, seed=9, threads=1))
    for start, n, threads in [(0, 1, 2), (1, 31, 1), (7, 33, 2), (64, 65, 3), (69, 127, 10**6), (200, 0, 2)]:
        assert rows(game.playouts(n, seed=9, start=start, threads=threads)) == whole[start : start + n]
    assert rows(game.playouts(200, seed=10)) != whole


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
def test_a_run_large_enough_to_be_shared_out_is_the_same_on_any_threads(game):
    n = 70_001 if game.name == "schoko_hexe" else 4_099
    for bots, size in ((None, n), ("heuristic", n // 8)):
        one, many = (game.playouts(size, seed=1, bots=bots, threads=threads) for threads in (1, None))
        assert np.array_equal(one.returns, many.returns)
        assert np.array_equal(one.decisions, many.decisions)


def test_the_last_game_numbers_work(game):
    last = game.playouts(70, seed=2**64 - 1, start=2**64 - 70)
    assert (
        rows(last)[-1]
        == row_of(last.replay(69))
        == row_of(wc.play(game, None, seed=last.seed, start=2**64 - 1))
    )
    assert rows(last) != rows(game.playouts(70, seed=2**64 - 1, start=2**32 - 70))


def test_a_seed_from_the_system_is_recorded():
    game = wc.SchokoHexe()
    run = game.playouts(50)
    assert run.seed != game.playouts(1).seed
    assert rows(run) == rows(game.playouts(50, seed=run.seed))


def test_a_seed_from_the_system_survives_being_read_as_a_float():
    game = wc.SchokoHexe()
    for make in (
        game.new_state,
        game.new_state().view().sample,
        lambda: game.playouts(1),
        lambda: game.playouts(40, bots=first_legal),
        lambda: wc.play(game, "random"),
        lambda: wc.simulate(game, 1),
        lambda: wc.tournament(game, {"a": "random", "b": "heuristic"}, games=2),
        lambda: wc.VecEnv(game, 1),
    ):
        assert 2**48 < max(make().seed for _ in range(10)) < 2**53


def test_another_process_plays_the_same_games():
    script = """
        for name in wc.games():
            for bots in (None, "heuristic", "mcts:2"):
                print(wc.play(wc.load(name), bots, seed=3, start=5).history())
            print(wc.load(name).new_state(3).view().sample(4).table.to_dict())
    """
    first, second = (run_python(script, env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "12")
    assert first == second
    assert first.splitlines()[0] == str(wc.SchokoHexe().playouts(6, seed=3).replay(5).history())


@pytest.mark.parametrize("bots", [None, "heuristic"])
def test_replay_and_play_give_the_game_of_each_row(game, bots):
    run = game.playouts(5, seed=3, start=10, bots=bots)
    for i, row in enumerate(rows(run)):
        state = run.replay(i)
        assert (state.is_terminal, row_of(state)) == (True, row)
        assert state.history() == wc.play(game, bots, seed=3, start=10 + i).history()
        assert game.new_state(history=state.history()).table == state.table
    assert pickle.loads(pickle.dumps(run)).replay(-1).history() == state.history()


def test_none_random_and_random_in_python_play_the_same_games(game):
    wrapped = InPython(wc.bots.Random(), 5, 5)
    mixed = [wrapped, *["random"] * (game.players - 1)]
    for source in (game, mid_game(game)):
        expected = source.playouts(3, seed=5, start=2)
        for bots in ("random", wc.bots.Random(), wrapped, mixed):
            run = source.playouts(3, seed=5, start=2, bots=bots)
            assert rows(run) == rows(expected)
            assert run.replay(2).history() == expected.replay(2).history()


@pytest.mark.parametrize("bot", [wc.bots.Random(7), wc.bots.Heuristic(), wc.bots.Mcts(3, seed=7)], ids=repr)
def test_a_built_in_bot_plays_alike_inside_rust_and_from_python(game, bot):
    others = ["heuristic"] * (game.players - 1)
    for source in (game, mid_game(game), mid_game(game).view(1).sample(1)):
        inside, outside = (source.playouts(1, seed=5, bots=[*others, b]) for b in (bot, InPython(bot, 5, 1)))
        assert rows(inside) == rows(outside)
        assert inside.replay(0).history() == outside.replay(0).history()


def test_playouts_from_a_position_keep_its_past_and_draw_a_new_future(game):
    state = mid_game(game)
    before, past = pickle.dumps(state), state.history()
    run = state.playouts(8, seed=2)
    assert pickle.dumps(state) == before
    assert rows(run) == rows(state.clone(99).playouts(8, seed=2))
    state.apply(state.legal_actions()[0])
    games = [run.replay(i) for i in range(8)]
    assert all(played.history()[: len(past)] == past for played in games)
    assert len({tuple(played.history()) for played in games}) == 8
    assert [row_of(played, len(past)) for played in games] == rows(run)


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
@pytest.mark.parametrize(("bots", "n"), [(None, 4), (None, 70), ("heuristic", 4), (first_legal, 4)])
@pytest.mark.parametrize("row", [0, 3])
def test_no_playout_draws_the_real_future(game, bots, n, row):
    real = wc.play(game, bots, seed=7, start=row)
    state = game.new_state(real.seed, history=real.history()[:3])
    run, unsettled = (each.playouts(n, seed=7, bots=bots) for each in (state, state.clone(chance="manual")))
    assert unsettled.replay(row).history() == real.history()
    assert [i for i in range(4) if run.replay(i).history() != unsettled.replay(i).history()] == [row]
    assert run.replay(row).seed != state.seed
    assert rows(run)[row] == row_of(pickle.loads(pickle.dumps(run)).replay(row), len(state.history()))
    assert rows(run)[row] == rows(state.playouts(1, seed=7, start=row, bots=bots))[0]
    assert len(run.trajectories()) == run.decisions.sum()


def test_a_run_that_was_stored_with_the_real_future_still_has_it():
    state = mid_game(wc.BrewAndFool())
    run = state.clone(chance="manual").playouts(2, seed=state.seed)
    stored = object.__new__(wc.Playouts)
    stored.__setstate__(run.__getstate__() | {"format": 2, "opening": state})
    assert stored.replay(0).history() == run.replay(0).history()


@pytest.mark.parametrize("bots", [None, "heuristic", first_legal])
def test_playouts_from_the_end_repeat_the_result(game, bots):
    state = finish(game.new_state(1))
    assert rows(state.playouts(40, bots=bots)) == [row_of(state, len(state.history()))] * 40


@pytest.mark.parametrize("game", [wc.WitchsBrew(max_sets=1), wc.BrewAndFool(max_rounds=1)], ids=name_of)
@pytest.mark.parametrize("bots", [None, first_legal])
def test_truncation_is_reported(game, bots):
    assert game.playouts(5, seed=1, bots=bots).truncated.all()
    assert wc.simulate(game, 5, seed=1, bots=bots).truncated_rate == 1


def test_a_python_bots_games_are_kept_and_not_played_again():
    moves = []
    run = wc.SchokoHexe().playouts(4, seed=1, bots=lambda view: moves.append(view) or len(moves) % 2)
    assert [row_of(run.replay(i)) for i in range(4)] == rows(run)
    assert len(moves) == run.decisions.sum()
