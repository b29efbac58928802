"""The vector environment, against Gymnasium's own vectorizer and under its statistics wrapper."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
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
    n, rng = 3, np.random.default_rng(0)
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


def test_what_it_cannot_do_is_refused():
    with pytest.raises(wc.OptionError, match="'NextStep' or 'SameStep', not 'Disabled'"):
        gymnasium.vector_env("schoko_hexe", 2, autoreset_mode=AutoresetMode.DISABLED)
    envs = gymnasium.vector_env("schoko_hexe", 2, autoreset_mode="SameStep")
    with pytest.raises(wc.OptionError, match="reset_mask"):
        envs.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(TypeError, match="seed must be an integer"):
        envs.reset(seed=[1, 2])
    envs.reset()
    with pytest.raises(TypeError, match="integers"):
        envs.step(np.zeros(2))
