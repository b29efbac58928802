"""From a tournament's games to whole-number sums, and from those to each entrant's estimates."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from witchcore.arena import intervals
from witchcore.arena.intervals import RETURN_UNIT, Estimate, Interval, Sample
from witchcore.arena.schedule import Fixtures, Schedule
from witchcore.core.game import Game
from witchcore.core.playouts import Playouts

#: An entrant's mean over its sides of one game, of which it has at most five, is a whole number of these.
LEAD_UNIT = 60 * RETURN_UNIT


def whole_returns(returns: NDArray[np.float32]) -> NDArray[np.int64]:
    """Give returns in parts of `RETURN_UNIT`, of which large payoffs have more than a float32 can count."""
    return np.rint(returns.astype(np.float64) * RETURN_UNIT).astype(np.int64)


class Scores(NamedTuple):
    """What each entrant (a row) did in each block (a column). Returns are in parts of `RETURN_UNIT`."""

    returns: NDArray[np.int64]
    wins: NDArray[np.int64]
    sides: NDArray[np.int64]
    #: For each pair of rows: the first one's lead, in parts of `LEAD_UNIT`, and the games where both sat.
    meetings: tuple[NDArray[np.int64], NDArray[np.int64]] | None = None
    #: Where a block holds only a few of many entrants: who is in each row of it, and how many there are.
    members: tuple[NDArray[np.intp], int] | None = None

    @classmethod
    def of(
        cls,
        game: Game[Any],
        rows: Playouts[Any],
        fixtures: Fixtures,
        schedule: Schedule,
        forfeits: Iterable[tuple[int, int]],
    ) -> Scores:
        """Score the games that were played for `fixtures`. `forfeits` has the row and the side of each."""
        places, blocks, teams = fixtures.lineups.astype(np.intp), int(fixtures.blocks[-1]) + 1, game.teams
        returns, wins = whole_returns(rows.returns), rows.winners.copy()
        if (sides := places.shape[1]) < len(teams):
            returns = np.stack([returns[:, np.equal(teams, side)].sum(axis=1) for side in range(sides)], 1)
            wins = wins[:, [teams.index(side) for side in range(sides)]]
        for row, side in forfeits:
            # Without payoffs, all the losers together get -1.
            worst = -1.0
            if game.payoff_range:
                # A game that is cut short may give less than any payoff.
                worst = teams.count(side) * min(game.payoff_range[0], float(rows.returns[row].min()))
            returns[row, side], wins[row, side] = round(worst * RETURN_UNIT), False
        height, members = schedule.entrants, None
        if height > sides and len(places) == blocks * sides:
            # Each block is one table.
            members, height = (np.sort(places[::sides]).T, height), sides
            places = places.argsort().argsort()

        def added(at: NDArray[np.intp], values: NDArray[Any] | None, height: int) -> NDArray[np.int64]:
            """Add values by row and block. A row beyond `height`, such as the field's, is left out."""
            cells = (at * blocks + fixtures.blocks[:, None]).ravel()
            sums = np.bincount(cells, None if values is None else values.ravel(), height * blocks)
            return sums[: height * blocks].astype(np.int64).reshape(height, blocks)

        meetings = None
        if not schedule.has_field and height <= sides:
            meetings = _meetings_of_few(places, returns, height, fixtures.blocks)
        elif not schedule.has_field:
            pairs, leads = _leads(places, returns, height)
            meetings = added(pairs, leads, math.comb(height, 2)), added(pairs, None, math.comb(height, 2))
        totals = added(places, returns, height), added(places, wins, height), added(places, None, height)
        return cls(*totals, meetings, members)


def _meetings_of_few(
    places: NDArray[np.intp], returns: NDArray[np.int64], height: int, blocks: NDArray[Any]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Give `Scores.meetings` row by row, which is quicker than side by side where the rows are no more."""
    games = len(places)
    cells = (places * games + np.arange(games)[:, None]).ravel()
    sides, sums = (
        np.bincount(cells, each, height * games).reshape(height, games) for each in (None, returns.ravel())
    )
    # These are whole numbers well below 2**53, so floats hold them exactly.
    means, sat = sums * (LEAD_UNIT // RETURN_UNIT) / np.maximum(sides, 1), sides > 0
    a, b = np.triu_indices(height, 1)
    met, starts = sat[a] & sat[b], np.flatnonzero(np.diff(blocks, prepend=-1))
    leads = ((means[a] - means[b]) * met).astype(np.int64)
    return np.add.reduceat(leads, starts, axis=1), np.add.reduceat(met, starts, axis=1, dtype=np.int64)


def _leads(
    places: NDArray[np.intp], returns: NDArray[np.int64], height: int
) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """Give, for each game and two of its sides, the number of their pair of rows and the first row's lead."""
    first, second = np.triu_indices(places.shape[1], 1)
    numbers = np.full((height + 1, height + 1), math.comb(height, 2))
    numbers[np.triu_indices(height, 1)] = np.arange(math.comb(height, 2))
    numbers, shares = np.minimum(numbers, numbers.T), LEAD_UNIT // RETURN_UNIT
    if (places[:, first] == places[:, second]).any():
        # An entrant with several sides counts once, with their mean.
        same = places[:, :, None] == places[:, None, :]
        returns = (same * returns[:, None, :]).sum(axis=2) * shares // same.sum(axis=2)
        places, shares = np.where(np.tril(same, -1).any(axis=2), height, places), 1
    a, b = places[:, first], places[:, second]
    return numbers[a, b], np.sign(b - a) * (returns[:, first] - returns[:, second]) * shares


class Moments(NamedTuple):
    """Sums over blocks, as Python's exact integers, so that any division of the work adds up the same.

    An entrant's mean is a ratio, of its returns or wins `x` to its sides `n`, since it need not play in every
    block. Its interval takes the products of each of `x, n, x*x, x*n, n*n` with each of `x, n`.
    """

    #: By entrant: its returns, wins, sides, and the blocks that it played in.
    totals: NDArray[Any]
    #: By entrant, another entrant, the first one's term, and the other's term.
    returns: NDArray[Any]
    #: By entrant and two of its terms.
    wins: NDArray[Any]
    #: By pair of entrants: the lead, the games and the blocks of their meetings; and two terms of those.
    meetings: NDArray[Any]
    leads: NDArray[Any]

    @classmethod
    def of(cls, scores: Scores) -> Moments:
        """Sum up `scores`."""
        n, own, both, pairs = scores.sides, None, None, None
        leads, games = scores.meetings or (n[:0], n[:0])
        if scores.members:
            members, entrants = scores.members
            a, b = (members[each] for each in np.triu_indices(len(members), 1))
            own, both = (members, entrants), (members[:, None] * entrants + members, entrants**2)
            pairs = _pair_number(a, b, entrants), math.comb(entrants, 2)
        returns, wins, met = _terms(scores.returns, n), _terms(scores.wins, n), _terms(leads, games)
        totals = _summed("aik", "ai", own, np.stack([scores.returns, scores.wins, n, n > 0], axis=1))
        return cls(
            totals,
            _summed("aik,bjk", "abij", both, returns, returns[:, :2]).reshape(len(totals), len(totals), 5, 2),
            _summed("aik,ajk", "aij", own, wins, wins[:, :2]),
            _summed("aik", "ai", pairs, np.stack([leads, games, games > 0], axis=1)),
            _summed("aik,ajk", "aij", pairs, met, met[:, :2]),
        )

    def plus(self, other: Moments | None) -> Moments:
        """Add the sums of other blocks, if there are any."""
        return self if other is None else Moments(*map(np.add, self, other))


class Estimates:
    """What the sums of a tournament say, after `games` games on `deals` deals.

    `risk` is the probability that any of the intervals of one kind misses: of all differences, for example.
    With `alone`, each entrant has played every deal against a field. With `forfeits`, there were some.
    """

    def __init__(
        self,
        moments: Moments,
        games: int,
        deals: int,
        game: Game[Any],
        risk: float,
        *,
        alone: bool = False,
        forfeits: bool = False,
    ) -> None:
        self._returns, self._wins, self.sides, self._blocks = moments.totals.T.tolist()
        self._moments, self._deals_a_game = moments, deals / games
        self._deals = [
            deals if alone else max(blocks, deals * min(1, played / games))
            for blocks, played in zip(self._blocks, self.sides, strict=True)
        ]
        # The limits of a side's return, what a deal can give each entrant, and how far it can set two apart.
        self._limits: Interval
        is_zero_sum = not (alone or forfeits)
        if game.payoff_range is None and is_zero_sum:
            # The returns of a game's winners add up to 1, and its losers' to -1.
            sides, shares = len(set(game.teams)), [1 / max(1, played // games) for played in self.sides]
            self._limits, self._widest_gap = (-1.0, 1.0), sides / (sides - 1)
            self._reach = [(-share, share) for share in shares]
        else:
            (lowest, highest), seats = (
                game.return_range,
                max(map(game.teams.count, game.teams)) if game.payoff_range else 1,
            )
            self._limits, self._widest_gap = (float(seats * lowest), float(seats * highest)), math.inf
            self._reach = [self._limits] * len(self.sides)
        # Bonferroni's correction. Two entrants mirror each other, and so make only one claim.
        pairs = math.comb(len(self.sides), 2)
        claims = min(pairs, len(self.sides)) if is_zero_sum else len(self.sides)
        self._risk_of_a_pair, self._risk_of_one = risk / pairs, risk / claims

    def is_decided(self) -> bool:
        """Tell whether one entrant is clearly ahead of every other."""
        everyone = range(len(self.sides))
        best = max(everyone, key=lambda a: self._returns[a] / self.sides[a])
        return all(self.difference(best, other).low > 0 for other in everyone if other != best)

    def mean_return(self, a: int) -> Estimate:
        """Give the mean return of the sides that `a` played."""
        sample = self._own(a, self._returns[a], self._moments.returns[a, a], RETURN_UNIT)
        return intervals.mean(sample, self._limits, self._reach[a], self._risk_of_one)

    def win_rate(self, a: int) -> Estimate:
        """Give the share of its sides with which `a` won."""
        sample = self._own(a, self._wins[a], self._moments.wins[a], 1)
        return intervals.mean(sample, (0.0, 1.0), risk=self._risk_of_one)

    def difference(self, a: int, b: int) -> Estimate:
        """Give the mean return of `a` less that of `b`, paired by block."""
        (x, y), (n, m) = (self._returns[a], self._returns[b]), (self.sides[a], self.sides[b])
        # What a block adds to the error, times `scale`, is these weights on the two entrants' `x` and `n`.
        weights, scale = {a: (n * m * m, -x * m * m), b: (-m * n * n, y * n * n)}, (n * m) ** 2 * RETURN_UNIT
        squares = cubes = 0
        for one in weights:
            for other in weights:
                square, cube = _powers(self._moments.returns[one, other], weights[one], weights[other])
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

    def against(self, a: int, b: int) -> Estimate | None:
        """Give the lead of `a` over a later entrant `b` in the games where both sat, if there were any."""
        if not len(self._moments.meetings):
            return None
        pair = _pair_number(a, b, len(self.sides))
        lead, games, blocks = self._moments.meetings[pair].tolist()
        if not games:
            return None
        deals = max(blocks, games * self._deals_a_game)
        sample = _ratio(lead, games, self._moments.leads[pair], LEAD_UNIT, blocks, deals)
        width = self._limits[1] - self._limits[0]
        reach = min(width, self._widest_gap)
        return intervals.mean(sample, (-width, width), (-reach, reach), self._risk_of_a_pair)

    def _own(self, a: int, total: int, products: NDArray[Any], unit: int) -> Sample:
        return _ratio(total, self.sides[a], products, unit, self._blocks[a], self._deals[a])


def _terms(x: NDArray[Any], n: NDArray[Any]) -> NDArray[Any]:
    """Give the five terms, as Python's integers if sums of their products could outgrow 63 bits."""
    if int(max(np.abs(x).max(initial=0), n.max(initial=0))) ** 3 * x.shape[1] >= 2**63:
        x, n = x.astype(object), n.astype(object)
    return np.stack([x, n, x * x, x * n, n * n], axis=1)


def _summed(
    given: str, kept: str, owners: tuple[NDArray[np.intp], int] | None, *arrays: NDArray[Any]
) -> NDArray[Any]:
    """Sum products over the blocks `k`: by row, or else by whose each row is in each block, of so many."""
    if owners is None:
        return np.einsum(f"{given}->{kept}", *arrays).astype(object)  # type: ignore[no-any-return]
    whose, count = owners
    products = np.einsum(f"{given}->{kept[: whose.ndim - 1]}k{kept[whose.ndim - 1 :]}", *arrays)
    sums = np.zeros((count, *products.shape[whose.ndim :]), products.dtype)
    np.add.at(sums, whose, products)
    return sums.astype(object)


def _pair_number(a: Any, b: Any, entrants: int) -> Any:
    """Give the place of `(a, b)` among the combinations of two entrants."""
    return a * (2 * entrants - a - 3) // 2 + b - 1


def _ratio(total: int, n: int, products: NDArray[Any], unit: int, blocks: int, deals: float) -> Sample:
    squares, cubes = _powers(products, (n, -total), (n, -total))
    scale = n * n * unit
    return Sample(total / (n * unit), blocks, squares / scale**2, cubes / scale**3, deals)


def _powers(products: NDArray[Any], first: tuple[int, int], second: tuple[int, int]) -> tuple[int, int]:
    """Give the sums of `u * v` and `u * u * v`, where `u` and `v` weigh two entrants' `x` and `n`."""
    x, n, xx, xn, nn = (by_x * second[0] + by_n * second[1] for by_x, by_n in products.tolist())
    return first[0] * x + first[1] * n, first[0] ** 2 * xx + 2 * math.prod(first) * xn + first[1] ** 2 * nn
