"""A part of the table that is drawn by itself: one seat, or half of the middle."""

from collections.abc import Collection, Iterator

from witchcore.rules.drawing import icons
from witchcore.rules.drawing.shapes import (
    AMBER,
    CHALK,
    FAINT,
    GOLD,
    INK,
    MAT,
    PAPER,
    PLUM,
    box,
    disc,
    element,
    remembered,
    text,
    width_of,
)

#: All panels are this wide, which a phone shows at about its natural size.
WIDTH = 360
MARGIN = 10
ROOM = WIDTH - 2 * MARGIN


def spread(
    count: int, left: float, room: float, widest: float, gap: float = 3
) -> Iterator[tuple[float, float]]:
    """Give the left edge and the width of each of `count` cards in a row, narrowed to fit in `room`."""
    for place in range(count):
        width = min(widest, (room + gap) / count - gap)
        yield left + place * (width + gap), width


class Panel:
    """Collects markup. A card that stands for one of the `legal` moves is outlined, to be clicked."""

    def __init__(self, legal: Collection[str] = ()) -> None:
        self._legal = legal
        self._parts: list[str] = []
        self._counts: list[str] = []

    @property
    def parts(self) -> list[str]:
        """The markup. Counts come last, since they overhang their cards."""
        return self._parts + self._counts

    def add(self, *parts: str) -> None:
        """Draw `parts` over what is there."""
        self._parts += parts

    def heading(self, words: str, aside: str = "") -> None:
        """Write the panel's first line."""
        self.add(text(MARGIN, 20, words, 14, bold=True))
        room = ROOM - MARGIN - width_of(words, 14, bold=True)
        self.add(text(WIDTH - MARGIN, 20, aside, 12, FAINT, anchor="end", room=room))

    def card(self, x: float, y: float, width: float, height: float, icon: str, *name: str) -> None:
        """Draw a card face up, with a line for each part of its `name`."""
        self.add(box(x, y, width, height, PAPER, stroke=INK) + _face(x, y, width, height, icon, name, INK))

    def gap(self, x: float, y: float, width: float, height: float, icon: str = "", *name: str) -> None:
        """Draw the outline of a card that is not there, or no longer in play."""
        outline = box(x, y, width, height, "none", stroke=FAINT, stroke_dasharray="3 3", opacity=0.6)
        self.add(outline + _face(x, y, width, height, icon, name, FAINT, opacity=0.4))

    def back(self, x: float, y: float, width: float, height: float, icon: str = icons.MOON) -> None:
        """Draw a card face down."""
        self.add(
            box(x, y, width, height, PLUM, stroke=INK)
            + box(x + 3, y + 3, width - 6, height - 6, "none", stroke="#9379cf", rx=4)
            + (icon and icons.placed(icon, x + width / 2, y + height / 2, min(width, height) / 2))
        )

    def deck(self, x: float, y: float, width: float, height: float, size: int) -> None:
        """Draw a pile of `size` cards face down, with their number."""
        if size:
            self.add(
                *(box(x + lift, y + lift, width, height, PLUM, stroke=INK) for lift in (4, 2) if size > lift)
            )
            self.back(x, y, width, height)
        else:
            self.gap(x, y, width, height)
        self.count(x + width, y, size)

    def count(self, right: float, top: float, number: int) -> None:
        """Put a number on the corner of a card."""
        x, y = right - 7, top + 7
        figure = text(x, y + 4, str(number), 11, anchor="middle", bold=True, room=17)
        self._counts.append(element("g", disc(x, y, 9.5, INK, stroke=CHALK) + figure, pointer_events="none"))

    def stamp(self, x: float, y: float, word: str) -> None:
        """Write a word across a card, with its centre at `x` and `y`."""
        self.add(box(x - 23, y - 7, 46, 14, MAT) + text(x, y + 3.5, word, 10.5, anchor="middle", room=42))

    def chip(self, x: float, y: float, icon: str, radius: float = 12, *, faded: bool = False) -> None:
        """Draw an icon on a round counter, with its centre at `x` and `y`."""
        chip = disc(x, y, radius, PAPER) + icons.placed(icon, x, y, radius * 1.55)
        self.add(element("g", chip, opacity=0.3) if faded else chip)

    def offer(self, x: float, y: float, width: float, height: float, *moves: str) -> None:
        """Outline this place if one of `moves` is legal."""
        for move in moves:
            if move in self._legal:
                place = (x + 0.5, y + 0.5, width - 1, height - 1)
                self.add(box(*place, GOLD, fill_opacity=0, stroke=AMBER, stroke_width=2.5, data_move=move))
                return


@remembered
def _face(
    x: float,
    y: float,
    width: float,
    height: float,
    icon: str,
    name: tuple[str, ...],
    color: str,
    opacity: float | None = None,
) -> str:
    middle, above = x + width / 2, height - 11 * len(name) - 3
    size = min(above - 6, width - 12)
    return (icon and icons.placed(icon, middle, y + above / 2 + 1, size, opacity=opacity)) + "".join(
        text(middle, y + above + 9 + 11 * row, words, 10.5, color, anchor="middle", room=width - 3)
        for row, words in enumerate(name)
    )
