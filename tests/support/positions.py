"""Positions from whole games, played once and shared by the tests of views. Clone one before changing it."""

import functools
import random

from support import CHANCE, quirky, uniform, walk


@functools.cache
def whole_game(game, seed):
    """Give every position of one game, chance steps included. Odd seeds play with odd tastes."""
    rng, policy = random.Random(seed), quirky(seed) if seed % 2 else uniform
    states = [game.new_state(seed, chance="manual")]
    while not (state := states[-1].clone()).is_terminal:
        if state.current_player == CHANCE:
            outcomes, odds = zip(*state.chance_outcomes(), strict=True)
            state.apply(rng.choices(outcomes, odds)[0])
        else:
            # Odd tastes can stall for a hundred sets, which adds time and nothing new.
            state.apply((policy if len(states) < 300 else uniform)(state.legal_names(), rng))
        states.append(state)
    return states


def spread(items, count):
    """Give about `count` items from all over a list, the first and the last among them."""
    if len(items) <= count:
        return list(items)
    inner = sorted(random.Random(len(items)).sample(range(1, len(items) - 1), count - 2))
    return [items[0], *(items[i] for i in inner), items[-1]]


def some_views(game, count):
    """Give `(state, view)` from two whole games, for each seat in turn."""
    states = spread(whole_game(game, 0), count // 2) + spread(whole_game(game, 1), count // 2)
    return [(state, state.view(i % game.players)) for i, state in enumerate(states)]


def after(game, steps):
    """Give the position after steps such as "card milk, stop", with chance left to the caller."""
    return game.new_state(0, chance="manual", history=filter(None, steps.split(", ")))


def until(state, kind, seed=0):
    """Play `state` on at random until a step of that kind is due."""
    return next(now for now in walk(state, seed=seed) if now.view(0).decision.kind == kind)
