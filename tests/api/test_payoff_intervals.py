"""Intervals hold for payoffs of any size, which need not add up to 0."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from witchcore.arena import intervals, sequential
from witchcore.arena.scoring import Estimates, Moments, Scores, whole_returns

MILLION = 10**6


def estimates(payoffs, limits, risk=intervals.RISK, teams=(0, 1)):
    """Judge two entrants that play one side each of every game."""
    returns = whole_returns(np.asarray(payoffs, np.float32))
    moments = Moments.of(Scores(returns, (returns > 0).astype(np.int64), np.ones_like(returns)))
    game = SimpleNamespace(teams=teams, payoff_range=limits, return_range=limits)
    return Estimates(moments, returns.shape[1], returns.shape[1], game, risk)


@pytest.mark.parametrize("games", [2, 10, 100])
@pytest.mark.parametrize(("low", "high"), [(-26, 1), (-1, MILLION)])
def test_a_reports_interval_covers_however_rare_the_high_payoff_is(games, low, high):
    counts, chances = np.arange(games + 1), np.linspace(0.001, 0.999, 200)[:, None]
    ways = np.array([float(math.comb(games, count)) for count in counts])
    odds, truth = ways * chances**counts * (1 - chances) ** (games - counts), low + chances * (high - low)
    sums = [
        [n * (60 * high) ** power + (games - n) * (60 * low) ** power for power in (1, 2, 3)]
        for n in counts.tolist()
    ]
    _, below, above = np.transpose([intervals.mean_return(games, each, (low, high)) for each in sums])
    coverage = (odds * ((below <= truth) & (truth <= above))).sum(axis=1)
    assert coverage.min() > 0.915
    assert coverage.mean() > 0.948


def test_the_largest_payoffs_are_counted_exactly():
    assert whole_returns(np.float32([MILLION - 1])).tolist() == [60 * (MILLION - 1)]


def test_a_tournaments_intervals_grow_in_step_with_the_payoffs():
    payoffs = np.random.default_rng(1).choice([-1, 0, 10], (2, 300), p=[0.5, 0.47, 0.03])
    small, large = estimates(payoffs, (-1, 10)), estimates(payoffs * 10**5, (-(10**5), MILLION))
    assert large.mean_return(0) == pytest.approx(np.multiply(small.mean_return(0), 10**5))
    assert large.difference(0, 1) == pytest.approx(np.multiply(small.difference(0, 1), 10**5))


def test_a_teams_return_may_be_the_payoffs_of_all_its_seats():
    found = estimates([[20] * 50, [-20] * 50], (-10, 10), teams=(0, 1, 0, 1))
    assert found.mean_return(0)[::2] == (20, 20)
    assert found.difference(0, 1)[::2] == (40, 40)


def test_a_rare_large_payoff_does_not_stop_a_tournament_of_equals_early():
    """One entrant always gets 1. The other gets 100 once in a hundred games, and otherwise nothing."""
    rng, looks, verdicts = np.random.default_rng(2), sequential.looks(10, 400), 0
    for _ in range(100):
        payoffs = np.stack([np.ones(400), 100 * (rng.random(400) < 0.01)])
        verdicts += any(estimates(payoffs[:, :n], (-1, 100), risk).is_decided() for n, risk in looks.items())
    assert verdicts <= 5
