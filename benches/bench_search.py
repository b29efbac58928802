"""Information-set search, in simulations a second."""

import functools
import random

import numpy as np
import pyspiel
import pytest
from peers import to_first_decision

import witchcore as wc

# The rollouts differ in length, and the names say so.
OURS = "tricks_and_wits mcts, rollouts of one round"
THEIRS = "OpenSpiel hearts ISMCTS, rollouts to the end"
TABLE = "Search"
WITH_SECRETS = ["witchs_brew", "tricks_and_wits", "brew_and_fool"]
COMPARISONS = [(OURS, THEIRS), *[(f"{name} wc.search, idle model", THEIRS) for name in WITH_SECRETS]]

SIMULATIONS = 2000
DEALS = 5
VIEWS = 512


def bench_mcts(measure):
    views = [wc.TricksAndWits().new_state(seed).view() for seed in range(DEALS)]
    bot = wc.bots.Mcts(SIMULATIONS, seed=1)
    measure(OURS, lambda: [bot(view) for view in views], DEALS * SIMULATIONS)


def bench_openspiel_ismcts(measure):
    game, rng = pyspiel.load_game("hearts"), random.Random(1)
    states = [to_first_decision(game, rng) for _ in range(DEALS)]
    evaluator, policy = pyspiel.RandomRolloutEvaluator(1, 1), pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    bot = pyspiel.ISMCTSBot(1, evaluator, 2.0, SIMULATIONS, -1, policy, False, False)
    measure(THEIRS, lambda: [bot.step(state) for state in states], DEALS * SIMULATIONS)


def idle_model(game):
    """Give an `evaluate` that does nothing: equal priors, and values of 0."""
    priors, values = (np.zeros((VIEWS, columns), np.float32) for columns in (len(game.actions), game.players))
    priors += 1
    return lambda observations, masks: (priors[: len(masks)], values[: len(masks)])


@functools.cache
def choices(game):
    """Give views from all stages of random games, each with more than one move."""
    rng, views = random.Random(1), []
    for state in map(game.playouts(VIEWS, seed=1).replay, range(VIEWS)):
        steps, again, met = state.history(), game.new_state(chance="manual"), []
        for step in steps:
            if again.current_player >= 0 and len(again.legal_actions()) > 1:
                met.append(again.view())
            again.apply(step)
        views.append(rng.choice(met))
    return views


@pytest.mark.parametrize("name", WITH_SECRETS)
def bench_guided_search(measure, name):
    game = wc.load(name)
    views, evaluate = choices(game), idle_model(game)

    def work():
        return wc.search(views, evaluate, simulations=64, seed=1)

    measure(f"{name} wc.search, idle model", work, work().visits.sum())


@functools.cache
def fullness(name):
    """Give how full the batches of `Search` are in a tournament. That is a count, and so is made once."""
    game, rows = wc.load(name), []
    idle = idle_model(game)

    def evaluate(observations, masks):
        rows.append(len(masks))
        return idle(observations, masks)

    bot = wc.bots.Search(evaluate, simulations=16)
    wc.tournament(game, {"search": bot, "heuristic": "heuristic"}, games=2000, seed=1, threads=1)
    return np.mean(rows) / bot.size


def bench_full_batches(remark):
    shares = ", ".join(f"{fullness(name):.0%} in {wc.load(name).title}" for name in wc.games())
    remark(f"In a tournament, the batches of `Search` are this full: {shares}.")
