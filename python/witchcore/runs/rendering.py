"""Results as rows of text, spelled once for `repr`, the command and notebooks."""

import html
from collections.abc import Sequence
from typing import Any, NamedTuple

from witchcore._text import columns, printable
from witchcore.game import Game
from witchcore.runs.intervals import Interval


class Grid(NamedTuple):
    """Rows that each have a name and some figures. The command shows one with `screen.table(*grid)`."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        return columns([[printable(cell) for cell in row] for row in (self.header, *self.rows)])

    def html(self, above: str, below: str = "") -> str:
        """Give the rows as a table for a notebook, between lines of plain text."""
        head = _tagged("tr", [_cell("th", title) for title in self.header])
        body = [
            _tagged("tr", [_cell("th", name), *(_cell("td", cell) for cell in cells)])
            for name, *cells in self.rows
        ]
        table = _tagged("table", [_tagged("thead", [head]), _tagged("tbody", body)])
        return _tagged("div", [_cell("p", above), table, *(_cell("p", line) for line in below.splitlines())])


def _cell(tag: str, text: str) -> str:
    return _tagged(tag, [html.escape(printable(text))])


def _tagged(tag: str, markup: Sequence[str]) -> str:
    return f"<{tag}>{''.join(markup)}</{tag}>"


def rate_cells(rate: float, interval: Interval) -> list[str]:
    """Spell a share of games and its interval, in percent."""
    return [f"{rate:.2%}", f"{interval[0]:.2%} to {interval[1]:.2%}"]


def return_cells(mean: float, interval: Interval) -> list[str]:
    """Spell a mean return and its interval, with their signs."""
    return [f"{mean:+.4f}", f"{interval[0]:+.4f} to {interval[1]:+.4f}"]


def setting(game: Game[Any]) -> str:
    """Say what results on `game` hold for: its seats, its changed options, and any unofficial cards."""
    parts = [f"{game.players} players"]
    for option in game._spec.options:
        if option.name != "players" and (value := game.options[option.name]) != option.default:
            parts.append(option.name if value is True else f"{option.name} {value}")
    labels = game.cards["sources"].values()
    return ", ".join(parts + [f"{label} cards" for label in ("custom", "stand-in") if label in labels])
