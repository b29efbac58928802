"""What a game must draw. The frame around it, and where each panel goes, are the same for all games."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from witchcore._base.text import in_words
from witchcore.core.table import Table
from witchcore.rules.drawing.panel import MARGIN, ROOM, Panel
from witchcore.rules.drawing.shapes import text

T = TypeVar("T", bound=Table)

_LETTERS_IN_A_LINE = 50


class Picture(Generic[T]):
    """One table, ready to be drawn. It is given no state, so it cannot show what the table hides.

    This plain one writes the table's lines. A game's subclass draws cards instead.
    """

    #: The heights of the panels, which never change during a game.
    middle_height: ClassVar[int] = 120
    seat_height: ClassVar[int] = 100
    #: Up to three icons that stand for the game in a menu.
    cover: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        table: T,
        cards: Mapping[str, Any],
        teams: Sequence[int],
        viewer: int | None,
        winners: Sequence[int] = (),
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.table, self.cards, self.teams, self.winners = table, cards, teams, winners
        self.options = options or {}
        #: Whose view it is, or `None` if all is shown.
        self.viewer = viewer

    def draw_middle(self, left: Panel, right: Panel) -> None:
        """Draw what belongs to no seat."""
        lines = [f"{label}: {words}" for label, words in self._lines() if not label.startswith("seat ")]
        half = (len(lines) + 1) // 2
        _write(left, 22, self.middle_height, lines[:half])
        _write(right, 22, self.middle_height, lines[half:])

    def draw_seat(self, panel: Panel, seat: int) -> None:
        """Draw what a seat has, from 30 down. Its name is already above that."""
        lines = [words for label, words in self._lines() if label == f"seat {seat}"]
        _write(panel, 44, self.seat_height, lines)

    def title_of(self, seat: int) -> str:
        """Give a word or two to go beside a seat's name, such as its team."""
        return ""

    def progress(self) -> str:
        """Say how far the game has come."""
        return ""

    def _lines(self) -> Iterable[tuple[str, str]]:
        if type(self.table).lines is Table.lines:
            # The table says nothing of seats, so a field with an item for each is taken to be theirs.
            for name, value in self.table.to_dict().items():
                label = name.replace("_", " ")
                if isinstance(value, list) and len(value) == len(self.teams):
                    yield from ((f"seat {n}", f"{label}: {in_words(each)}") for n, each in enumerate(value))
                else:
                    yield label, in_words(value)
            return
        last = ""
        for label, words in self.table.lines():
            last = label or last
            yield last, words


def _write(panel: Panel, top: float, bottom: float, lines: Sequence[str]) -> None:
    """Write from `top` down, more closely if the lines would pass `bottom`."""
    lines = [part for line in lines for part in textwrap.wrap(line, _LETTERS_IN_A_LINE)]
    step = min(18, (bottom - top - 8) / max(1, len(lines) - 1))
    size = min(12, 0.9 * step)
    panel.add(*(text(MARGIN, top + step * row, words, size, room=ROOM) for row, words in enumerate(lines)))
