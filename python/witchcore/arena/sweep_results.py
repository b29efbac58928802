"""What a sweep found."""

from __future__ import annotations

import csv
import functools
import io
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from witchcore._base import hooks
from witchcore._base.exports import pickled_from
from witchcore._base.files import Source
from witchcore._base.frozen import plain
from witchcore._base.grid import Grid, sheet_cell
from witchcore._base.text import printable
from witchcore.arena import intervals
from witchcore.arena.intervals import Estimate
from witchcore.arena.report import Report
from witchcore.records.files import writing
from witchcore.records.outputs import check_output

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@pickled_from("witchcore")
@dataclass(frozen=True, repr=False)
class Sweep:
    """The results of `sweep`: a sequence of reports, one for each of `combinations`."""

    #: The value of each key of the grid.
    combinations: tuple[Mapping[str, Any], ...]
    reports: tuple[Report, ...]

    def __len__(self) -> int:
        return len(self.reports)

    def __iter__(self) -> Iterator[Report]:
        return iter(self.reports)

    def __getitem__(self, index: int) -> Report:
        return self.reports[index]

    def rows(self) -> list[dict[str, Any]]:
        """Give a flat dict for each combination. A figure's 95% interval is in `NAME_low` and `NAME_high`.

        All have the same keys, with `None` for a seat or an ending that a combination lacks.
        """
        found = self._figures()
        names = list(dict.fromkeys(name for each in sorted(found, key=len, reverse=True) for name in each))
        rows = []
        for combination, report, estimates in zip(self.combinations, self.reports, found, strict=True):
            row = {key: _flat(value) for key, value in combination.items()}
            played = {
                "bots": ", ".join(dict.fromkeys(report.bots)),
                "games": report.games,
                "seed": report.seed,
            }
            # An option of a user's game may have one of these names.
            row |= {name + "_" * (name in row): value for name, value in played.items()}
            for name in names:
                ends = zip(("", "_low", "_high"), estimates.get(name, (None,) * 3), strict=True)
                row |= {name + end: value for end, value in ends}
            rows.append(row)
        return rows

    def to_dict(self) -> dict[str, Any]:
        """Give the game's name and the rows, ready for JSON."""
        return {"game": self[0].game.name, "options": dict(self[0].game.options), "rows": self.rows()}

    def to_csv(self, path: Source | None = None) -> str:
        """Give the rows as a sheet, and save that if given a path."""
        rows, sheet = self.rows(), io.StringIO()
        lines = [list(rows[0]), *(list(row.values()) for row in rows)]
        csv.writer(sheet, lineterminator="\n").writerows(map(sheet_cell, line) for line in lines)
        if path is not None:
            check_output(path, "the sheet of a sweep")
            with writing(path) as write:
                write(sheet.getvalue().encode())
        return sheet.getvalue()

    def plot(self, path: str | os.PathLike[str] | None = None, *, figure: str | None = None) -> Figure:
        """Draw the length and the wins, or one `figure` of the rows, and save that if given a path."""
        return hooks.plot_sweep(self, path, figure)

    def table(self) -> Grid:
        """Give the header and the rows that `print` shows."""
        rows = []
        for combination, report, estimates in zip(self.combinations, self, self._figures(), strict=True):
            cells = [_cell(name, estimates[name]) for name in self._headlines(report).values()]
            rows.append([*(str(_flat(value)) for value in combination.values()), *cells])
        return Grid([*self.combinations[0], *self._headlines(self[0])], rows)

    @property
    def caption(self) -> str:
        """Who played how many games."""
        seeds = " and up" * (self[0].seed != self[-1].seed)
        return printable(f"each row has {self[0].captions['size']}{seeds}; ± spans the 95% interval")

    @functools.cached_property
    def _has_teams(self) -> bool:
        return any(len(each.team_win_rate) < each.game.players for each in self)

    def _figures(self) -> list[dict[str, Estimate]]:
        """Give each report's figures under the names that they have in a row."""
        return [_figures(report, self._has_teams) for report in self]

    def _headlines(self, report: Report) -> dict[str, str]:
        """Give the title of each figure that is printed, and its name in the row of `report`."""
        game = report.game
        length = (
            {f"{game.turn_name}s": "mean_turns"} if self[0].mean_turns else {"decisions": "mean_decisions"}
        )
        if game.payoff_range:
            side, kind, last = "seat", "mean_return", game.players - 1
        elif self._has_teams:
            side, kind, last = "team", "win_rate", len(report.team_win_rate) - 1
        else:
            side, kind, last = "seat", "win_rate", game.players - 1
        sides = {f"first {side}": f"{side}_0_{kind}", f"last {side}": f"{side}_{last}_{kind}"}
        return length | {"no winner": "no_winner_rate"} | sides

    def __repr__(self) -> str:
        return f"{printable(self[0].game.title)}: {self.caption}\n{self.table()}"

    def _repr_html_(self) -> str:
        return self.table().html(f"{self[0].game.title}: {self.caption}")


def _figures(report: Report, has_teams: bool) -> dict[str, Estimate]:
    def share(rate: float) -> Estimate:
        return intervals.rate(round(rate * report.games), report.games)

    wholes = ("mean_turns", "mean_decisions", "no_winner_rate")
    found = {name: Estimate(getattr(report, name), *getattr(report, f"{name}_ci")) for name in wholes}
    found["truncated_rate"] = share(report.truncated_rate)
    by_side = {"seat_{}_win_rate": "win_rate", "seat_{}_mean_return": "mean_return"}
    if has_teams:
        by_side["team_{}_win_rate"] = "team_win_rate"
    for name, field in by_side.items():
        pairs = enumerate(zip(getattr(report, field), getattr(report, f"{field}_ci"), strict=True))
        found |= {name.format(side): Estimate(mean, *interval) for side, (mean, interval) in pairs}
    return found | {f"ending_{name}_rate": share(rate) for name, rate in report.ending_rates.items()}


def _flat(value: object) -> object:
    return json.dumps(plain(value), default=str) if isinstance(value, Mapping | list | tuple) else value


def _cell(name: str, estimate: Estimate) -> str:
    mean, low, high = estimate
    margin = max(mean - low, high - mean)
    return f"{mean:.1%} ± {100 * margin:.1f}" if name.endswith("_rate") else f"{mean:.2f} ± {margin:.2f}"
