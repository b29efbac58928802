"""Whole random games on one thread against other engines' games, in decisions a second."""

import random

import colver
import numpy as np
import pytest
from peers import random_games, rollouts

import witchcore as wc

ENOUGH = {
    "schoko_hexe": 2_000_000,
    "witchs_brew": 40_000,
    "tricks_and_wits": 100_000,
    "brew_and_fool": 300_000,
}
GAMES = list(ENOUGH)
TABLE = "Whole games"
COMPARISONS = [
    *[(f"{name} playouts", "Colver rollouts") for name in GAMES],
    *[(f"{name} heuristic playouts", "Colver rollouts") for name in GAMES],
    ("schoko_hexe playouts", "OpenSpiel pig rollouts"),
    *[(f"{name} playouts", "OpenSpiel hearts rollouts") for name in GAMES[1:]],
    ("schoko_hexe simulate", "schoko_hexe playouts"),
]

HEURISTIC_DECISIONS = 2_000_000


@pytest.mark.parametrize("name", GAMES)
def bench_random(measure, each_set, name):
    game = wc.load(name)

    def work():
        return game.playouts(ENOUGH[name], seed=1, threads=1)

    measure(f"{name} playouts", work, work().decisions.sum())


@pytest.mark.parametrize("name", GAMES)
def bench_heuristic(measure, each_set, name):
    game = wc.load(name)
    games = round(HEURISTIC_DECISIONS / game.playouts(100, seed=0, bots="heuristic").decisions.mean())

    def work():
        return game.playouts(games, seed=1, bots="heuristic", threads=1)

    measure(f"{name} heuristic playouts", work, work().decisions.sum())


def bench_simulate(measure):
    def work():
        return wc.simulate(wc.SchokoHexe(), 4_000_000, seed=1, threads=1)

    report = work()
    measure("schoko_hexe simulate", work, report.mean_decisions * report.games)


@pytest.fixture(scope="session")
def belote_length():
    """The mean number of decisions in random Belote, bidding included. A rollout does not count them."""
    rng, lengths = random.Random(1), []
    for _ in range(5000):
        env, decisions = colver.Env(), 0
        while not env.is_terminal():
            env.step(rng.choice(env.legal_actions()))
            decisions += 1
        lengths.append(decisions)
    return np.mean(lengths)


def bench_colver(measure, belote_length):
    deals, count = [colver.Env() for _ in range(20)], 5000
    measure(
        "Colver rollouts", lambda: [env.rollout(count) for env in deals], len(deals) * count * belote_length
    )


@pytest.mark.parametrize("name", ["pig", "hearts"])
def bench_openspiel(measure, name):
    root, lengths, _ = random_games(name, 3000)
    measure(f"OpenSpiel {name} rollouts", *rollouts(root, lengths.mean(), 4000))
