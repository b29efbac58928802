"""Intervals that stay valid wherever a run stops, for `until="decided"`.

This is the diversified Kelly confidence sequence of Waudby-Smith and Ramdas, "Estimating means of bounded
random variables by betting" (2024). To test a mean, gamblers each stake a fixed share of their capital on
every block, at odds that are fair if that mean is true. By Ville's inequality, their capital together then
ever reaches 20 times its start with a probability of at most 5%. The interval is the means that stay below.
"""

import functools
from collections import Counter
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from witchcore.runs.intervals import RETURN_UNIT, Estimate
from witchcore.runs.scoring import Scores

# The best stake is about the lead over its variance. The last ones serve runs of a billion games.
_STAKES = 0.9 / 2.0 ** np.arange(16)
# Most of the capital goes to the stakes that settle the usual run, of up to some thousands of games.
_SHARES = 1 / (np.arange(len(_STAKES)) + 3.0) ** 2
# At each stake, one gambler bets on more and one on less.
_START = np.log(np.tile(_SHARES, 2) / (2 * _SHARES.sum()))
_TARGET = 20.0


class Duel:
    """Two entrants' results, over blocks of `games` games that all have the same lineups.

    Add all the blocks before asking for any estimate.
    """

    def __init__(self, games: int) -> None:
        self.blocks = 0
        self.decided = False
        self._most = games * RETURN_UNIT
        self._capital = _START
        self._sides_in_a_block = [0, 0]
        # How many blocks gave each result. One entrant's returns are the negative of the other's.
        self._returns: Counter[int] = Counter()
        self._wins: list[Counter[int]] = [Counter(), Counter()]

    def add(self, scores: Scores) -> int:
        """Count blocks in order, up to the one that decides, and give how many that was."""
        results, kinds = np.unique(scores.returns[0], return_inverse=True)
        gains = _gains((results / self._most + 1) / 2, 0.5)[kinds]
        # One running sum from the first block on, so that its rounding ignores how the work was divided.
        capital = np.cumsum(np.vstack([self._capital, gains]), axis=0)[1:]
        reached = _has_reached(capital)
        self.decided = bool(reached.any())
        counted = int(reached.argmax()) + 1 if self.decided else len(reached)
        self._capital, self._sides_in_a_block = capital[counted - 1], scores.sides[:, 0].tolist()
        for counts, values in zip(
            [self._returns, *self._wins], [scores.returns[0], *scores.wins], strict=True
        ):
            counts.update(values[:counted].tolist())
        self.blocks += counted
        return counted

    @property
    def sides(self) -> list[int]:
        """How many sides each entrant has played."""
        return [sides * self.blocks for sides in self._sides_in_a_block]

    def mean_return(self, a: int) -> Estimate:
        """Give the mean return of the sides that `a` played."""
        return self._lead_of(a, 1 / self._sides_in_a_block[a])

    def win_rate(self, a: int) -> Estimate:
        """Give the share of its sides with which `a` won."""
        sides = self._sides_in_a_block[a]
        wins = sum(value * n for value, n in self._wins[a].items())
        return _around(wins / self.sides[a], *_interval(self._wins[a], 0, sides))

    def difference(self, a: int, b: int) -> Estimate:
        """Give the mean return of `a` less that of `b`."""
        return self._lead_of(a, 1 / self._sides_in_a_block[a] + 1 / self._sides_in_a_block[b])

    @functools.cached_property
    def _interval_of_returns(self) -> tuple[float, float]:
        return _interval(self._returns, -self._most, self._most)

    def _lead_of(self, a: int, weight: float) -> Estimate:
        """Give what `a` wins in a block, times `weight`."""
        factor = (-weight if a else weight) / RETURN_UNIT
        mean = sum(value * n for value, n in self._returns.items()) / self.blocks
        ends = [(2 * end - 1) * self._most for end in self._interval_of_returns]
        return _around(mean * factor, *sorted(end * factor for end in ends))


def _around(mean: float, low: float, high: float) -> Estimate:
    return Estimate(mean + 0.0, min(low, mean), max(high, mean))


def _gains(results: NDArray[np.float64], mean: float) -> NDArray[np.float64]:
    """Give the logarithm of each gambler's gain on each result from 0 to 1, at the odds of `mean`."""
    payouts = np.stack([results / mean, (1 - results) / (1 - mean)], axis=1)
    gains: NDArray[np.float64] = np.log1p((payouts[:, :, None] - 1) * _STAKES).reshape(len(results), -1)
    return gains


def _has_reached(capital: NDArray[np.float64]) -> NDArray[np.bool_]:
    # The cap keeps the sum finite, and lies above the target.
    reached: NDArray[np.bool_] = np.exp(np.minimum(capital, _TARGET)).sum(axis=-1) >= _TARGET
    return reached


def _interval(counts: Mapping[int, int], least: int, most: int) -> tuple[float, float]:
    """Give the means that the counted results leave open, on a scale from 0 at `least` to 1 at `most`."""
    values = sorted(counts)
    results, blocks = (np.array(values) - least) / (most - least), np.array([counts[each] for each in values])

    def end(outside: float) -> float:
        # The capital is convex in the mean, and at most 1 at the results' own.
        inside = float(np.average(results, weights=blocks))
        while abs(outside - inside) > 1e-10:
            middle = (inside + outside) / 2
            if _has_reached(_START + blocks @ _gains(results, middle)):
                outside = middle
            else:
                inside = middle
        return outside

    return end(0.0), end(1.0)
