"""Information-set search from a game's first decision, in simulations a second."""

import random

import pyspiel
from peers import to_first_decision

import witchcore as wc

TABLE = "Search"
COMPARISONS = [("tricks_and_wits mcts", "OpenSpiel hearts ISMCTS")]

SIMULATIONS = 2000
DEALS = 5


def bench_mcts(measure):
    views = [wc.TricksAndWits().new_state(seed).view() for seed in range(DEALS)]
    bot = wc.bots.Mcts(SIMULATIONS, seed=1)
    measure("tricks_and_wits mcts", lambda: [bot(view) for view in views], DEALS * SIMULATIONS)


def bench_openspiel_ismcts(measure):
    game, rng = pyspiel.load_game("hearts"), random.Random(1)
    states = [to_first_decision(game, rng) for _ in range(DEALS)]
    evaluator, policy = pyspiel.RandomRolloutEvaluator(1, 1), pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    bot = pyspiel.ISMCTSBot(1, evaluator, 2.0, SIMULATIONS, -1, policy, False, False)
    measure("OpenSpiel hearts ISMCTS", lambda: [bot.step(state) for state in states], DEALS * SIMULATIONS)
