"""The PettingZoo adapter, under PettingZoo's own tests and against single `State`s."""

import pickle
import random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import witchcore as wc
from witchcore.adapters import pettingzoo

pytestmark = pytest.mark.filterwarnings("error")


def play_to_the_end(env, rng):
    """Play at random, and give each agent's last `(reward, terminated, truncated)`."""
    endings = {}
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        if terminated or truncated:
            endings[agent] = reward, terminated, truncated
            env.step(None)
        else:
            assert reward == 0
            env.step(rng.choice(np.flatnonzero(observation["action_mask"])))
    return endings


def test_passes_the_api_test(game):
    api_test(pettingzoo.env(game), num_cycles=1000)


def test_passes_the_seed_test(game):
    seed_test(lambda: pettingzoo.env(game), num_cycles=30)


def test_every_agent_observes_its_own_view(game):
    env, rng = pettingzoo.env(game), random.Random(0)
    env.reset(seed=3)
    state = game.new_state(wc.play(game, "random", seed=3).seed)
    while not state.is_terminal and len(state.history()) < 150:
        assert env.agent_selection == f"player_{state.current_player}"
        for seat in range(game.players):
            seen, view = env.observe(f"player_{seat}"), state.view(seat)
            assert seen["action_mask"].dtype == np.int8
            assert np.array_equal(seen["observation"], view.observation())
            assert np.array_equal(seen["action_mask"], view.legal_mask())
        action = rng.choice(state.legal_actions())
        state.apply(action)
        env.step(action)


def test_every_agent_gets_its_return(game):
    env = pettingzoo.env(game)
    env.reset(seed=1)
    endings = play_to_the_end(env, random.Random(0))
    returns = env.game_state.returns()
    assert endings == {f"player_{seat}": (value, True, False) for seat, value in enumerate(returns)}


def test_a_length_cap_truncates():
    env = pettingzoo.env(wc.BrewAndFool(max_rounds=1))
    env.reset(seed=1)
    assert list(play_to_the_end(env, random.Random(0)).values()) == [(0, False, True)] * 4


def test_resets_go_on_to_new_games_that_follow_from_the_seed():
    env = pettingzoo.env("Witch's Brew")

    def seeds_after(*resets):
        return [env.reset(seed=seed) or env.game_state.seed for seed in resets]

    seeds = seeds_after(1, None, None, 2)
    assert len(set(seeds)) == 4
    assert seeds_after(1, None, None, 2) == seeds


@pytest.mark.parametrize(
    ("action", "error"), [(99, wc.IllegalActionError), (None, TypeError), (0.0, TypeError)]
)
def test_a_bad_action_changes_nothing(action, error):
    env = pettingzoo.env("schoko_hexe")
    env.reset(seed=1)
    before = env.agent_selection, env.game_state.history()
    with pytest.raises(error):
        env.step(action)
    assert (env.agent_selection, env.game_state.history()) == before


def test_pickles_midway():
    env = pettingzoo.env("tricks_and_wits").unwrapped
    env.reset(seed=1)
    env.step(env.game_state.legal_actions()[0])
    restored = pickle.loads(pickle.dumps(env))
    for each in (env, restored):
        play_to_the_end(each, random.Random(0))
    assert restored.game_state.history() == env.game_state.history()


def test_renders_text_or_prints_it(capsys):
    ansi, human, silent = (
        pettingzoo.env("schoko_hexe", render_mode=mode) for mode in ("ansi", "human", None)
    )
    for env in (ansi, human, silent):
        env.reset(seed=1)
    assert capsys.readouterr().out.strip() == ansi.render() == str(ansi.game_state)
    with pytest.warns(UserWarning, match="no render_mode"):
        assert silent.render() is None


def test_bad_arguments_are_refused():
    with pytest.raises(wc.OptionError, match="render_mode must be 'ansi' or 'human' or None"):
        pettingzoo.env("schoko_hexe", render_mode="rgb_array")
    with pytest.raises(TypeError, match="must be a Game"):
        pettingzoo.env(wc.SchokoHexe)
