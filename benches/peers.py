"""Playing OpenSpiel's games from Python."""

import random

import numpy as np
import pyspiel


def to_first_decision(game, rng):
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(rng.choice(state.legal_actions()))
    return state


def play_at_random(state, rng):
    """Play to the end, and count the decisions. All chance in `pig` and `hearts` is uniform."""
    decisions, choice = 0, rng.choice
    while (player := state.current_player()) != -4:
        state.apply_action(choice(state.legal_actions()))
        decisions += player >= 0
    return decisions


def random_games(name, games):
    """Give a game's first decision, and the length and seat 0's return of random games from there."""
    rng = random.Random(1)
    root = to_first_decision(pyspiel.load_game(name), rng)
    states = [root.clone() for _ in range(games)]
    lengths = np.array([play_at_random(state, rng) for state in states])
    return root, lengths, np.array([state.returns()[0] for state in states])


def rollouts(root, length, count):
    """Give a function that plays twice `count` random games in C++, and the decisions that it makes.

    A search of two simulations is two calls of the evaluator: one at the root, and one a move later.
    """
    evaluator = pyspiel.RandomRolloutEvaluator(count, 1)
    bot = pyspiel.MCTSBot(root.get_game(), evaluator, 2.0, 2, 1000, False, 1, False)
    return lambda: bot.step(root), count * (2 * length - 1)
