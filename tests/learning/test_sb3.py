"""The Stable-Baselines3 adapter, against that library's own vectorizer and under its algorithms."""

import pickle

import numpy as np
import pytest
import torch
from gymnasium import make
from gymnasium.utils.env_checker import data_equivalence
from moviepy import VideoFileClip
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor, VecVideoRecorder

import witchcore as wc
from support import players_near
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
        assert data_equivalence(ours.reset_infos, theirs.reset_infos)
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


def test_a_length_cap_is_no_time_limit():
    endings = compare_with_a_single_environment(wc.BrewAndFool(max_rounds=1), 20)
    assert {info["TimeLimit.truncated"] for info in endings} == {False}


def test_the_learner_stores_the_returns_of_a_capped_game_as_they_are():
    env = VecMonitor(sb3.vec_env("witchs_brew", 4, max_sets=2))
    model = MaskablePPO("MlpPolicy", env, n_steps=64, batch_size=256, n_epochs=1, seed=1, device="cpu")
    stored = model.learn(256).rollout_buffer.rewards
    paid = [episode["r"] for episode in model.ep_info_buffer if episode["r"]]
    assert paid
    assert sorted(stored[stored != 0]) == pytest.approx(sorted(paid))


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


def test_unseeded_copies_deal_games_of_their_own():
    stored = pickle.dumps(sb3.vec_env("brew_and_fool", 4))
    assert len({pickle.loads(stored).reset().tobytes() for _ in range(4)}) == 4


def test_seeds_reach_every_seat_alike():
    env, seats = sb3.vec_env("witchs_brew", 1), []
    for seed in range(300):
        env.seed(seed)
        env.reset()
        seats.append(env.reset_infos[0]["seat"])
    assert np.bincount(seats, minlength=4).min() >= 55


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", wc.games())
def test_a_registered_game_passes_the_check_and_trains(name):
    options = {"players": players_near(name, 3)}
    check_env(make(f"witchcore/{name}-v1", **options))
    env = make_vec_env(f"witchcore/{name}-v1", 2, seed=1, env_kwargs={**options, "illegal": "raise"})
    assert env.get_attr("game") == [wc.load(name, **options)] * 2
    model = MaskablePPO("MlpPolicy", env, n_steps=16, batch_size=32, n_epochs=1, seed=1, device="cpu")
    assert model.learn(32).num_timesteps == 32


def test_renders_text_lane_by_lane(capsys):
    ansi, human = (sb3.vec_env("brew_and_fool", 2, players=3, render_mode=mode) for mode in ("ansi", "human"))
    for env in (ansi, human):
        env.seed(1)
        env.reset()
    assert capsys.readouterr().out.strip() == "\n\n".join(ansi.env_method("render"))
    with pytest.warns(UserWarning, match="rgb_array"):
        assert ansi.get_images() == [None, None]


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


def test_a_video_recorder_films_the_lanes_side_by_side(tmp_path):
    lanes = sb3.vec_env("schoko_hexe", 2, render_mode="rgb_array")
    env = VecVideoRecorder(lanes, str(tmp_path), lambda step: step == 0, video_length=2)
    env.reset()
    assert np.array_equal(lanes.render(), np.concatenate(lanes.get_images()))
    for _ in range(2):
        env.step(np.zeros(2, int))
    env.close()
    with VideoFileClip(env.video_path) as video:
        assert (video.n_frames, video.fps) == (3, 1)
