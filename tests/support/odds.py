"""Where the odds of a hidden card can be worked out by hand, samples must have them."""

import functools
import math

SAMPLES = 1500


@functools.cache
def tables(view):
    return [view.sample(seed, chance="manual").table for seed in range(SAMPLES)]


def assert_odds(view, happens, odds):
    """Allow four standard errors, which is none for what is sure or impossible."""
    share = sum(map(happens, tables(view))) / SAMPLES
    assert abs(share - odds) <= 4 * math.sqrt(odds * (1 - odds) / SAMPLES), f"{share} is not {odds}"
