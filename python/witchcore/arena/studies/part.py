"""One part of a study: a finding, and the figures behind it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from witchcore._base.exports import pickled_from
from witchcore._base.grid import Grid
from witchcore._base.text import printable
from witchcore.arena.intervals import Estimate

#: For each bot, an estimate for each row.
Figures = Mapping[str, Mapping[str, Estimate]]


@pickled_from("witchcore._stored")
@dataclass(frozen=True, repr=False)
class Part(Mapping[str, Estimate]):
    """A finding. As a mapping, it gives the `(mean, low, high)` of each row for the bot that it speaks of."""

    title: str
    finding: str
    #: What the figures are, and how many games they come from.
    method: str
    by_bot: Figures
    #: The key in `by_bot` that the mapping gives.
    bot: str
    #: The format of a figure, as `format` takes it.
    form: str
    #: The figures of the picture and their format, if not those above.
    pictured: tuple[Figures, str] | None = None

    def __getitem__(self, row: str) -> Estimate:
        return self.by_bot[self.bot][row]

    def __iter__(self) -> Iterator[str]:
        return iter(self.by_bot[self.bot])

    def __len__(self) -> int:
        return len(self.by_bot[self.bot])

    def table(self) -> Grid:
        """Give the header and the rows that `print` shows."""
        rows = dict.fromkeys([*self, *(row for figures in self.by_bot.values() for row in figures)])
        cells = [
            [row, *(spelled(each[row], self.form) if row in each else "" for each in self.by_bot.values())]
            for row in rows
        ]
        return Grid(["", *self.by_bot], cells)

    def to_dict(self) -> dict[str, Any]:
        """Give the part as plain values, ready for JSON."""
        by_bot = {
            bot: {row: each._asdict() for row, each in rows.items()} for bot, rows in self.by_bot.items()
        }
        return {"finding": self.finding, "method": self.method, "bot": self.bot, "by_bot": by_bot}

    def __repr__(self) -> str:
        table = self.table()
        return "\n".join([self.title, printable(self.finding), *([str(table)] if table.rows else [])])


def spelled(estimate: Estimate, form: str) -> str:
    """Give a figure with its interval."""
    return "{} ({} to {})".format(*(format(value, form) for value in estimate))
