"""Whole random games on one thread, in decisions a second."""

import random

import colver
import numpy as np
import pyspiel
import pytest
from peers import play_at_random, to_first_decision

import witchcore as wc
from witchcore import _core

GAMES = wc.games()
SCHOKO_PLAYERS = range(2, 7)
TABLE = "Whole games"
COMPARISONS = [
    *[(f"{name} playouts", "Colver rollouts") for name in GAMES],
    ("schoko_hexe playouts", "OpenSpiel pig rollouts"),
    *[(f"{name} playouts", "OpenSpiel hearts rollouts") for name in GAMES[1:]],
    *[(f"{name} playouts", f"{name} reference") for name in GAMES],
    *[(f"lanes, {players} players", f"scalar, {players} players") for players in SCHOKO_PLAYERS],
    ("schoko_hexe simulate", "schoko_hexe playouts"),
]

ENOUGH = {
    "schoko_hexe": 4_000_000,
    "witchs_brew": 10_000,
    "tricks_and_wits": 100_000,
    "brew_and_fool": 100_000,
}


@pytest.mark.parametrize("name", GAMES)
def bench_core(measure, name):
    def work():
        return wc.load(name).playouts(ENOUGH[name], seed=1, threads=1)

    measure(f"{name} playouts", work, work().decisions.sum())


@pytest.mark.parametrize("name", GAMES)
def bench_reference(measure, name):
    def work():
        return wc.reference.load(name).playouts(ENOUGH[name] // 1000, seed=1)

    measure(f"{name} reference", work, work().decisions.sum())


def bench_simulate(measure):
    def work():
        return wc.simulate(wc.SchokoHexe(), 20_000_000, seed=1, threads=1)

    report = work()
    measure("schoko_hexe simulate", work, report.mean_decisions * report.games)


@pytest.mark.parametrize("players", SCHOKO_PLAYERS)
@pytest.mark.parametrize("path", ["lanes", "scalar"])
def bench_lanes(measure, path, players):
    opening = wc.SchokoHexe(players=players).new_state(0, chance="manual")
    runner = _core.Runner(opening, [("random", 0, 0)] * players, lanes=path == "lanes")

    def work():
        return runner.tally(1, 0, 1, 400_000)[1]

    by_length = work()
    measure(f"{path}, {players} players", work, np.dot(by_length, range(len(by_length))))


@pytest.mark.parametrize(("name", "rollouts"), [("pig", 4000), ("hearts", 4000)])
def bench_openspiel(measure, name, rollouts):
    """A search of two simulations is two calls of the C++ evaluator: one at the root, one a move later."""
    game, rng = pyspiel.load_game(name), random.Random(1)
    root = to_first_decision(game, rng)
    length = np.mean([play_at_random(root.clone(), rng) for _ in range(3000)])
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(rollouts, 1), 2.0, 2, 1000, False, 1, False)
    measure(f"OpenSpiel {name} rollouts", lambda: bot.step(root), rollouts * (2 * length - 1))


def bench_colver(measure):
    """Random Belote from a fresh deal, bidding included."""
    rng, lengths = random.Random(1), []
    for _ in range(2000):
        env, decisions = colver.Env(), 0
        while not env.is_terminal():
            env.step(rng.choice(env.legal_actions()))
            decisions += 1
        lengths.append(decisions)
    deals, rollouts = [colver.Env() for _ in range(20)], 5000
    decisions = len(deals) * rollouts * np.mean(lengths)
    measure("Colver rollouts", lambda: [env.rollout(rollouts) for env in deals], decisions)
