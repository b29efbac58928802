"""95% intervals, from whole-number sums."""

import math
from typing import NamedTuple

_Z = 1.959964
# Student's t for 1 to 4 degrees of freedom, below which its expansion is poor.
_T = (12.7062, 4.3027, 3.1824, 2.7764)

Interval = tuple[float, float]


class Estimate(NamedTuple):
    """A mean with the ends of its 95% interval."""

    mean: float
    low: float
    high: float


def rate(count: int, total: int) -> Estimate:
    """Give a proportion with Wilson's interval, which holds near 0 and 1 too."""
    center = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    share = count / total
    return Estimate(share, max(0.0, min(share, center - margin)), min(1.0, max(share, center + margin)))


def rate_difference(first: Estimate, second: Estimate) -> Estimate:
    """Give the difference of two independent proportions, with Newcombe's interval."""
    change = first.mean - second.mean
    below = math.hypot(first.mean - first.low, second.high - second.mean)
    above = math.hypot(first.high - first.mean, second.mean - second.low)
    return Estimate(change, change - below, change + above)


def mean(total: int, squares: int, count: int, unit: int, bound: float = 1.0) -> Estimate:
    """Give the mean of `count` multiples of `1 / unit`, each within `bound` of 0, with a t interval."""
    average = total / (count * unit)
    if count < 2:
        return Estimate(average, -bound, bound)
    margin = _student(count - 1) * math.sqrt((count * squares - total**2) / (count**2 * (count - 1))) / unit
    return Estimate(average, max(-bound, average - margin), min(bound, average + margin))


def _student(freedom: int) -> float:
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
