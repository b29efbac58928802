"""Intervals from whole-number sums. Several that must hold together divide the risk of 5% between them."""

import functools
import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from witchcore._base.exports import pickled_from

#: The probability that an interval misses the truth.
RISK = 0.05
# The Poisson means at which 1, 2 or 3 events, or more, have a probability of 5%.
_FEW_EVENTS = {1: 0.05129, 2: 0.35536, 3: 0.81769}
_FEW_GAMES = 10

Interval = tuple[float, float]


@pickled_from("witchcore._stored")
class Estimate(NamedTuple):
    """A mean with the ends of its 95% interval."""

    mean: float
    low: float
    high: float


def rate(count: int, total: int, risk: float = RISK) -> Estimate:
    """Give a proportion with Wilson's interval, widened where the games or one of the outcomes are few."""
    share = count / total
    low, high = _least(count, total, risk), 1 - _least(total - count, total, risk)
    return Estimate(share, min(share, low), max(share, high))


def _least(count: int, total: int, risk: float) -> float:
    if count == 0:
        return 0.0
    # The correction for continuity.
    events = count - 0.5 if total < _FEW_GAMES else count
    z = _normal(risk)
    margin = z * math.sqrt(events * (total - events) / total + z**2 / 4)
    wilson = (events + z**2 / 2 - margin) / (total + z**2)
    # Alone, Wilson's interval misses up to one time in six where less than one event is expected.
    return min(wilson, _FEW_EVENTS[count] * (risk / RISK) / total) if count in _FEW_EVENTS else wilson


def rate_difference(first: Estimate, second: Estimate, risk: float) -> Estimate:
    """Give the difference of two independent proportions, with Newcombe's interval stretched to `risk`."""
    change, stretch = first.mean - second.mean, _normal(risk) / _normal(RISK)
    below = stretch * math.hypot(first.mean - first.low, second.high - second.mean)
    above = stretch * math.hypot(first.high - first.mean, second.mean - second.low)
    return Estimate(change, max(-1.0, change - below), min(1.0, change + above))


class Sample(NamedTuple):
    """What the interval of a mean needs to know of the independent parts that it averages."""

    mean: float
    parts: int
    #: The sums of the squares and the cubes of what each part adds to the mean's error.
    squares: float
    cubes: float
    #: On how many different deals the parts were played.
    deals: float


def mean(sample: Sample, limits: Interval, reach: Interval | None = None, risk: float = RISK) -> Estimate:
    """Give a mean within `limits` with Student's interval, widened where the sample is too small for that.

    `reach` is the worst and the best that one deal can give, if that is narrower than `limits`.
    """
    average, parts, squares, cubes, deals = sample
    if parts < 2:
        return Estimate(average, *limits)
    z = _normal(risk)
    below = above = student(parts - 1, risk) * math.sqrt(squares * parts / (parts - 1))
    # Cochran's rule: a mean is close to normal with 25 parts for each unit of squared skewness.
    if squares and parts < max(30, 25 * parts * cubes**2 / squares**3):
        # Were the truth further out on the long tail, the variance would be larger, as in Wilson's interval.
        shift = z**2 / 2 * cubes / squares
        longer = abs(shift) + math.hypot(shift, above)
        below, above = (below, longer) if shift > 0 else (longer, above)
    # The rule of three: a kind of deal with a share of about 3 / deals goes unseen one time in twenty.
    unseen = -math.expm1(math.log(risk) / deals)
    worst, best = reach or limits
    if not squares and parts < deals:
        # Parts can agree by luck though their deals differ. Take the largest variance that the mean allows.
        below = above = z * math.sqrt(max(0.0, (average - worst) * (best - average)) / deals)
    below, above = max(below, unseen * (average - worst)), max(above, unseen * (best - average))
    return Estimate(average, max(limits[0], average - below), min(limits[1], average + above))


def mean_return(count: int, sums: Sequence[int], limits: Interval, risk: float = RISK) -> Estimate:
    """Give the mean of `count` returns from the sums of their first three powers, in `RETURN_UNIT` parts."""
    lowest, highest = map(float, limits)
    return mean(sample_of(count, sums, RETURN_UNIT), (lowest, highest), risk=risk)


def sample_of(count: int, sums: Sequence[int], unit: int = 1) -> Sample:
    """Describe `count` independent values by the sums of their first three powers, in `unit` parts of 1."""
    total, second, third = sums
    # Moved to the mean in whole numbers, which lose nothing however large the values are.
    squares = (count**2 * second - count * total**2) / (count**2 * unit) ** 2
    cubes = (count**3 * third - 3 * count**2 * total * second + 2 * count * total**3) / (count**2 * unit) ** 3
    return Sample(total / (count * unit), count, squares, cubes, count)


@functools.lru_cache
def _normal(risk: float) -> float:
    """Give the factor of an interval in the normal distribution, rounded so that all machines agree."""
    return round(-statistics.NormalDist().inv_cdf(risk / 2), 6)


@functools.lru_cache
def student(freedom: int, risk: float = RISK) -> float:
    """Give the factor of an interval in Student's distribution."""
    z = _normal(risk)
    if freedom > z**2 + 1:
        # Fisher's expansion, which is poor with fewer degrees of freedom.
        terms = (
            (z**3 + z) / 4,
            (5 * z**5 + 16 * z**3 + 3 * z) / 96,
            (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        )
        return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
    # The angle of t over the root of `freedom` has a density in proportion to a power of its cosine.
    low, high = 0.0, math.pi / 2
    wanted = (1 - risk) * _under_cosine(freedom - 1, high)
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if _under_cosine(freedom - 1, middle) < wanted else (low, middle)
    return round(math.sqrt(freedom) * math.tan(low), 4)


def _under_cosine(power: int, angle: float) -> float:
    """Integrate a power of the cosine from 0 to `angle`."""
    if power < 2:
        return math.sin(angle) if power else angle
    rest = (power - 1) * _under_cosine(power - 2, angle)
    return (math.cos(angle) ** (power - 1) * math.sin(angle) + rest) / power


#: Every return is a whole number of these parts of 1, with up to six seats.
RETURN_UNIT = 60
