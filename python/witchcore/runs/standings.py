"""What a tournament found."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from witchcore import _checks
from witchcore._frozen import plain
from witchcore._text import columns, printable
from witchcore.errors import OptionError
from witchcore.game import Game
from witchcore.runs import intervals
from witchcore.runs.intervals import RETURN_UNIT, Estimate, Interval

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: Sums over deals: `("wins", a)`, `("score", a)` and `("product", a, b)`. A score is an entrant's returns
#: in one deal, in parts of `RETURN_UNIT`.
Sums = Counter[tuple[str, ...]]


class Standing(NamedTuple):
    """One entrant's results. `games` counts the sides that it played; a team's return is its seats' sum."""

    games: int
    win_rate: float
    mean_return: float
    mean_return_ci: Interval


class Standings(Mapping[str, Standing]):
    """The results of `tournament` by entrant, best first. Intervals are 95%, over deals."""

    def __init__(
        self, game: Game[Any], seed: int, deals: int, games: int, sides: dict[str, int], sums: Sums
    ) -> None:
        self.game, self.seed, self.deals, self.games = game, seed, deals, games
        self._sides, self._sums = sides, sums
        self._standings = dict(
            sorted(((name, self._standing(name)) for name in sides), key=lambda item: -item[1].mean_return)
        )

    def _standing(self, name: str) -> Standing:
        sums, sides = self._sums, self._sides[name]
        mean, low, high = intervals.mean(
            sums["score", name], sums["product", name, name], self.deals, sides * RETURN_UNIT
        )
        return Standing(sides * self.deals, sums["wins", name] / (sides * self.deals), mean, (low, high))

    def difference(self, a: str, b: str) -> Estimate:
        """Give the mean return of `a` less that of `b` as `(mean, low, high)`, paired by deal."""
        for name in (a, b):
            if not isinstance(name, str):
                raise TypeError(f"an entrant's name must be a string, not {_checks.shown(name)}")
            if name not in self:
                raise OptionError(f"there is no entrant {_checks.shown(name)}{_checks.nearest(name, self)}")
        # Each score is weighted by the other's number of sides, which keeps the sums whole.
        sums, for_a, for_b = self._sums, self._sides[b], self._sides[a]
        total = for_a * sums["score", a] - for_b * sums["score", b]
        squares = for_a**2 * sums["product", a, a] + for_b**2 * sums["product", b, b]
        squares -= 2 * for_a * for_b * sums["product", a, b]
        return intervals.mean(total, squares, self.deals, for_a * for_b * RETURN_UNIT, bound=2.0)

    def to_dict(self) -> dict[str, Any]:
        """Give the standings as plain values, ready for JSON."""
        run = {"seed": self.seed, "games": self.games, "deals": self.deals}
        return {
            "game": self.game.name,
            "options": dict(self.game.options),
            **run,
            "entrants": plain(self._standings),
        }

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """Draw each mean return with its interval, and save it if given a path. Needs the `plot` extra."""
        from witchcore import plots

        return plots.standings(self, path)

    def __getitem__(self, name: str) -> Standing:
        return self._standings[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._standings)

    def __len__(self) -> int:
        return len(self._standings)

    def __repr__(self) -> str:
        rows = [["", "games", "win rate", "mean return", "95% interval"]]
        for name, (games, win_rate, mean, (low, high)) in self.items():
            rows.append(
                [
                    printable(name),
                    f"{games:,}",
                    f"{win_rate:.2%}",
                    f"{mean:+.4f}",
                    f"{low:+.4f} to {high:+.4f}",
                ]
            )
        return (
            f"{self.game!r}: {self.games:,} games on {self.deals:,} deals, seed {self.seed}\n{columns(rows)}"
        )
