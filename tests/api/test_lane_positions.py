"""Taking views and every seat's observation out of lanes and runs, and putting states into lanes."""

import pickle

import numpy as np
import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, first_legal, name_of
from support.own_games import Hearts, KuhnPoker

GAME = wc.TricksAndWits()
each_game = pytest.mark.parametrize("game", [*ONE_OF_EACH, wc.load(KuhnPoker), wc.load(Hearts)], ids=name_of)


def step(envs, batch, times=1):
    for _ in range(times):
        batch = envs.step(batch.masks.argmax(axis=1))
    return batch


def by_seat(state):
    return [state.view(seat).observation().tolist() for seat in range(state.game.players)]


@each_game
@pytest.mark.parametrize("opponents", [None, "random"])
def test_views_and_all_observations_are_those_of_the_lanes_states(game, opponents):
    envs, twin = (wc.VecEnv(game, 3, seed=1, opponents=opponents) for _ in range(2))
    batch = step(envs, envs.reset(), 5)
    for _ in range(8):
        states = list(map(envs.state, range(3)))
        assert envs.all_observations().tolist() == list(map(by_seat, states))
        assert envs.views() == [state.view() for state in states]
        batch = step(envs, batch, 7)
    assert (step(twin, twin.reset(), 61).observations == batch.observations).all()


@each_game
@pytest.mark.parametrize("is_sample", [False, True])
def test_a_lane_goes_on_as_the_state_that_it_was_set_to(game, is_sample):
    game = game.replace(max_sets=2) if game.name == "witchs_brew" else game
    state = game.new_state(77)
    state.apply(state.legal_actions()[-1])
    state = state.view().sample(seed=5) if is_sample else state
    envs, twin = (wc.VecEnv(game, 2, seed=1) for _ in range(2))
    before, _ = envs.reset(), twin.reset()
    batch = envs.set([1], [state])
    assert (batch.observations[0] == before.observations[0]).all()
    while not state.is_terminal:
        assert (batch.observations[1] == state.view().observation()).all()
        if len(state.history()) % 16 == 1:
            envs = pickle.loads(pickle.dumps(envs))
            assert (envs.views()[1], envs.state(1).history()) == (state.view(), state.history())
        state.apply(first_legal(state.view()))
        batch = step(envs, batch)
    assert batch.terminated[1]
    assert batch.rewards[1] == pytest.approx(state.returns())
    envs = pickle.loads(pickle.dumps(envs))
    assert by_seat(envs.final_state(1)) == by_seat(state)
    twin.reset()
    assert envs.state(1).history() == twin.state(1).history()
    assert not envs.set([], []).terminated.any()


@pytest.mark.parametrize("opponents", ["heuristic", first_legal])
@pytest.mark.parametrize("seat", [None, 2])
def test_the_caller_takes_its_seat_or_the_movers(opponents, seat):
    state, envs = GAME.new_state(3), wc.VecEnv(GAME, 4, seed=1, opponents=opponents, seat=seat)
    while state.current_player != 1:
        state.apply(first_legal(state.view()))
    envs.reset()
    batch = envs.set(np.array([0, -1]), [state, state])
    assert batch.seats[0] == batch.seats[3] == (seat or 1)
    assert envs.state(3).history()[: len(state.history())] == state.history()
    twin = pickle.loads(pickle.dumps(envs))
    assert (step(twin, batch, 3).observations == step(envs, batch, 3).observations).all()


def test_a_set_that_is_refused_changes_nothing():
    envs, state = wc.VecEnv(GAME, 3, seed=1), GAME.new_state(9)
    for call in (envs.views, envs.all_observations, lambda: envs.set([0], [state])):
        with pytest.raises(wc.OptionError, match=r"reset\(\) first"):
            call()
    envs.reset()
    before = envs.views()
    for lanes, other, error, cause in (
        ([0, 1], wc.play(GAME, "random", seed=1), wc.OptionError, "lane 1 is of a game that is over"),
        ([0, 1], GAME.replace(players=3).new_state(1), wc.OptionError, "lane 1 is of"),
        ([0, 1], state.view(), TypeError, "takes a State"),
        ([0, 0], state, wc.OptionError, "given twice"),
        ([0, 3], state, wc.OptionError, "no lane 3"),
        ([0], state, wc.OptionError, "a state for each"),
        (0, state, TypeError, "lanes must be a list"),
    ):
        with pytest.raises(error, match=cause):
            envs.set(lanes, [state, other])
        assert envs.views() == before


@each_game
def test_trajectories_have_every_seats_observation_on_request(game):
    run = game.playouts(2, seed=1)
    data, wanted = run.trajectories(all_observations=True), []
    for row in range(2):
        state = game.new_state(chance="manual")
        for name in run.replay(row).history():
            wanted += [by_seat(state)] * (state.current_player >= 0)
            state.apply(name)
    assert data.all_observations.tolist() == wanted
    assert (data.all_observations[range(len(data)), data.seats] == data.observations).all()
    assert run.trajectories().all_observations is None
