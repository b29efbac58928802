"""What the findings share: the games of all the bots, and intervals that hold together."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from witchcore._base.text import joined
from witchcore.arena import intervals
from witchcore.arena.intervals import Estimate, Interval
from witchcore.arena.studies.measuring import Measured, Scores
from witchcore.core.game import Game

# Seats, length, endings, moves, the leader and the ladder each take an equal share of the risk.
_FAMILIES = 6
_MOST_NAMED = 5


@dataclass(frozen=True)
class Evidence:
    """The measurements of each bot, weakest first."""

    game: Game[Any]
    by_bot: Mapping[str, Measured]

    @property
    def best(self) -> str:
        """The bot that the findings speak of."""
        return list(self.by_bot)[-1]

    @property
    def weaker(self) -> list[str]:
        """The other bots, strongest first."""
        return list(self.by_bot)[-2::-1]

    @property
    def limits(self) -> Interval:
        """The lowest and the highest score."""
        return self.game.return_range if self.game.payoff_range else (0.0, 1.0)

    @property
    def score(self) -> str:
        """What a score is called."""
        return "mean payoff" if self.game.payoff_range else "win rate"

    @property
    def form(self) -> str:
        """The format of a score."""
        return "z.2f" if self.game.payoff_range else "z.1%"

    def risk(self, figures: int) -> float:
        """Give the risk of each interval in a family that has so many `figures` for each bot."""
        return intervals.RISK / (_FAMILIES * max(1, figures) * len(self.by_bot))

    def gap(self, first: Scores, second: Scores, risk: float) -> Estimate:
        """Give the mean difference of two scores, game by game."""
        width = self.limits[1] - self.limits[0]
        return mean_of(first.astype(float) - second, (-width, width), risk)

    def amount(self, gap: float) -> str:
        """Spell the size of a difference of scores."""
        return f"{gap:z.2f}" if self.game.payoff_range else f"{100 * gap:z.1f} points"

    def span(self, gap: Estimate) -> str:
        """Spell a difference of scores with its interval."""
        low, high = (self.amount(end).removesuffix(" points") for end in gap[1:])
        return f"{self.amount(gap.mean)} ({low} to {high})"

    def games(self, count: Callable[[Measured], int]) -> str:
        """Say how many games each bot played."""
        return joined(f"{count(each):,} by {bot}" for bot, each in self.by_bot.items())


def mean_of(values: Any, limits: Interval, risk: float) -> Estimate:
    """Give the mean of one value for each game."""
    games, mean = len(values), float(np.mean(values, dtype=float))
    errors = (values.astype(float) - mean) / games
    sample = intervals.Sample(mean, games, float((errors**2).sum()), float((errors**3).sum()), games)
    return intervals.mean(sample, (float(limits[0]), float(limits[1])), risk=risk)


def named(names: Iterable[str]) -> str:
    """Quote the first few of some moves or endings."""
    quoted = [f'"{name}"' for name in names]
    rest = len(quoted) - _MOST_NAMED
    return joined(quoted if rest < 2 else [*quoted[:_MOST_NAMED], f"{rest} more"])
