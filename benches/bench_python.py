"""Games driven from Python one move at a time, in decisions a second."""

import random

import pyspiel
import pytest
from peers import play_at_random, to_first_decision

import witchcore as wc

GAMES = wc.games()
TABLE = "From Python"
COMPARISONS = [
    *[(f"{name} Python loop", "OpenSpiel hearts Python loop") for name in GAMES],
    ("Python loop with no engine", "OpenSpiel hearts Python loop"),
]

DECISIONS = 150_000


@pytest.mark.parametrize("name", GAMES)
def bench_loop(measure, name):
    game = wc.load(name)

    def work():
        decisions, seed, choice = 0, 0, random.Random(1).choice
        while decisions < DECISIONS:
            state = game.new_state(seed := seed + 1)
            while state.current_player != -4:
                state.apply(choice(state.legal_actions()))
                decisions += 1
        return decisions

    measure(f"{name} Python loop", work, work())


def bench_loop_without_an_engine(measure):
    """The ceiling of the loop above: the same Python, with list methods in the engine's place."""

    def work():
        decisions, choice, legal = 0, random.Random(1).choice, [0, 1]
        while decisions != DECISIONS:
            legal.count(choice(legal.copy()))
            decisions += 1

    measure("Python loop with no engine", work, DECISIONS)


def bench_openspiel_loop(measure):
    """Hearts has no chance after its deal, which is left out, so neither loop plays chance from Python."""
    game, rng = pyspiel.load_game("hearts"), random.Random(1)
    deals = [to_first_decision(game, rng) for _ in range(1000)]

    def work():
        rng = random.Random(1)
        return sum(play_at_random(deal.clone(), rng) for deal in deals)

    measure("OpenSpiel hearts Python loop", work, work())
