"""The mode `"rgb_array"`, down to the videos that the libraries' own recorders write."""

import subprocess
import sys

import numpy as np
from gymnasium import make, make_vec
from gymnasium.wrappers import RecordVideo
from moviepy import VideoFileClip

from witchcore import pictures
from witchcore.adapters import gymnasium, pettingzoo

ID = "witchcore/schoko_hexe-v1"


def test_record_video_films_each_step_of_an_episode(tmp_path):
    env = RecordVideo(make(ID, render_mode="rgb_array", seat=0), str(tmp_path / "videos"))
    _, info = env.reset(seed=1)
    views = [env.unwrapped.game_state.view(0)]
    while info["action_mask"].any():
        *_, info = env.step(0 if len(views) < 4 else -1)
        views.append(env.unwrapped.game_state.view(0))
    env.close()
    with VideoFileClip(tmp_path / "videos" / "rl-video-episode-0.mp4") as video:
        assert video.fps == env.metadata["render_fps"]
        frames = np.array(list(video.iter_frames()), np.int16)
    drawn = np.array([pictures.pixels(view) for view in views])
    assert frames.shape == drawn.shape
    # The video is compressed, so a frame is only nearer to its own picture than to the others.
    for frame, own in zip(frames, drawn, strict=True):
        assert np.array_equal(min(drawn, key=lambda each: np.abs(frame - each).sum()), own)


def test_a_learner_is_shown_its_own_view():
    env, envs = (
        gymnasium.env("brew_and_fool", seat=1, render_mode="rgb_array"),
        make_vec("witchcore/brew_and_fool-v1", 2, seat=1, render_mode="rgb_array"),
    )
    env.reset(seed=1)
    envs.reset(seed=1)
    own = pictures.pixels(env.game_state.view(1))
    assert np.array_equal(env.render(), own)
    assert [np.array_equal(frame, own) for frame in envs.render()] == [True, False]


def test_an_aec_environment_shows_what_the_selected_agent_sees():
    env = pettingzoo.env("brew_and_fool", render_mode="rgb_array")
    env.reset(seed=1)
    assert np.array_equal(env.render(), pictures.pixels(env.game_state.view()))


def test_without_the_extra_the_checks_pass_and_drawing_names_it():
    code = """
import sys; sys.modules["resvg_py"] = None
from gymnasium.utils.env_checker import check_env
from witchcore.adapters import gymnasium
check_env(gymnasium.env("schoko_hexe"))
env = gymnasium.env("schoko_hexe", render_mode="rgb_array")
env.reset()
print("checked")
env.render()
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert result.stdout.endswith("checked\n")
    assert 'pip install ".[render]"' in result.stderr.splitlines()[-1]
