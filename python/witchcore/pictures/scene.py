"""A position as panels of SVG: the game's own drawing, with a title, the seats and whose move it is."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from witchcore._base.checks import shown
from witchcore._base.text import joined
from witchcore._core import State, View
from witchcore.core.game import Game
from witchcore.core.table import Table
from witchcore.pictures import layout
from witchcore.rules.drawing.panel import MARGIN, ROOM, WIDTH, Panel
from witchcore.rules.drawing.picture import Picture
from witchcore.rules.drawing.shapes import CHALK, FAINT, GOLD, INK, MAT, box, element, text, width_of

Position = State[Any] | View[Any]

_LONGEST_NAME = 18


def svg(position: Position) -> str:
    """Draw a state, with every card shown, or a view, with only what its seat knows, as an SVG document."""
    if not isinstance(position, State | View):
        raise TypeError(f"a picture is of a State or a View, not {shown(position)}")
    return layout.filled(layout.around_table(position.game), panels(position))


def panels(
    position: Position,
    names: Sequence[str] = (),
    *,
    movers: Sequence[int] | None = None,
    public: Table | None = None,
) -> list[list[str]]:
    """Draw each panel, in the order of their numbers in a layout. `names` says who sits in each seat.

    `movers` are the seats to move, if several may. A `public` table is drawn in the place of the view's.
    """
    game, table = position.game, public or position.table
    movers = [position.current_player] if movers is None else movers
    viewer = position.seat if isinstance(position, View) and public is None else None
    legal = position.legal_names() if viewer in movers else []
    whose = "As all see it" if public else "Nothing hidden" if viewer is None else f"As seat {viewer} sees it"
    picture = game._parts().picture(table, _cards(game), game.teams, viewer, position.winners(), game.options)
    left, right = Panel(legal), Panel(legal)
    for half in (left, right):
        half.add(box(0, 0, WIDTH, picture.middle_height, CHALK, rx=10, opacity=0.07))
    picture.draw_middle(left, right)
    drawn = [_title(game, whose), _status(position, picture, movers, names), left.parts, right.parts]
    for seat in range(game.players):
        panel = Panel(legal)
        name = names[seat] if names else "you" * (seat == viewer)
        panel.add(*_mat(position, picture, seat, name, movers))
        picture.draw_seat(panel, seat)
        drawn.append(panel.parts)
    return drawn


def cover(game: Game[Any]) -> str:
    """Draw a few of a game's cards in a fan, for a page that offers the game."""
    fan = []
    for place, icon in enumerate(game._parts().picture.cover):
        card = Panel()
        card.card(32, 6, 40, 56, icon)
        fan.append(element("g", "".join(card.parts), transform=f"rotate({21 * (place - 1)} 52 112)"))
    return element("svg", "".join(fan), width=104, height=76, stroke_linejoin="round", aria_hidden="true")


@functools.lru_cache(maxsize=8)
def _cards(game: Game[Any]) -> Mapping[str, Any]:
    """Give the cards, which `game.cards` would copy again for every picture of a replay."""
    return game.cards


def _title(game: Game[Any], whose: str) -> list[str]:
    sources = _cards(game)["sources"].values()
    notes = {"stand-in": "stand-in cards, not the boxed game's", "custom": "custom cards"}
    words = " · ".join([whose, *(note for label, note in notes.items() if label in sources)])
    return [
        text(MARGIN, 19, game.title, 19, bold=True, room=ROOM),
        text(MARGIN, 38, words, 12, FAINT, room=ROOM),
    ]


def _status(
    position: Position, picture: Picture[Any], movers: Sequence[int], names: Sequence[str]
) -> list[str]:
    def who(seats: Sequence[int], word: str) -> str:
        if names and all(
            0 < len(names[seat]) <= _LONGEST_NAME and names.count(names[seat]) == 1 for seat in seats
        ):
            return joined(names[seat] for seat in sorted(seats))
        return f"{word}{'s' * (len(seats) > 1)} {joined(map(str, sorted(seats)))}"

    winners = position.winners()
    if not position.is_terminal:
        words = f"{who(movers, 'Seat') if movers[0] >= 0 else 'Chance'} to move"
    elif winners:
        words = f"Won by {who(winners, 'seat')}"
    else:
        words = "Over, with no winner"
    below = ", ".join(filter(None, [picture.progress(), "stopped at the length cap" * position.is_truncated]))
    return [
        text(WIDTH - MARGIN, 19, words, 16, GOLD, anchor="end", bold=True, room=ROOM),
        text(WIDTH - MARGIN, 38, below, 12, FAINT, anchor="end"),
    ]


def _mat(position: Position, picture: Picture[Any], seat: int, name: str, movers: Sequence[int]) -> list[str]:
    """Draw the place of a seat, with its name and any badge."""
    badge = "to move" if seat in movers else "winner" * (seat in position.winners())
    if len(name) > _LONGEST_NAME:
        name = f"…{name[1 - _LONGEST_NAME :]}"
    heading, title = f"Seat {seat}" + f" ({name})" * bool(name), picture.title_of(seat)
    right = WIDTH - MARGIN - (72 if badge else 0)
    parts = [
        box(0, 0, WIDTH, picture.seat_height, MAT, rx=10, stroke=GOLD if badge else None, stroke_width=2),
        text(MARGIN, 20, heading, 14, bold=True, room=right - 2 * MARGIN - width_of(title, 13, bold=True)),
        text(right, 20, title, 13, GOLD, anchor="end", bold=True),
    ]
    if badge:
        parts += [
            box(right + 8, 6, 64, 19, GOLD, rx=9.5),
            text(right + 40, 19.5, badge, 12, INK, anchor="middle", bold=True),
        ]
    return parts
