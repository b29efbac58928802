"""The single Gymnasium environment, under Gymnasium's own checks and against its `State`."""

import pickle

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

import witchcore as wc
from witchcore.adapters import gymnasium

pytestmark = pytest.mark.filterwarnings("error")


def episode(env, seed=None):
    """Play one game at random, and yield what each step gives."""
    _, info = env.reset(seed=seed)
    env.action_space.seed(0)
    while info["action_mask"].any():
        result = env.step(env.action_space.sample(info["action_mask"]))
        info = result[-1]
        yield result


def test_passes_check_env(game):
    check_env(gymnasium.env(game))


def test_shows_the_learners_view_and_pays_its_return(game):
    env, seat = gymnasium.env(game, seat=game.players - 1), game.players - 1
    for observation, reward, terminated, truncated, info in episode(env, seed=1):
        view = env.game_state.view(seat)
        assert np.array_equal(observation, view.observation())
        assert data_equivalence(info, {"action_mask": view.legal_mask().astype(np.int8), "seat": seat})
        assert data_equivalence(env.action_masks(), view.legal_mask())
        assert (reward, terminated, truncated) == (
            pytest.approx(view.returns()[seat]),
            view.is_terminal,
            False,
        )
    assert env.game_state.is_terminal


def test_the_learner_takes_each_seat_in_turn():
    env = gymnasium.env("schoko_hexe")
    seats = [{info["seat"] for *_, info in episode(env, seed)} for seed in (1, None, None, None, 1)]
    assert seats == [{1}, {0}, {1}, {0}, {1}]


def test_a_reset_midway_starts_a_new_game():
    env = gymnasium.env("schoko_hexe")
    assert len({env.reset(seed=seed) and env.game_state.seed for seed in (1, None, None)}) == 3


@pytest.mark.parametrize("capped", [wc.WitchsBrew(max_sets=1), wc.BrewAndFool(max_rounds=1)], ids=repr)
def test_a_length_cap_pays_its_returns_and_terminates(capped):
    env = gymnasium.env(capped)
    *_, (_, reward, terminated, truncated, info) = episode(env, seed=1)
    assert env.game_state.is_truncated
    assert (terminated, truncated) == (True, False)
    assert reward == pytest.approx(env.game_state.returns()[info["seat"]])


@pytest.mark.parametrize("action", [wc.WitchsBrew().actions.index("claim"), -1, 1000])
def test_an_illegal_action_loses_or_raises(action):
    losing, raising = (gymnasium.env("witchs_brew", illegal=illegal) for illegal in ("lose", "raise"))
    first, _ = losing.reset(seed=1)
    last, reward, terminated, truncated, info = losing.step(action)
    assert (reward, terminated, truncated, info["illegal_action"]) == (-1, True, False, True)
    assert np.array_equal(last, first)

    raising.reset(seed=1)
    with pytest.raises(wc.IllegalActionError):
        raising.step(action)
    assert raising.game_state.history() == losing.game_state.history()
    assert "illegal_action" not in raising.step(0)[-1]


def test_steps_outside_a_game_are_refused():
    env = gymnasium.env("schoko_hexe")
    with pytest.raises(ResetNeeded):
        env.step(0)
    list(episode(env))
    with pytest.raises(wc.IllegalActionError, match="reset"):
        env.step(0)


def test_takes_python_opponents_and_pickles():
    env = gymnasium.env("schoko_hexe", stop_at_once, seat=1)
    list(episode(env, seed=1))
    assert {text for seat, text in env.game_state.view(0).events() if seat == 0} == {"stop"}
    restored = pickle.loads(pickle.dumps(env))
    assert data_equivalence(list(episode(restored)), list(episode(env)))


def stop_at_once(view):
    return "stop"


def test_renders_only_what_the_learner_sees(capsys):
    ansi, human = (gymnasium.env("brew_and_fool", seat=2, render_mode=mode) for mode in ("ansi", "human"))
    ansi.reset(seed=1)
    human.reset(seed=1)
    assert capsys.readouterr().out.strip() == ansi.render() == str(ansi.game_state.view(2))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"game": "chess"}, wc.OptionError, "chess"),
        ({"opponents": None}, TypeError, "use VecEnv"),
        ({"illegal": "ignore"}, wc.OptionError, "'lose' or 'raise'"),
        ({"render_mode": "pixels"}, wc.OptionError, "render_mode"),
        ({"seat": 2}, wc.OptionError, "seat"),
    ],
)
def test_bad_arguments_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        gymnasium.env(**{"game": "schoko_hexe"} | arguments)
