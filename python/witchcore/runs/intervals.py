"""95% intervals, from whole-number sums."""

import math
from collections.abc import Mapping
from typing import NamedTuple

_Z = 1.959964
# Student's t for 1 to 4 degrees of freedom, below which its expansion is poor.
_T = (12.7062, 4.3027, 3.1824, 2.7764)
# The Poisson means at which 1, 2 or 3 events, or more, have a probability of 5%.
_FEW_EVENTS = {1: 0.05129, 2: 0.35536, 3: 0.81769}
_FEW_GAMES = 10

Interval = tuple[float, float]


class Estimate(NamedTuple):
    """A mean with the ends of its 95% interval."""

    mean: float
    low: float
    high: float


def rate(count: int, total: int) -> Estimate:
    """Give a proportion with Wilson's interval, widened where the games or one of the outcomes are few."""
    share = count / total
    return Estimate(share, min(share, _least(count, total)), max(share, 1 - _least(total - count, total)))


def _least(count: int, total: int) -> float:
    if count == 0:
        return 0.0
    # The correction for continuity.
    events = count - 0.5 if total < _FEW_GAMES else count
    margin = _Z * math.sqrt(events * (total - events) / total + _Z**2 / 4)
    wilson = (events + _Z**2 / 2 - margin) / (total + _Z**2)
    # Alone, Wilson's interval misses up to one time in six where less than one event is expected.
    return min(wilson, _FEW_EVENTS.get(count, total) / total)


def rate_difference(first: Estimate, second: Estimate) -> Estimate:
    """Give the difference of two independent proportions, with Newcombe's interval."""
    change = first.mean - second.mean
    below = math.hypot(first.mean - first.low, second.high - second.mean)
    above = math.hypot(first.high - first.mean, second.mean - second.low)
    return Estimate(change, change - below, change + above)


class Sample(NamedTuple):
    """What the interval of a mean needs to know of the independent parts that it averages."""

    mean: float
    parts: int
    #: The sums of the squares and the cubes of what each part adds to the mean's error.
    squares: float
    cubes: float
    #: On how many different deals the parts were played.
    deals: float


def mean(sample: Sample, limits: Interval, reach: Interval | None = None) -> Estimate:
    """Give a mean within `limits` with Student's interval, widened where the sample is too small for that.

    `reach` is the worst and the best that one deal can give, if that is narrower than `limits`.
    """
    average, parts, squares, cubes, deals = sample
    if parts < 2:
        return Estimate(average, *limits)
    below = above = student(parts - 1) * math.sqrt(squares * parts / (parts - 1))
    # Cochran's rule: a mean is close to normal with 25 parts for each unit of squared skewness.
    if squares and parts < max(30, 25 * parts * cubes**2 / squares**3):
        # Were the truth further out on the long tail, the variance would be larger, as in Wilson's interval.
        shift = _Z**2 / 2 * cubes / squares
        longer = abs(shift) + math.hypot(shift, above)
        below, above = (below, longer) if shift > 0 else (longer, above)
    # The rule of three: a kind of deal with a share of about 3 / deals goes unseen one time in twenty.
    unseen = -math.expm1(math.log(0.05) / deals)
    worst, best = reach or limits
    if not squares and parts < deals:
        # Parts can agree by luck though their deals differ. Take the largest variance that the mean allows.
        below = above = _Z * math.sqrt(max(0.0, (average - worst) * (best - average)) / deals)
    below, above = max(below, unseen * (average - worst)), max(above, unseen * (best - average))
    return Estimate(average, max(limits[0], average - below), min(limits[1], average + above))


def mean_return(games: Mapping[int, int]) -> Estimate:
    """Give a seat's mean return from the number of games for each return, in parts of `RETURN_UNIT`."""
    count, total = sum(games.values()), sum(value * n for value, n in games.items())
    squares, cubes = (
        sum((count * value - total) ** power * n for value, n in games.items())
        / (count**2 * RETURN_UNIT) ** power
        for power in (2, 3)
    )
    return mean(Sample(total / (count * RETURN_UNIT), count, squares, cubes, count), (-1.0, 1.0))


def student(freedom: int) -> float:
    """Give the factor of a 95% interval in Student's distribution."""
    if freedom <= len(_T):
        return _T[freedom - 1]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / freedom**power for power, term in enumerate(terms, 1))


#: Every return is a whole number of these parts of 1, with up to six seats.
RETURN_UNIT = 60


def whole_returns(winners: int, players: int) -> list[int]:
    """Give each seat's return in parts of `RETURN_UNIT`, for a set of winners with a bit for each seat."""
    count = winners.bit_count()
    if count in (0, players):
        return [0] * players
    return [
        RETURN_UNIT // count if winners >> seat & 1 else -RETURN_UNIT // (players - count)
        for seat in range(players)
    ]
