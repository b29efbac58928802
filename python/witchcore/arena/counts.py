"""Whole-number sums over games, which add up in any order, and the estimates that they give."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from witchcore._base.exports import pickled_from
from witchcore.arena import intervals
from witchcore.arena.intervals import RETURN_UNIT, RISK, Estimate, Interval
from witchcore.core.game import Game
from witchcore.core.seating import Tally

_ENOUGH_GAMES = 10


@pickled_from("witchcore._stored")
class Move(NamedTuple):
    """How often an action was legal and how often it was made, as means for a game, with 95% intervals."""

    offered: float
    chosen: float
    #: Of the seats that made it at least once in a game, or `None` if none ever did.
    mean_return: float | None
    offered_ci: Interval
    chosen_ci: Interval
    mean_return_ci: Interval | None


class Counts:
    """The tallies of a run's pieces, added up. Each interval misses with the probability `risk`."""

    def __init__(self, game: Game[Any]) -> None:
        self.game, self.games, self.truncated = game, 0, 0
        self.by_winners: Counter[int] = Counter()
        self.by_length: Counter[int] = Counter()
        self.by_turns: Counter[int] = Counter()
        self.by_ending: Counter[int] = Counter()
        self._moments: Any = 0
        self._moves: Any = 0

    def add(self, tally: Tally) -> None:
        """Count the games of `tally` too."""
        for name in ("by_winners", "by_length", "by_turns", "by_ending"):
            getattr(self, name).update({value: n for value, n in enumerate(getattr(tally, name)) if n})
        self.games += sum(tally.by_winners)
        self.truncated += tally.truncated
        # Python's own integers, which cannot overflow.
        self._moments += np.array(tally.moments, object)
        self._moves += np.array(tally.moves, object)

    def win_rate(self, seat: int, risk: float = RISK) -> Estimate:
        """Give the share of the games that `seat` won, alone or with others."""
        wins = sum(n for winners, n in self.by_winners.items() if winners >> seat & 1)
        return intervals.rate(wins, self.games, risk)

    def mean_return(self, seat: int, risk: float = RISK) -> Estimate:
        """Give a seat's mean return."""
        return intervals.mean_return(self.games, self._moments[seat], self.game.return_range, risk)

    def ending_rates(self, risk: float = RISK) -> dict[str, Estimate]:
        """Give the share of the games for each of the game's endings."""
        endings = enumerate(self.game.endings)
        return {name: intervals.rate(self.by_ending[index], self.games, risk) for index, name in endings}

    def mean_length(self, histogram: Mapping[int, int], risk: float = RISK) -> Estimate:
        """Give the mean of `by_length` or `by_turns`."""
        sums = [sum(length**power * n for length, n in histogram.items()) for power in (1, 2, 3)]
        return self._mean_count(sums, (min(histogram), max(histogram)), risk)

    def moves(self, risk: float = RISK) -> dict[str, Move]:
        """Give the figures of each action, if moves were counted."""
        return {
            name: self._move(sums, risk) for name, sums in zip(self.game.actions, self._moves, strict=False)
        }

    def _move(self, sums: Sequence[int], risk: float) -> Move:
        offered, chosen = (self._mean_count(part, (0, 1), risk) for part in (sums[:3], sums[3:6]))
        games, seats, total, seats_squared, product, total_squared = sums[6:]
        if not games:
            return Move(offered.mean, 0.0, None, offered[1:], chosen[1:], None)
        # A ratio of two sums over games, since the seats of one game are not independent.
        errors = total_squared * seats**2 - 2 * product * total * seats + seats_squared * total**2
        squares = errors / (seats**2 * RETURN_UNIT) ** 2
        sample = intervals.Sample(total / (seats * RETURN_UNIT), games, squares, 0.0, games)
        gained = intervals.mean(sample, self.game.return_range, risk=risk)
        return Move(offered.mean, chosen.mean, gained.mean, offered[1:], chosen[1:], gained[1:])

    def _mean_count(self, sums: Sequence[int], seen: Interval, risk: float) -> Estimate:
        """Give a mean count. The cap on decisions is far too generous to say what a rare game may hold."""
        sample = intervals.sample_of(self.games, sums)
        reach = (seen[0], max(seen[1], sample.mean))
        limits = (0.0, float(max(self.game.max_decisions, reach[1])))
        return intervals.mean(sample, limits, reach if self.games >= _ENOUGH_GAMES else None, risk)
