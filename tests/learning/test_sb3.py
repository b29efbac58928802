"""The Stable-Baselines3 adapter, against that library's own vectorizer and under its algorithms."""

import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

import witchcore as wc
from witchcore.adapters import gymnasium, sb3

torch.set_num_threads(1)


def compare_with_a_single_environment(game, steps):
    """Step one lane beside `DummyVecEnv`, now and then illegally, and give each game's last info."""
    ours, theirs = sb3.vec_env(game, 1), DummyVecEnv([lambda: gymnasium.env(game)])
    rng, endings = np.random.default_rng(0), []
    ours.seed(1)
    theirs.seed(1)
    assert data_equivalence(ours.reset(), theirs.reset())
    for step in range(steps):
        masks = get_action_masks(ours)
        assert data_equivalence(masks, get_action_masks(theirs))
        actions = (
            (masks * (1 + rng.random(masks.shape))).argmax(axis=1) if step % 50 != 49 else np.array([-1])
        )
        (*arrays, (info,)), (*expected, (full_info,)) = ours.step(actions), theirs.step(actions)
        assert data_equivalence(arrays, expected)
        del full_info["action_mask"], full_info["seat"]
        assert data_equivalence(info, full_info)
        endings += [info] * int(arrays[2][0])
    return endings


def test_a_lane_is_what_sb3_makes_of_a_single_environment(game):
    assert any("illegal_action" in info for info in compare_with_a_single_environment(game, 120))


def test_a_length_cap_is_a_time_limit():
    endings = compare_with_a_single_environment(wc.BrewAndFool(max_rounds=1), 20)
    assert {info["TimeLimit.truncated"] for info in endings} == {True}


def test_maskable_ppo_learns_without_an_illegal_action(game):
    env = sb3.vec_env(game, 8, illegal="raise")
    model = MaskablePPO("MlpPolicy", env, n_steps=16, batch_size=128, n_epochs=1, seed=1, device="cpu")
    assert model.learn(256).num_timesteps == 256


def test_a_monitor_sees_plain_ppo_lose_by_illegal_actions():
    env = VecMonitor(sb3.vec_env("witchs_brew", 8))
    model = PPO("MlpPolicy", env, n_steps=16, batch_size=128, n_epochs=1, seed=1, device="cpu").learn(128)
    assert {episode["r"] for episode in model.ep_info_buffer} == {-1}


def test_a_policy_can_be_evaluated():
    env = VecMonitor(sb3.vec_env("schoko_hexe", 4))
    model = MaskablePPO("MlpPolicy", env, seed=1, device="cpu")
    returns, _ = evaluate_policy(model, env, n_eval_episodes=20, return_episode_rewards=True)
    assert len(returns) == 20
    assert set(returns) <= {-1, 0, 1}


def test_a_seed_counts_for_one_reset():
    env = sb3.vec_env("tricks_and_wits", 4)
    env.seed(1)
    first, second = env.reset(), env.reset()
    env.seed(1)
    assert np.array_equal(env.reset(), first)
    assert not np.array_equal(second, first)


def test_lanes_share_attributes_and_have_their_own_masks():
    env = sb3.vec_env("tricks_and_wits", 3)
    env.reset()
    assert np.array_equal(env.env_method("action_masks", indices=[2, 0]), env.action_masks()[[2, 0]])
    env.set_attr("label", "mine")
    assert env.get_attr("label", 1) == ["mine"]
    assert not env.has_attr("colour")
    with pytest.raises(wc.OptionError, match="share"):
        env.set_attr("label", "yours", indices=0)
    with pytest.raises(AttributeError, match="only 'action_masks'"):
        env.env_method("reset")
