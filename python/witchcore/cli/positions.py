"""Positions in words, for `play` and `replay`."""

import re
from collections.abc import Iterator
from typing import Any

from witchcore import State, View
from witchcore.tools import Guide


def table_lines(
    guide: Guide, position: State[Any] | View[Any], you: int | None = None
) -> Iterator[tuple[str, str]]:
    """Give the lines of the table, with teams named and the seat `you` marked."""
    for label, text in position.table.lines():
        if match := re.fullmatch(r"seat (\d+)", label):
            label = guide.seat_name(int(match[1]), "you" * (int(match[1]) == you))
        yield label, text
