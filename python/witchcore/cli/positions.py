"""Positions in words, for `play` and `replay`."""

import re
from collections.abc import Iterator
from typing import Any

from witchcore._core import State, View
from witchcore._kit.guide import Guide


def seat_name(guide: Guide, seat: int, *remarks: str) -> str:
    """Name a seat, with any remarks and its team in brackets."""
    inside = ", ".join(filter(None, [*remarks, guide.team(seat)]))
    return f"seat {seat} ({inside})" if inside else f"seat {seat}"


def table_lines(
    guide: Guide, position: State[Any] | View[Any], you: int | None = None
) -> Iterator[tuple[str, str]]:
    """Give the lines of the table, with teams named and the seat `you` marked."""
    for label, text in position.table.lines():
        if match := re.fullmatch(r"seat (\d+)", label):
            label = seat_name(guide, int(match[1]), "you" * (int(match[1]) == you))
        yield label, text


def result(guide: Guide, position: State[Any] | View[Any], you: int | None = None) -> str:
    """Say how a finished game ended."""
    winners = " and ".join(seat_name(guide, seat, "you" * (seat == you)) for seat in position.winners())
    ending = "The game stopped at its length cap" if position.is_truncated else "The game is over"
    return f"{ending}: {winners or 'nobody'} won."
