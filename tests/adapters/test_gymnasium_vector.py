"""The vector environment, against Gymnasium's own vectorizer and under its statistics wrapper."""

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import TimeLimit
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import witchcore as wc
from witchcore.adapters import gymnasium

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=[AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP], ids=lambda mode: mode.value)
def mode(request):
    return request.param


def legal_actions(masks, rng):
    return (masks * (1 + rng.random(masks.shape))).argmax(axis=1)


def plain(value):
    """Give nested arrays as lists, since Gymnasium's vectorizer widens dtypes."""
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return [plain(each) for each in value] if isinstance(value, tuple | np.ndarray) else value


def test_statistics_are_those_of_the_games_played(game, mode):
    n, rng = game.players, np.random.default_rng(0)
    envs = RecordEpisodeStatistics(gymnasium.vector_env(game, n, autoreset_mode=mode))
    # The same games without the adapter.
    lanes, lengths, paused = wc.VecEnv(game, n, seed=1, opponents="heuristic"), np.zeros(n), np.zeros(n, bool)
    lanes.reset()
    _, infos = envs.reset(seed=1)
    while envs.episode_count < 2 * n:
        actions = legal_actions(infos["action_mask"], rng)
        observations, _, terminated, truncated, infos = envs.step(actions)
        batch = lanes.step(actions, wait=paused)
        lengths += ~paused
        ended = batch.terminated
        assert observations in envs.observation_space
        assert np.array_equal(terminated | truncated, ended)
        if ended.any():
            assert np.array_equal(infos["episode"]["r"], batch.rewards)
            assert np.array_equal(infos["episode"]["l"], lengths * ended)
            last = observations if mode is AutoresetMode.NEXT_STEP else infos["final_obs"]
            assert np.array_equal(np.stack(last[ended]), batch.final_observations[ended])
        lengths[ended] = 0
        paused = ended & (mode is AutoresetMode.NEXT_STEP)


@pytest.mark.parametrize(
    "short",
    [wc.SchokoHexe(), wc.WitchsBrew(max_sets=1), wc.TricksAndWits(), wc.BrewAndFool(max_rounds=2)],
    ids=repr,
)
def test_a_lane_is_what_gymnasium_makes_of_a_single_environment(short, mode):
    ours, rng = gymnasium.vector_env(short, 1, autoreset_mode=mode), np.random.default_rng(0)
    theirs = SyncVectorEnv([lambda: gymnasium.env(short)], autoreset_mode=mode)
    assert ours.metadata["autoreset_mode"] is mode
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert plain(ours.reset(seed=1)) == plain(theirs.reset(seed=1))
    rewards = set()
    for step in range(150):
        assert np.array_equal(ours.action_masks(), theirs.call("action_masks"))
        actions = legal_actions(ours.action_masks(), rng) if step % 40 != 39 else np.array([-1])
        result = ours.step(actions)
        assert plain(result) == plain(theirs.step(actions))
        rewards.add(result[1].item())
    assert -1 in rewards


def test_an_illegal_action_loses_only_its_own_lane(mode):
    envs = gymnasium.vector_env("witchs_brew", 3, autoreset_mode=mode)
    envs.reset(seed=1)
    _, rewards, terminated, truncated, infos = envs.step([0, envs.game.actions.index("claim"), 0])
    infos = infos.get("final_info", infos)
    assert rewards.tolist() == [0, -1, 0]
    assert terminated.tolist() == infos["illegal_action"].tolist() == [False, True, False]
    assert not truncated.any()


def test_an_illegal_action_can_refuse_the_step_instead():
    envs, twin = (gymnasium.vector_env("witchs_brew", 2, illegal="raise") for _ in range(2))
    envs.reset(seed=1)
    twin.reset(seed=1)
    with pytest.raises(wc.IllegalActionError, match="lane 1"):
        envs.step([0, envs.game.actions.index("claim")])
    assert data_equivalence(envs.step([0, 0]), twin.step([0, 0]))


def test_a_reset_cancels_a_pending_restart():
    envs = gymnasium.vector_env("schoko_hexe", 2)
    first = envs.reset(seed=1), envs.step([0, 0])
    assert envs.step([-1, -1])[2].all()
    assert data_equivalence((envs.reset(seed=1), envs.step([0, 0])), first)


def test_what_it_returns_is_the_callers_own(mode):
    envs, twin = (gymnasium.vector_env("schoko_hexe", 4, autoreset_mode=mode) for _ in range(2))
    envs.reset(seed=1)
    twin.reset(seed=1)
    for _ in range(40):
        *arrays, infos = result = envs.step([0] * 4)
        assert data_equivalence(result, twin.step([0] * 4))
        for array in (*arrays, infos["action_mask"], infos["seat"], envs.action_masks()):
            array.fill(0)


def test_without_autoreset_a_lane_is_what_gymnasium_makes_of_a_single_environment():
    ours = gymnasium.vector_env("schoko_hexe", 1, autoreset_mode=AutoresetMode.DISABLED)
    theirs = SyncVectorEnv([lambda: gymnasium.env("schoko_hexe")], autoreset_mode=AutoresetMode.DISABLED)
    assert plain(ours.reset(seed=1)) == plain(theirs.reset(seed=1))
    resets = 0
    for _ in range(120):
        result = ours.step([0])
        assert plain(result) == plain(theirs.step([0]))
        if (ended := result[2]).any():
            resets += 1
            with pytest.raises(ResetNeeded, match="lane 0"):
                ours.step([0])
            restarts = [plain(envs.reset(options={"reset_mask": ended})) for envs in (ours, theirs)]
            assert restarts[0] == restarts[1]
    assert resets > 2


def test_a_reset_mask_leaves_the_other_lanes_as_they_are():
    envs = gymnasium.vector_env("tricks_and_wits", 4)
    _, infos = envs.reset(seed=1)
    legal = infos["action_mask"].argmax(axis=1)
    before, _, ended, _, old = envs.step([-1, -1, *legal[2:]])
    assert ended.tolist() == [True, True, False, False]
    before = before.copy()
    after, new = envs.reset(options={"reset_mask": np.array([True, False, True, False])})
    assert (after == before).all(axis=1).tolist() == [False, True, False, True]
    assert (new["seat"] - old["seat"]).tolist() == [1, 0, 1, 0]
    assert new["action_mask"].any(axis=1).tolist() == [True, False, True, True]


def test_a_step_limit_truncates_as_time_limit_does(mode):
    ours = gymnasium.vector_env("schoko_hexe", 1, autoreset_mode=mode, max_episode_steps=3)
    theirs = SyncVectorEnv([lambda: TimeLimit(gymnasium.env("schoko_hexe"), 3)], autoreset_mode=mode)
    endings = set()
    for step in range(120):
        if step % 25 == 0:
            assert plain(ours.reset(seed=step)) == plain(theirs.reset(seed=step))
        action = [-1 if step % 7 == 6 else 0]
        (*arrays, infos), (*expected, their_infos) = ours.step(action), theirs.step(action)
        assert plain(tuple(arrays)) == plain(tuple(expected))
        assert plain(infos.get("final_obs")) == plain(their_infos.get("final_obs"))
        endings.add((arrays[2].item(), arrays[3].item()))
    assert len(endings) == 4


def test_renders_what_single_environments_do(mode):
    ours = gymnasium.vector_env("schoko_hexe", 1, autoreset_mode=mode, render_mode="ansi")
    theirs = SyncVectorEnv([lambda: gymnasium.env("schoko_hexe", render_mode="ansi")], autoreset_mode=mode)
    ours.reset(seed=1)
    theirs.reset(seed=1)
    for _ in range(20):
        assert ours.render() == theirs.render()
        ours.step([0])
        theirs.step([0])


def test_prints_each_lane_for_a_human(capsys):
    ansi, human = (gymnasium.vector_env("brew_and_fool", 2, render_mode=mode) for mode in ("ansi", "human"))
    ansi.reset(seed=1)
    human.reset(seed=1)
    assert capsys.readouterr().out.strip() == "\n\n".join(ansi.render())


def test_what_it_cannot_do_is_refused():
    with pytest.raises(wc.OptionError, match="'SameStep' or 'Disabled', not 'Never'"):
        gymnasium.vector_env("schoko_hexe", 2, autoreset_mode="Never")
    with pytest.raises(wc.OptionError, match="max_episode_steps must be at least 1"):
        gymnasium.vector_env("schoko_hexe", 2, max_episode_steps=0)
    envs = gymnasium.vector_env("schoko_hexe", 2, autoreset_mode="SameStep")
    with pytest.raises(wc.OptionError, match="must include them all"):
        envs.reset(options={"reset_mask": np.array([True, False])})
    envs.reset()
    with pytest.raises(wc.OptionError, match="must include them all"):
        envs.reset(seed=1, options={"reset_mask": np.array([True, False])})
    with pytest.raises(wc.OptionError, match="reset_mask must hold 2 bools"):
        envs.reset(options={"reset_mask": [0, 1]})
    with pytest.raises(TypeError, match="seed must be an integer"):
        envs.reset(seed=[1, 2])
    envs.reset()
    with pytest.raises(TypeError, match="integers"):
        envs.step(np.zeros(2))


@pytest.mark.parametrize("capped", [wc.WitchsBrew(max_sets=2), wc.BrewAndFool(max_rounds=1)], ids=repr)
def test_a_length_cap_terminates(capped, mode):
    envs, endings = gymnasium.vector_env(capped, 4, autoreset_mode=mode), 0
    _, infos = envs.reset(seed=1)
    for _ in range(100):
        _, rewards, terminated, truncated, infos = envs.step(infos["action_mask"].argmax(axis=1))
        assert not truncated.any()
        assert not rewards[~terminated].any()
        endings += terminated.sum()
    assert endings >= 4
