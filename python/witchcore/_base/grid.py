"""A table of figures, spelled once for `repr`, the command and notebooks."""

from collections.abc import Sequence
from typing import NamedTuple

from witchcore._base.text import as_html, columns, printable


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
        parts = [_cell("p", above), table, *(_cell("p", line) for line in below.splitlines())]
        # A notebook would otherwise read what stands between two dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _cell(tag: str, text: str) -> str:
    return _tagged(tag, [as_html(text)])


def _tagged(tag: str, markup: Sequence[str]) -> str:
    return f"<{tag}>{''.join(markup)}</{tag}>"


def sheet_cell(value: object) -> object:
    """Give a value for a CSV file. A spreadsheet would run text that begins like a formula."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)
