"""Games driven from Python, in decisions a second."""

import random

import pyspiel
import pytest
from peers import play_at_random
from targets import GAMES

import witchcore as wc

ENOUGH = {"schoko_hexe": 8000, "witchs_brew": 200, "tricks_and_wits": 2000, "brew_and_fool": 2000}


@pytest.mark.parametrize("name", GAMES)
def bench_loop(measure, name):
    game = wc.load(name)

    def work():
        decisions, choice = 0, random.Random(1).choice
        for seed in range(ENOUGH[name]):
            state = game.new_state(seed)
            while state.current_player != -4:
                state.apply(choice(state.legal_actions()))
                decisions += 1
        return decisions

    measure(f"{name} Python loop", work, work())


@pytest.mark.parametrize("name", GAMES)
def bench_bot(measure, name):
    game = wc.load(name)

    def work():
        choice = random.Random(1).choice
        return game.playouts(ENOUGH[name], seed=1, bots=lambda view: choice(view.legal_actions()))

    measure(f"{name} Python bot", work, work().decisions.sum())


def bench_loop_without_an_engine(measure):
    """The ceiling of the loop above: the same Python, with list methods in the engine's place."""

    def work():
        decisions, choice, legal = 0, random.Random(1).choice, [0, 1]
        while decisions != 200_000:
            legal.count(choice(legal.copy()))
            decisions += 1

    measure("Python loop with no engine", work, 200_000)


def bench_openspiel_loop(measure):
    game = pyspiel.load_game("pig")

    def work():
        rng = random.Random(1)
        return sum(play_at_random(game.new_initial_state(), rng) for _ in range(500))

    measure("OpenSpiel pig Python loop", work, work())
