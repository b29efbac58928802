"""All that a built-in game has works on an own one."""

import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pyspiel
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import witchcore as wc
from support.manual import ROOT
from support.own_games import HighestCard, Keyhole
from support.traditional import CrazyEights, OhHell
from witchcore.adapters import gymnasium as gym
from witchcore.adapters import pettingzoo
from witchcore.adapters.openspiel import SpielGame


@pytest.fixture(params=[HighestCard, Keyhole, CrazyEights, OhHell], scope="module")
def game(request):
    return wc.load(request.param)


def test_states_undo_and_copy(game):
    state = game.new_state(seed=1)
    before = state.view(0)
    state.apply(state.legal_names()[0])
    assert (
        copy.deepcopy(state).view(0) == pickle.loads(pickle.dumps(state)).view(0) == state.view(0) != before
    )
    state.undo()
    assert state.view(0) == before
    assert before.to_dict()["table"].keys() == vars(before.table).keys()
    with pytest.raises(wc.WitchcoreError):
        state.edit(hands=[])


def test_playouts_replay_on_any_number_of_threads(game):
    playouts = game.playouts(40, seed=1, threads=1)
    assert (playouts.returns == game.playouts(40, seed=1, threads=2).returns).all()
    assert playouts.replay(7).returns() == pytest.approx(playouts.returns[7])


def test_every_kind_of_bot_plays_the_same_games(game):
    def first(observation, mask, rng):
        return mask.argmax()

    program = [sys.executable, "-uc", FIRST]
    bots = [
        lambda view: view.legal_actions()[0],
        wc.bots.Batched(lambda observations, masks: masks.argmax(axis=1)),
        wc.bots.Compiled(first),
        wc.bots.Process(program, timeout=30),
    ]
    seated = [[bot, *["random"] * (game.players - 1)] for bot in bots]
    returns = [game.playouts(6, seed=1, bots=each, threads=1).returns.tolist() for each in seated]
    assert returns == returns[:1] * len(bots)


FIRST = """
import json, sys
for line in sys.stdin:
    if (message := json.loads(line))["type"] == "move":
        print(message["legal"][0])
"""


def test_search_beats_random(game):
    standings = wc.tournament(game, {"search": "mcts:30", "random": "random"}, games=120, seed=1)
    assert standings["search"].mean_return > standings["random"].mean_return


def test_a_vec_env_steps(game):
    env = wc.VecEnv(game, 4, seed=1)
    batch = env.reset()
    for _ in range(30):
        batch = env.step(batch.masks.argmax(axis=1))
    assert (batch.observations[0] == env.state(0).view().observation()).all()


def test_a_replay_page_tells_the_game(game):
    page = wc.play(game, "random", seed=1).record().to_html(seat=0)
    assert "cards to seat 1" in page


@pytest.mark.filterwarnings("ignore")
def test_the_adapters_pass_their_libraries_tests(game):
    api_test(pettingzoo.env(game), num_cycles=30)
    env = gym.env(game, "random")
    check_env(env, skip_render_check=True)
    assert np.array_equal(
        gymnasium.make(env.spec).reset(seed=1)[1]["action_mask"], env.reset(seed=1)[1]["action_mask"]
    )
    pyspiel.random_sim_test(SpielGame(game), num_sims=1, serialize=True, verbose=False)


def test_an_openspiel_state_opens_in_a_new_process():
    state = SpielGame(wc.load(HighestCard, players=3)).new_initial_state()
    state.apply_action(1)
    code = "import pickle, sys; it = pickle.load(sys.stdin.buffer); print(it.history(), it.num_players())"
    result = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(state), capture_output=True, cwd=ROOT
    )
    assert result.stdout.strip() == b"[1] 3", result.stderr


def test_a_person_is_told_what_they_saw_and_no_more():
    match = wc.Match(wc.load(Keyhole, players=2), {"ann": None, "bo": None}, seed=1)
    cards = match.view("bo").table.hands[1]
    match.answer("ann", "peek at seat 1")
    assert f"hand holds {', '.join(cards)}" in str(match.prompt("ann"))
    assert "holds" not in str(match.prompt("bo"))
    match.answer("bo", "rob seat 0")
    assert "from ann's hand to bo's hand" in str(match.prompt("bo"))


def test_a_short_search_can_make_any_move():
    view = wc.load(wc.reference.BrewAndFool).new_state(1).view()
    assert {wc.bots.Mcts(1, seed=seed)(view) for seed in range(100)} == {*view.legal_actions()}
