"""The games as Gymnasium's registry makes, stores and remakes them."""

import subprocess
import sys

import numpy as np
import pytest
from gymnasium import make, make_vec
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import witchcore as wc
from support import players_near
from witchcore.adapters import gymnasium

pytestmark = pytest.mark.filterwarnings("error")

ID = "witchcore/schoko_hexe-v1"
CUSTOM = wc.SchokoHexe(players=3, cards={"deck": {"witch": 5}})


@pytest.mark.parametrize("name", wc.games())
def test_a_registered_game_takes_options_and_passes_check_env(name):
    players = players_near(name, 3)
    env = make(gymnasium.env(name).spec.id, players=players).unwrapped
    assert env.game == wc.load(name, players=players)
    check_env(env)


def test_an_id_can_name_the_module_that_registers_it():
    code = f"import gymnasium; gymnasium.make('witchcore.adapters.gymnasium:{ID}').reset()"
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


def test_make_vec_uses_the_native_batch():
    envs = make_vec(ID, 4, players=3, opponents="random", autoreset_mode="SameStep", max_episode_steps=2)
    assert isinstance(envs, gymnasium.GameVectorEnv)
    assert (envs.num_envs, envs.game.players, envs.max_episode_steps) == (4, 3, 2)
    assert envs.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP


@pytest.mark.parametrize("mode", [None, "sync"])
def test_make_vec_takes_a_single_environments_spec(mode):
    envs = make_vec(make(ID, seat=1, max_episode_steps=1, render_mode="ansi").spec, 2, mode)
    assert envs.reset(seed=1)[1]["seat"].tolist() == [1, 1]
    assert envs.step([0, 0])[3].all()
    assert ["as seat 1 sees it" in frame for frame in envs.render()] == [True, True]


@pytest.mark.parametrize(
    ("build", "remake"),
    [
        (lambda: gymnasium.env(CUSTOM, ["random", "heuristic"], seat=np.int64(2)), make),
        (lambda: make(ID, players=3, cards={"deck": {"witch": 5}}), make),
        (lambda: gymnasium.vector_env(CUSTOM, 2, autoreset_mode=AutoresetMode.SAME_STEP), make_vec),
        (lambda: make_vec(ID, 2, players=3, cards={"deck": {"witch": 5}}), make_vec),
    ],
    ids=["env", "make", "vector_env", "make_vec"],
)
def test_a_spec_goes_through_json(build, remake):
    env = build()
    remade = remake(EnvSpec.from_json(env.spec.to_json()))
    assert remade.unwrapped.game == CUSTOM
    assert remade.metadata == env.metadata
    assert data_equivalence(remade.reset(seed=1), env.reset(seed=1))


def test_a_spec_holds_the_options(game):
    assert make(EnvSpec.from_json(gymnasium.env(game).spec.to_json())).unwrapped.game == game


def test_text_frames_can_be_collected():
    env = make(ID, render_mode="ansi_list")
    _, info = env.reset(seed=1)
    env.step(0)
    first, second = env.render()
    assert first != second == str(env.unwrapped.game_state.view(info["seat"]))


def test_options_change_a_game_that_is_given_whole():
    assert gymnasium.env(CUSTOM, players=4).game == CUSTOM.replace(players=4)


def test_a_wrong_option_is_named():
    with pytest.raises(wc.OptionError, match="did you mean 'players'"):
        make(ID, player=3)
