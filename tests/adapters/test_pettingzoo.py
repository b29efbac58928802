"""The PettingZoo adapter, under PettingZoo's own tests and against single `State`s."""

import pickle
import random

import numpy as np
import pytest
from pettingzoo import make
from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.test.state_test import test_state as check_state
from pettingzoo.utils.wrappers import BaseWrapper, TerminateIllegalWrapper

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


def registered(game, **arguments):
    return make("aec", f"witchcore/{game.name}-v{game.rules_version}", **game.options, **arguments)


def test_passes_the_api_test(game):
    env = registered(game)
    assert env.game == game
    api_test(env, num_cycles=1000)


def test_passes_the_seed_test(game):
    seed_test(lambda: registered(game), num_cycles=30)


@pytest.mark.parametrize("name", wc.games())
def test_passes_the_render_and_state_tests(name):
    render_test(lambda render_mode: registered(wc.load(name), render_mode=render_mode))
    check_state(TerminateIllegalWrapper(registered(wc.load(name)), illegal_reward=-1), num_cycles=3)


def test_the_state_is_every_agents_observation():
    env = pettingzoo.env("tricks_and_wits")
    env.reset(seed=1)
    assert env.state().reshape(4, -1).tolist() == [
        env.observe(each)["observation"].tolist() for each in env.agents
    ]


class EndAfterThreeSteps(BaseWrapper):
    """Ends an episode as wrappers do: by setting the flags of some agents."""

    def __init__(self, env, flags, agents):
        super().__init__(env)
        self.flags, self.ended, self.steps = flags, agents, 0

    def step(self, action):
        super().step(action)
        self.steps += 1
        if self.steps == 3:
            getattr(self.unwrapped, self.flags).update(dict.fromkeys(self.ended, True))


@pytest.mark.parametrize("flags", ["terminations", "truncations"])
@pytest.mark.parametrize("seats", [(0, 1, 2, 3), (0,), (2,), (1, 3)], ids=str)
def test_a_wrapper_can_end_an_episode(flags, seats):
    env = EndAfterThreeSteps(pettingzoo.env("witchs_brew"), flags, [f"player_{seat}" for seat in seats])
    env.reset(seed=1)
    terminated = [flags == "terminations" and seat in seats for seat in range(4)]
    endings = {f"player_{seat}": (0, flag, not flag) for seat, flag in enumerate(terminated)}
    assert play_to_the_end(env, random.Random(0)) == endings
    assert not env.game_state.is_terminal
    env.reset(seed=1)
    assert {ending[1:] for ending in play_to_the_end(env, random.Random(0)).values()} == {(True, False)}


def test_a_reward_that_a_wrapper_adds_reaches_its_agent_once():
    env = pettingzoo.env("witchs_brew")
    env.reset(seed=1)
    env.unwrapped._cumulative_rewards["player_2"] += 0.5
    seen = []
    for agent in env.agent_iter(40):
        observation, reward, *_ = env.last()
        seen += [(agent, reward)] * bool(reward)
        env.step(observation["action_mask"].argmax())
    assert seen == [("player_2", 0.5)]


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


@pytest.mark.parametrize("capped", [wc.WitchsBrew(max_sets=2), wc.BrewAndFool(max_rounds=1)], ids=repr)
def test_a_length_cap_pays_its_returns_and_terminates(capped):
    env = pettingzoo.env(capped)
    env.reset(seed=1)
    endings = play_to_the_end(env, random.Random(0))
    assert env.game_state.is_truncated
    assert list(endings.values()) == [(value, True, False) for value in env.game_state.returns()]


def test_playing_on_the_game_state_leaves_the_environment_alone():
    env = pettingzoo.env("brew_and_fool")
    env.reset(seed=1)
    state = env.game_state
    state.apply(state.legal_actions()[0])
    assert env.game_state.history() == state.history()[: len(env.game_state.history())] != state.history()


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


def test_a_pickle_that_holds_the_state_under_its_public_name_opens():
    env = pettingzoo.env("schoko_hexe").unwrapped
    env.reset(seed=1)
    history = env.game_state.history()
    vars(env)["game_state"] = vars(env).pop("_state")
    assert pickle.loads(pickle.dumps(env)).game_state.history() == history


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
    assert capsys.readouterr().out.strip() == ansi.render() == str(ansi.game_state.view())
    with pytest.warns(UserWarning, match="no render_mode"):
        assert silent.render() is None


def test_bad_arguments_are_refused():
    with pytest.raises(wc.OptionError, match="render_mode must be 'ansi' or 'human' or"):
        pettingzoo.env("schoko_hexe", render_mode="pixels")
    with pytest.raises(TypeError, match="must be a Game"):
        pettingzoo.env(wc.SchokoHexe().new_state(1))
