"""From a tournament's games to whole-number sums, and from those to each entrant's estimates."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from witchcore.arena import intervals
from witchcore.arena.intervals import RETURN_UNIT, Estimate, Interval, Sample
from witchcore.arena.schedule import Fixtures
from witchcore.core.game import Game
from witchcore.core.playouts import Playouts


def whole_returns(returns: NDArray[np.float32]) -> NDArray[np.int64]:
    """Give returns in parts of `RETURN_UNIT`, of which large payoffs have more than a float32 can count."""
    return np.rint(returns.astype(np.float64) * RETURN_UNIT).astype(np.int64)


class Scores(NamedTuple):
    """What each entrant (a row) did in each block (a column). Returns are in parts of `RETURN_UNIT`."""

    returns: NDArray[np.int64]
    wins: NDArray[np.int64]
    sides: NDArray[np.int64]

    @classmethod
    def of(cls, rows: Playouts[Any], fixtures: Fixtures, teams: Sequence[int], entrants: int) -> Scores:
        """Score the games that were played for `fixtures`."""
        blocks = int(fixtures.blocks[-1]) + 1
        cells = fixtures.lineups.astype(np.intp) * blocks + fixtures.blocks[:, None]
        returns, wins = whole_returns(rows.returns), rows.winners
        if (sides := cells.shape[1]) < len(teams):
            returns = np.stack([returns[:, np.equal(teams, side)].sum(axis=1) for side in range(sides)], 1)
            wins = wins[:, [teams.index(side) for side in range(sides)]]

        def added(values: NDArray[Any] | None) -> NDArray[np.int64]:
            sums = np.bincount(cells.ravel(), values, entrants * blocks)
            return sums.astype(np.int64).reshape(entrants, blocks)

        return cls(added(returns.ravel()), added(wins.ravel()), added(None))


class Moments(NamedTuple):
    """Sums over blocks, as Python's exact integers, so that any division of the work adds up the same.

    An entrant's mean is a ratio, of its returns or wins `x` to its sides `n`, since it need not play in every
    block. Its interval takes the products of each of `x, n, x*x, x*n, n*n` with each of `x, n`.
    """

    #: By entrant: its returns, wins, sides, and the blocks that it played in.
    totals: NDArray[Any]
    #: By entrant, its term, another entrant, and the other's term.
    returns: NDArray[Any]
    #: By entrant and two of its terms.
    wins: NDArray[Any]

    @classmethod
    def of(cls, scores: Scores) -> Moments:
        """Sum up `scores`."""
        largest = int(max(np.abs(scores.returns).max(), scores.sides.max()))
        if largest**3 * scores.sides.shape[1] >= 2**63:
            scores = Scores(*(each.astype(object) for each in scores))
        n = scores.sides
        returns, wins = (np.stack([x, n, x * x, x * n, n * n], axis=1) for x in (scores.returns, scores.wins))
        sums = (
            np.stack([each.sum(axis=1) for each in (*scores, n > 0)], axis=1),
            np.einsum("aik,bjk->aibj", returns, returns[:, :2]),
            np.einsum("aik,ajk->aij", wins, wins[:, :2]),
        )
        return cls(*(each.astype(object) for each in sums))

    def plus(self, other: Moments | None) -> Moments:
        """Add the sums of other blocks, if there are any."""
        return self if other is None else Moments(*map(np.add, self, other))


class Estimates:
    """What the sums of a tournament say, after `games` games on `deals` deals.

    `risk` is the probability that any of the intervals of one kind misses: of all differences, for example.
    """

    def __init__(self, moments: Moments, games: int, deals: int, game: Game[Any], risk: float) -> None:
        self._returns, self._wins, self.sides, self._blocks = moments.totals.T.tolist()
        self._moments = moments
        self._deals = [
            max(blocks, deals * min(1, played / games))
            for blocks, played in zip(self._blocks, self.sides, strict=True)
        ]
        # The limits of a side's return, what a deal can give each entrant, and how far it can set two apart.
        self._limits: Interval
        if game.payoff_range is None:
            # The returns of a game's winners add up to 1, and its losers' to -1.
            sides, shares = len(set(game.teams)), [1 / max(1, played // games) for played in self.sides]
            self._limits, self._widest_gap = (-1.0, 1.0), sides / (sides - 1)
            self._reach = [(-share, share) for share in shares]
        else:
            (lowest, highest), seats = game.return_range, max(map(game.teams.count, game.teams))
            self._limits, self._widest_gap = (float(seats * lowest), float(seats * highest)), math.inf
            self._reach = [self._limits] * len(self.sides)
        # Bonferroni's correction. Two entrants mirror each other, and so make only one claim.
        pairs = math.comb(len(self.sides), 2)
        self._risk_of_a_pair, self._risk_of_one = risk / pairs, risk / min(pairs, len(self.sides))

    def is_decided(self) -> bool:
        """Tell whether one entrant is clearly ahead of every other."""
        everyone = range(len(self.sides))
        best = max(everyone, key=lambda a: self._returns[a] / self.sides[a])
        return all(self.difference(best, other).low > 0 for other in everyone if other != best)

    def mean_return(self, a: int) -> Estimate:
        """Give the mean return of the sides that `a` played."""
        sample = self._ratio(a, self._returns[a], self._moments.returns[a, :, a], RETURN_UNIT)
        return intervals.mean(sample, self._limits, self._reach[a], self._risk_of_one)

    def win_rate(self, a: int) -> Estimate:
        """Give the share of its sides with which `a` won."""
        sample = self._ratio(a, self._wins[a], self._moments.wins[a], 1)
        return intervals.mean(sample, (0.0, 1.0), risk=self._risk_of_one)

    def difference(self, a: int, b: int) -> Estimate:
        """Give the mean return of `a` less that of `b`, paired by block."""
        (x, y), (n, m) = (self._returns[a], self._returns[b]), (self.sides[a], self.sides[b])
        # What a block adds to the error, times `scale`, is these weights on the two entrants' `x` and `n`.
        weights, scale = {a: (n * m * m, -x * m * m), b: (-m * n * n, y * n * n)}, (n * m) ** 2 * RETURN_UNIT
        squares = cubes = 0
        for one in weights:
            for other in weights:
                square, cube = _powers(self._moments.returns[one, :, other], weights[one], weights[other])
                squares, cubes = squares + square, cubes + cube * (1 if one == other else 3)
        sample = Sample(
            (x * m - y * n) / (n * m * RETURN_UNIT),
            min(self._blocks[a], self._blocks[b]),
            squares / scale**2,
            cubes / scale**3,
            min(self._deals[a], self._deals[b]),
        )
        reach = min(self._widest_gap, self._reach[a][1] - self._reach[b][0])
        width = self._limits[1] - self._limits[0]
        return intervals.mean(sample, (-width, width), (-reach, reach), self._risk_of_a_pair)

    def _ratio(self, a: int, total: int, products: NDArray[Any], unit: int) -> Sample:
        n = self.sides[a]
        squares, cubes = _powers(products, (n, -total), (n, -total))
        scale = n * n * unit
        return Sample(
            total / (n * unit), self._blocks[a], squares / scale**2, cubes / scale**3, self._deals[a]
        )


def _powers(products: NDArray[Any], first: tuple[int, int], second: tuple[int, int]) -> tuple[int, int]:
    """Give the sums of `u * v` and `u * u * v`, where `u` and `v` weigh two entrants' `x` and `n`."""
    x, n, xx, xn, nn = (by_x * second[0] + by_n * second[1] for by_x, by_n in products.tolist())
    return first[0] * x + first[1] * n, first[0] ** 2 * xx + 2 * math.prod(first) * xn + first[1] ** 2 * nn
