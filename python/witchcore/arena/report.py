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
from witchcore.arena.counts import Counts, Move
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
    #: The mean length in `game.turn_name`s. These are `None` in a report from an earlier version.
    mean_turns: float | None = field(default=None, compare=False)
    mean_turns_ci: Interval | None = field(default=None, compare=False)
    mean_decisions_ci: Interval | None = field(default=None, compare=False)
    #: The figures of each action. It is empty unless `simulate` was asked for `moves`.
    moves: Mapping[str, Move] = field(default_factory=FrozenMap, compare=False)

    @classmethod
    def _from_counts(cls, counts: Counts, seed: int, bots: Sequence[str]) -> Self:
        game, games, seats = counts.game, counts.games, range(counts.game.players)
        no_winner = intervals.rate(counts.by_winners[0], games)
        turns, decisions = map(counts.mean_length, (counts.by_turns, counts.by_length))
        return cls(
            game,
            seed,
            games,
            *_split([counts.win_rate(seat) for seat in seats]),
            *_split([counts.mean_return(seat) for seat in seats]),
            *_split([counts.win_rate(game.teams.index(team)) for team in sorted(set(game.teams))]),
            no_winner.mean,
            no_winner[1:],
            counts.truncated / games,
            decisions.mean,
            FrozenMap(sorted(counts.by_length.items())),
            FrozenMap({name: rate.mean for name, rate in counts.ending_rates().items()}),
            tuple(bots),
            turns.mean,
            turns[1:],
            decisions[1:],
            FrozenMap(counts.moves()),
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

    def plot(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        before: Report | None = None,
        labels: tuple[str, str] = ("before", "after"),
    ) -> Figure:
        """Draw the win rates and the lengths, beside those of `before`, and save that if given a path."""
        return (
            hooks.plot_report(self, path)
            if before is None
            else hooks.comparison(before, self, path, labels=labels)
        )

    def table(self, seats: Sequence[str] = (), teams: Sequence[str] = ()) -> Grid:
        """Give the header and the rows that `print` shows. `seats` and `teams` rename the rows."""
        seats = seats or [f"seat {seat}" for seat in range(self.game.players)]
        wins = map(rate_cells, self.win_rate, self.win_rate_ci)
        returns = map(return_cells, self.mean_return, self.mean_return_ci)
        rows = [[name, *won, *gained] for name, won, gained in zip(seats, wins, returns, strict=True)]
        if len(self.team_win_rate) < self.game.players:
            for team, won in enumerate(map(rate_cells, self.team_win_rate, self.team_win_rate_ci)):
                rows.append([teams[team] if teams else f"team {team}", *won, "", ""])
        rows.append(["no winner", *rate_cells(self.no_winner_rate, self.no_winner_rate_ci), "", ""])
        return Grid(["", "win rate", "95% interval", "mean return", "95% interval"], rows)

    def move_table(self) -> Grid:
        """Give the header and the rows of the `moves` that were ever offered."""
        rows = [
            [name, f"{move.offered:.3f}", f"{move.chosen:.3f}", *_returns_of_choosers(move)]
            for name, move in self.moves.items()
            if move.offered
        ]
        return Grid(["in a game", "offered", "chosen", "mean return", "95% interval"], rows)

    @property
    def captions(self) -> dict[str, str]:
        """The lines around the table: the run's `size`, and its `endings` and `turns` if it has any."""
        # An ending that did occur must not read as one that never did.
        shares = (
            f"{name} {'<0.01%' if 0 < rate < 0.0001 else f'{rate:.2%}'}"
            for name, rate in self.ending_rates.items()
        )
        lines = {"size": f"{self.games:,} games{by_bots(self.bots)}, seed {self.seed}"}
        if self.ending_rates:
            lines["endings"] = f"Endings: {', '.join(shares)}"
        if self.mean_turns and self.mean_turns_ci:
            low, high = self.mean_turns_ci
            mean = f"{self.mean_turns:.2f} ({low:.2f} to {high:.2f})"
            lines["turns"] = f"{self.game.turn_name.title()}s in a game: mean {mean}"
        return {name: printable(line) for name, line in lines.items()}

    def _around(self) -> tuple[str, str]:
        size, *others = self.captions.values()
        lengths = f"{self.mean_decisions:.1f} decisions a game; {self.truncated_rate:.2%} truncated"
        return f"{self.game!r}: {size}", "\n".join([*others[1:], lengths, *others[:1]])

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
        above, below = self._around()
        return f"{above}\n{self.table()}\n{below}" + f"\n{self.move_table()}" * bool(self.moves)

    def _repr_html_(self) -> str:
        return self.table().html(*self._around()) + self.move_table().html("") * bool(self.moves)


def _split(estimates: list[Estimate]) -> tuple[tuple[float, ...], tuple[Interval, ...]]:
    return tuple(mean for mean, _, _ in estimates), tuple((low, high) for _, low, high in estimates)


def _returns_of_choosers(move: Move) -> list[str]:
    if move.mean_return is None or move.mean_return_ci is None:
        return ["", ""]
    return return_cells(move.mean_return, move.mean_return_ci)
