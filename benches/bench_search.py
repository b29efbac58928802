"""Information-set search from a game's first decision, in simulations a second."""

import random

import pyspiel
from peers import to_first_decision

import witchcore as wc

# The rollouts differ in length, and the names say so.
OURS = "tricks_and_wits mcts, rollouts of one round"
THEIRS = "OpenSpiel hearts ISMCTS, rollouts to the end"
TABLE = "Search"
COMPARISONS = [(OURS, THEIRS)]

SIMULATIONS = 2000
DEALS = 5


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
