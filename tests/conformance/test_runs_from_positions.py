"""Playouts from views, and runs turned into data."""

import pickle

import numpy as np
import pytest

import witchcore as wc
from api.common import rows
from witchcore import _core


def midway(game):
    history = wc.play(game, "random", seed=2).history()
    return game.new_state(2, history=history[: len(history) // 2])


@pytest.mark.parametrize(
    "bots", [None, "heuristic", lambda view: view.legal_actions()[0]], ids=["random", "heuristic", "python"]
)
def test_each_playout_of_a_view_is_one_of_a_sample(game, bots):
    view = midway(game).view()
    first = view.legal_names()[-1]
    run = view.playouts(34, first=first, seed=3, start=1, bots=bots)
    assert rows(view.playouts(2, first=first, seed=3, start=33, bots=bots)) == rows(run)[-2:]
    for row in (0, 33):
        seed = _core.game_seed(3, 1 + row)
        sample = view.sample(seed)
        sample.apply(first)
        rest = sample.clone(chance="manual").playouts(1, seed=seed, bots=bots)
        assert run.replay(row).history() == rest.replay(0).history()
        assert (run.decisions[row], *run.returns[row]) == (1 + rest.decisions[0], *rest.returns[0])


def test_a_seat_that_is_not_to_move_can_look_ahead_but_not_move(game):
    state = midway(game)
    view = state.view((state.current_player + 1) % game.players)
    run = pickle.loads(pickle.dumps(view.playouts(3, seed=1)))
    sample = view.sample(_core.game_seed(1, 2), chance="manual")
    assert run.replay(2).history() == sample.playouts(1, seed=sample.seed).replay(0).history()
    with pytest.raises(wc.IllegalActionError, match="is not to move"):
        view.playouts(3, first=state.legal_actions()[0])


def test_playouts_of_a_view_ignore_the_hidden_cards(game):
    view = midway(game).view()
    assert rows(view.playouts(40, seed=1)) == rows(view.sample(5).view().playouts(40, seed=1))


def test_small_and_large_calls_give_the_same_arrays(game):
    state = midway(game)
    small, large = state.playouts(5, seed=1), state.playouts(40, seed=1)
    for name in ("returns", "winners", "decisions", "truncated"):
        ours, theirs = getattr(small, name), getattr(large, name)[:5]
        assert (ours.dtype, ours.tolist(), ours.flags.c_contiguous) == (theirs.dtype, theirs.tolist(), True)


def stepped(run, opening):
    """The rows of the trajectories, made one move at a time."""
    steps, ends = [], []
    for row in range(len(run)):
        end, state = run.replay(row), opening(row)
        for name in end.history()[len(state.history()) :]:
            if (seat := state.current_player) >= 0:
                view, action = state.view(), state.game.actions.index(name)
                returns = np.float32(end.returns()[seat])
                steps.append(
                    (view.observation().tolist(), view.legal_mask().tolist(), action, seat, row, returns)
                )
            state.apply(name)
        ends.append((end.game.endings.index(end.ending), end.view(0).observation().tolist()))
    return steps, ends


def listed(data):
    by_step = (data.observations, data.masks, data.actions, data.seats, data.games, data.returns)
    by_game = (data.endings, data.final_observations)
    return tuple(
        list(zip(*(array.tolist() for array in arrays), strict=True)) for arrays in (by_step, by_game)
    )


@pytest.mark.parametrize(
    "bots", [None, "heuristic", wc.bots.Batched(lambda _, masks: 1.0 * masks, size=2)], ids=repr
)
def test_trajectories_are_the_games_stepped_one_by_one(game, bots):
    run = game.playouts(3, seed=1, start=4, bots=bots)
    assert listed(run.trajectories()) == stepped(run, lambda _: game.new_state(chance="manual"))


def test_trajectories_from_a_view_begin_with_the_first_move(game):
    view = midway(game).view()
    run = view.playouts(2, first=view.legal_actions()[0], seed=1, bots="heuristic")
    assert listed(run.trajectories()) == stepped(
        run, lambda row: view.sample(_core.game_seed(1, row), chance="manual")
    )


def test_trajectories_ignore_threads_and_come_in_pieces():
    game = wc.BrewAndFool()
    whole = game.playouts(400, seed=1, bots="heuristic")
    first, second = (game.playouts(200, seed=1, start=start, bots="heuristic") for start in (0, 200))
    pieces = [run.trajectories(threads=1).observations for run in (first, second)]
    assert np.array_equal(whole.trajectories(threads=2).observations, np.concatenate(pieces))
    assert len(game.playouts(0).trajectories()) == 0


def test_trajectories_that_do_not_fit_are_refused():
    run = wc.WitchsBrew().playouts(100, seed=1)
    run.decisions[:] = 2**31 - 1
    with pytest.raises(MemoryError, match="in pieces with start="):
        run.trajectories()
