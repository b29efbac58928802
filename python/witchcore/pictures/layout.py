"""Where the panels of a picture go: around a table, or in one column for a phone."""

from collections.abc import Iterable, Sequence
from typing import Any

from witchcore.core.game import Game
from witchcore.rules.drawing.panel import WIDTH
from witchcore.rules.drawing.shapes import FELT, FONTS, WOOD, box, escaped

#: The panels, by their numbers. Seat `n` is `FIRST_SEAT + n`.
TITLE, STATUS, LEFT, RIGHT, FIRST_SEAT = range(5)
HEADER_HEIGHT = 44
_GAP = 10

#: An SVG document in pieces: markup, and the number of a panel wherever one goes.
Layout = list[str | int]


def around_table(game: Game[Any]) -> Layout:
    """Seat everyone clockwise around the middle, from seat 0 at the bottom left."""
    seats = range(FIRST_SEAT, FIRST_SEAT + game.players)
    far = (game.players + 1) // 2
    near = [seats[0], *reversed(seats[1 + far :])]
    return _stacked(game, [[TITLE, STATUS], seats[1 : 1 + far], [LEFT, RIGHT], near], rim=12)


def in_column(game: Game[Any], first: int = 0) -> Layout:
    """Put the middle at the top, then each seat in turn from `first`. The page supplies the title."""
    seats = [FIRST_SEAT + (first + offset) % game.players for offset in range(game.players)]
    return _stacked(game, [[panel] for panel in (STATUS, LEFT, RIGHT, *seats)], rim=0)


def filled(layout: Layout, panels: Sequence[Iterable[str]]) -> str:
    """Give the document, with each panel's markup in its place."""
    return "".join(piece if isinstance(piece, str) else "".join(panels[piece]) for piece in layout)


def _stacked(game: Game[Any], rows: Sequence[Sequence[int]], rim: int) -> Layout:
    picture = game._parts().picture
    heights = [HEADER_HEIGHT] * 2 + [picture.middle_height] * 2 + [picture.seat_height] * game.players
    edge = rim + _GAP if rim else 4
    width = max(map(len, rows)) * (WIDTH + _GAP) - _GAP + 2 * edge
    pieces: Layout = []
    y = edge
    for row in rows:
        step = width - 2 * edge - WIDTH if row[0] == TITLE else WIDTH + _GAP
        left = (width - WIDTH - step * (len(row) - 1)) // 2
        for place, panel in enumerate(row):
            pieces += [f'<g transform="translate({left + place * step} {y})">', panel, "</g>"]
        y += heights[row[0]] + _GAP
    # Video encoders want even sides.
    height = y - _GAP + edge + y % 2
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONTS}" stroke-linejoin="round" '
        f'stroke-linecap="round" role="img" aria-label="The table of {escaped(game.title)}">'
    )
    wood = box(0, 0, width, height, WOOD, rx=14)
    felt = box(rim, rim, width - 2 * rim, height - 2 * rim, FELT, rx=14)
    return [opening + wood + felt, *pieces, "</svg>"]
