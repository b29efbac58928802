"""What a simulation found."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from witchcore._base import checks, hooks
from witchcore._base.checks import check_version
from witchcore._base.errors import OptionError, RecordError
from witchcore._base.exports import pickled_from
from witchcore._base.frozen import FrozenMap, plain
from witchcore._base.text import printable
from witchcore.arena import intervals
from witchcore.arena.intervals import Estimate, Interval
from witchcore.arena.rendering import Grid, by_bots, rate_cells, return_cells
from witchcore.core.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A pickle holds this number, and the fields by name. Raise it with any change to the fields, and give a new
# field a default, which older pickles get. Those of witchcore 0.1 have no number, and are format 1.
_FORMAT = 3


@pickled_from("witchcore")
@dataclass(frozen=True, repr=False)
class Report:
    """The results of `simulate`. Tuples are by seat or by team, and every `_ci` is a 95% `(low, high)`.

    Two reports of the same games are equal, even if one has the intervals of an earlier version's method.
    """

    game: Game[Any]
    seed: int
    games: int
    #: A shared win counts for each winner.
    win_rate: tuple[float, ...]
    win_rate_ci: tuple[Interval, ...] = field(compare=False)
    mean_return: tuple[float, ...]
    mean_return_ci: tuple[Interval, ...] = field(compare=False)
    team_win_rate: tuple[float, ...]
    team_win_rate_ci: tuple[Interval, ...] = field(compare=False)
    no_winner_rate: float
    no_winner_rate_ci: Interval = field(compare=False)
    truncated_rate: float
    mean_decisions: float
    #: The number of games for each number of decisions that occurred, ascending.
    length_histogram: Mapping[int, int]
    #: The share of games for each of `game.endings`. It is empty in a report from version 0.1, which still
    #: equals the same run's report today.
    ending_rates: Mapping[str, float] = field(default_factory=FrozenMap, compare=False)
    #: The name of the bot that really played each seat. It is empty in a report from version 0.1.
    bots: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def _from_counts(
        cls,
        game: Game[Any],
        seed: int,
        by_winners: Mapping[int, int],
        by_length: Mapping[int, int],
        by_ending: Mapping[int, int],
        truncated: int,
        moments: Sequence[Sequence[int]],
        bots: Sequence[str],
    ) -> Self:
        """Make a report from the games for each set of winners (a bit for each seat), length and ending.

        `moments` has the sums of the first three powers of each seat's returns.
        """
        games, seats = sum(by_winners.values()), range(game.players)

        def win_rate(seat: int) -> Estimate:
            return intervals.rate(sum(n for winners, n in by_winners.items() if winners >> seat & 1), games)

        no_winner = intervals.rate(by_winners.get(0, 0), games)
        return cls(
            game,
            seed,
            games,
            *_split([win_rate(seat) for seat in seats]),
            *_split([intervals.mean_return(games, sums, game.return_range) for sums in moments]),
            *_split([win_rate(game.teams.index(team)) for team in sorted(set(game.teams))]),
            no_winner.mean,
            (no_winner.low, no_winner.high),
            truncated / games,
            sum(length * n for length, n in by_length.items()) / games,
            FrozenMap(by_length),
            FrozenMap({name: by_ending.get(index, 0) / games for index, name in enumerate(game.endings)}),
            tuple(bots),
        )

    def difference(self, other: Report) -> tuple[Estimate, ...]:
        """Give each seat's win rate here less that in `other`, with intervals that hold for all together."""
        if not isinstance(other, Report):
            raise TypeError(f"a report is compared with another Report, not {checks.shown(other)}")
        if other.game.players != self.game.players:
            raise OptionError(f"the reports have {self.game.players} and {other.game.players} seats")
        pairs = zip(self._win_rates(), other._win_rates(), strict=True)
        return tuple(intervals.rate_difference(*pair, intervals.RISK / self.game.players) for pair in pairs)

    def _win_rates(self) -> list[Estimate]:
        return [Estimate(rate, *ci) for rate, ci in zip(self.win_rate, self.win_rate_ci, strict=True)]

    def to_dict(self) -> dict[str, Any]:
        """Give the report as plain values, ready for JSON."""
        fields = {name: plain(value) for name, value in vars(self).items() if name != "game"}
        fields["length_histogram"] = {str(length): games for length, games in self.length_histogram.items()}
        return {"game": self.game.name, "options": dict(self.game.options), **fields}

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """Draw the win rates and the lengths, and save the figure if given a path. Needs the `plot` extra."""
        return hooks.plot_report(self, path)

    def _grid(self, seats: Sequence[str] = (), teams: Sequence[str] = ()) -> Grid:
        """Give the figures as text. `seats` and `teams` name the rows, which are otherwise numbered."""
        seats = seats or [f"seat {seat}" for seat in range(self.game.players)]
        wins = map(rate_cells, self.win_rate, self.win_rate_ci)
        returns = map(return_cells, self.mean_return, self.mean_return_ci)
        rows = [[name, *won, *gained] for name, won, gained in zip(seats, wins, returns, strict=True)]
        if len(self.team_win_rate) < self.game.players:
            for team, won in enumerate(map(rate_cells, self.team_win_rate, self.team_win_rate_ci)):
                rows.append([teams[team] if teams else f"team {team}", *won, "", ""])
        rows.append(["no winner", *rate_cells(self.no_winner_rate, self.no_winner_rate_ci), "", ""])
        return Grid(["", "win rate", "95% interval", "mean return", "95% interval"], rows)

    def _captions(self) -> tuple[str, str]:
        lengths = f"{self.mean_decisions:.1f} decisions a game; {self.truncated_rate:.2%} truncated"
        below = f"{lengths}\n{self._endings()}" if self.ending_rates else lengths
        return f"{self.game!r}: {self._size()}", below

    def _size(self) -> str:
        return printable(f"{self.games:,} games{by_bots(self.bots)}, seed {self.seed}")

    def _endings(self) -> str:
        # An ending that did occur must not read as one that never did.
        shares = (
            f"{name} {'<0.01%' if 0 < rate < 0.0001 else f'{rate:.2%}'}"
            for name, rate in self.ending_rates.items()
        )
        return f"Endings: {', '.join(shares)}"

    def __getstate__(self) -> dict[str, Any]:
        return {"format": _FORMAT, **vars(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        stored = dict(state)
        check_version("the report's format", stored.pop("format", 1), _FORMAT)
        try:
            vars(self).update(vars(Report(**stored)))
        except TypeError as error:
            raise RecordError(f"the pickle is damaged: {error}") from error

    def __repr__(self) -> str:
        above, below = self._captions()
        return f"{above}\n{self._grid()}\n{below}"

    def _repr_html_(self) -> str:
        return self._grid().html(*self._captions())


def _split(estimates: list[Estimate]) -> tuple[tuple[float, ...], tuple[Interval, ...]]:
    return tuple(mean for mean, _, _ in estimates), tuple((low, high) for _, low, high in estimates)
