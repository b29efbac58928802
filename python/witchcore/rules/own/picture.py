"""A compiled game as a picture: each pile as cards, and each other value as a line of text."""

import contextlib
import math
import random
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from witchcore._base.errors import RulesError
from witchcore.core.game import Game
from witchcore.rules.drawing import icons
from witchcore.rules.drawing.panel import MARGIN, ROOM, Panel
from witchcore.rules.drawing.picture import Picture
from witchcore.rules.drawing.shapes import CHALK, FAINT, INK, PAPER, box, text, width_of
from witchcore.rules.own.table import Item, OwnTable

_CARD_HEIGHT, _GAP, _LABEL, _LINE, _LETTERS = 54, 3, 18, 17, 52
_SMALLEST_CARD, _MOST_ROWS, _MOST_BACKS = 23, 3, 13
#: Heights are fixed for a game, so they are measured on a few seeded games, and never on the one shown.
_GAMES_MEASURED, _STEPS_MEASURED = 6, 400

_RED = "#c0262d"
_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_COLORS = {
    **dict.fromkeys(["red", "heart", "hearts", "diamond", "diamonds", "♥", "♦"], _RED),
    **{"blue": "#1f5fbf", "green": "#1c7a34", "yellow": "#a37400", "orange": "#c75b00", "purple": "#7a35b0"},
}


class _Place(NamedTuple):
    """Where an item goes in its panel."""

    item: Item
    x: float
    y: float
    width: float
    height: float


class OwnPicture(Picture[OwnTable]):
    """`picture_of` fills in the class's attributes for one game."""

    halves: ClassVar[Sequence[Sequence[_Place]]]
    seats: ClassVar[Sequence[Sequence[_Place]]]
    card_width: ClassVar[float]
    #: For each card, the lines on its face and the moves that name it.
    faces: ClassVar[Mapping[Any, Sequence[str]]]
    moves: ClassVar[Mapping[Any, Sequence[str]]]

    def draw_middle(self, left: Panel, right: Panel) -> None:
        """Draw what belongs to no seat."""
        own = self.seats[self.viewer] if self.viewer is not None else ()
        held = {card for place in own if place.item.pile for card in place.item.of(self.table)}
        for panel, places in zip((left, right), self.halves, strict=True):
            self._draw(panel, places, self.faces.keys() - held)

    def draw_seat(self, panel: Panel, seat: int) -> None:
        """Draw a seat's piles and values."""
        self._draw(panel, self.seats[seat], {*self.faces} if seat == self.viewer else set())

    def _draw(self, panel: Panel, places: Iterable[_Place], offered: set[Any]) -> None:
        for place in places:
            item, x, y, width, height = place
            if item.pile:
                cards = item.of(self.table)
                panel.add(text(x, y + 12, f"{item.label} ({len(cards)})", 11, FAINT, room=width))
                self._draw_pile(panel, place._replace(y=y + _LABEL, height=height - _LABEL), offered)
                offered = offered - {*cards}
            else:
                rows = int(height // _LINE)
                words = f"{item.label}: {item.words(self.table)}"
                lines = textwrap.wrap(
                    words, max(_LETTERS, math.ceil(1.2 * len(words) / rows)), max_lines=rows
                )
                panel.add(
                    *(
                        text(x, y + 13 + _LINE * n, line, 12, CHALK, room=width)
                        for n, line in enumerate(lines)
                    )
                )

    def _draw_pile(self, panel: Panel, place: _Place, offered: set[Any]) -> None:
        cards = place.item.of(self.table)
        counts = Counter(cards)
        # Every card lies by itself where there is room, and otherwise equal cards lie on each other.
        fits = (
            len(cards) * (self.card_width * 0.6 + _GAP) <= place.width + _GAP and counts[None] <= _MOST_BACKS
        )
        stacks = [(card, 1) for card in cards] if fits else [*counts.items()]
        if not stacks:
            panel.gap(place.x, place.y, min(self.card_width, place.width), _CARD_HEIGHT)
        for (card, count), (x, y, width, height) in zip(
            stacks, self._cells(place, len(stacks)), strict=False
        ):
            if card is None:
                panel.back(x, y, width, height, icons.MOON if min(width, height) > 20 else "")
            else:
                panel.add(_face(self.faces.get(card) or [str(card)], x, y, width, height))
            if count > 1:
                panel.count(x + width, y, count)
            if card in offered:
                panel.offer(x, y, width, height, *self.moves[card])

    def _cells(self, place: _Place, count: int) -> Iterator[tuple[float, float, float, float]]:
        """Lay out cards in as many rows as leave them largest."""

        def size(rows: int) -> tuple[float, float]:
            width = (place.width + _GAP) / max(1, math.ceil(count / rows)) - _GAP
            return min(self.card_width, width), min(_CARD_HEIGHT, (place.height + _GAP) / rows - _GAP)

        rows = max(
            range(1, 9),
            key=lambda rows: min(size(rows)[0] / self.card_width, size(rows)[1] / _CARD_HEIGHT * 1.3),
        )
        (width, height), across = size(rows), max(1, math.ceil(count / rows))
        for number in range(count):
            row, column = divmod(number, across)
            yield place.x + column * (width + _GAP), place.y + row * (height + _GAP), width, height


def _face(lines: Sequence[str], x: float, y: float, width: float, height: float) -> str:
    color = next(
        (_COLORS[word] for word in re.split(r"[\s_]+", " ".join(lines).lower()) if word in _COLORS), INK
    )
    size = min(17 if max(map(len, lines)) <= 3 else 11.5, (height - 4) / len(lines) / 1.1)
    top = y + height / 2 - size * 1.1 * (len(lines) - 1) / 2 + size * 0.35
    return box(x, y, width, height, PAPER, stroke=INK, rx=4) + "".join(
        text(
            x + width / 2,
            top + size * 1.1 * row,
            line,
            size,
            color,
            anchor="middle",
            bold=size > 12,
            room=width - 4,
        )
        for row, line in enumerate(lines)
    )


def picture_of(game: Game[Any]) -> type[OwnPicture]:
    """Give the class that draws a game."""
    cards = [next(iter(card.values())) for card in game._contents["program"]["cards"]]  # type: ignore[attr-defined]
    faces = _faces(cards)
    widest = max((width_of(line, 11.5) for lines in faces.values() for line in lines), default=0)
    card_width = min(66, max(38, widest + 8))
    items, needs = game._table_type._items, _needs(game)
    # All seats have one layout, with room for the most that any of them needs.
    most: Counter[str] = Counter()
    for item, need in zip(items, needs, strict=True):
        most[item.label] = max(most[item.label], need)

    def laid_out(some: Iterable[Item], top: float) -> list[_Place]:
        return [*_flow(sorted(some, key=lambda item: not item.pile), most, card_width, top)]

    middle = [item for item in items if item.seat is None]
    middle.sort(key=lambda item: not item.pile)
    halves = min(
        ([laid_out(middle[:cut], 6), laid_out(middle[cut:], 6)] for cut in reversed(range(len(middle) + 1))),
        key=lambda halves: (_bottom(halves), abs(len(halves[0]) - len(halves[1]))),
    )
    seats = [laid_out([item for item in items if item.seat == seat], 28) for seat in range(game.players)]
    attributes = {
        "halves": halves,
        "seats": seats,
        "card_width": card_width,
        "faces": faces,
        "moves": _moves(game.actions, cards),
        "middle_height": _bottom(halves),
        "seat_height": _bottom(seats),
        "cover": (icons.MOON, icons.star(), icons.WAND),
    }
    return type("Picture", (OwnPicture,), attributes)


def _faces(cards: Sequence[Any]) -> dict[Any, list[str]]:
    """Give the lines of each card. A pack that is named as `QS` or `queen of spades` gets its usual signs."""
    rank = "(?P<rank>10|[2-9TJQKA]|jack|queen|king|ace)"
    suit = "(?P<suit>[CDHS♣♦♥♠]|clubs|diamonds|hearts|spades)"

    def face(card: Any, parts: re.Match[str] | None) -> list[str]:
        if parts is None:
            return textwrap.wrap(str(card).replace("_", " "), 8, break_long_words=False) or [""]
        sign = parts["suit"][0].upper()
        return ["10" if parts["rank"] == "10" else parts["rank"][0].upper(), _SUITS.get(sign, sign)]

    for pattern in (f"{rank}( of |[ _])?{suit}", f"{suit}[ _]?{rank}"):
        found = {card: re.fullmatch(pattern, str(card), re.IGNORECASE) for card in cards}
        if 2 * sum(map(bool, found.values())) > len(cards):
            return {card: face(card, parts) for card, parts in found.items()}
    return {card: face(card, None) for card in cards}


def _moves(actions: Sequence[str], cards: Sequence[Any]) -> dict[Any, list[str]]:
    """Give the moves that name each card. `bid 3` is none, if there is a `bid` that names no card."""
    moves = {card: [name for name in actions if f" {name}".endswith(f" {card}")] for card in cards}
    of_cards = {name for names in moves.values() for name in names}
    others = {name.split()[0] for name in actions if name not in of_cards and " " in name}
    return {card: [name for name in names if name.split()[0] not in others] for card, names in moves.items()}


def _needs(game: Game[Any]) -> list[int]:
    """Give the most cards, or letters, that each item has in a few games."""
    items: Sequence[Item] = game._table_type._items
    needs, bot = [1] * len(items), random.Random(0)
    for seed in range(_GAMES_MEASURED):
        with contextlib.suppress(RulesError):
            state = game.new_state(seed)
            for _ in range(_STEPS_MEASURED):
                table = state.table
                sizes = [_room(item.of(table)) if item.pile else len(item.words(table)) for item in items]
                needs = [*map(max, needs, sizes)]
                if state.is_terminal:
                    break
                state.apply(bot.choice(state.legal_actions()))
    return needs


def _room(cards: Sequence[Any]) -> int:
    return len(cards) if len(cards) <= 8 else max(8, len({*cards}))


def _flow(items: Iterable[Item], needs: Mapping[str, int], card_width: float, top: float) -> Iterator[_Place]:
    """Set items side by side, and begin a new row for one that does not fit."""
    x, y, bottom, is_pile = float(MARGIN), top, top, True
    for item in items:
        need = needs[item.label]
        if item.pile:
            across = int((ROOM + _GAP) // (max(_SMALLEST_CARD, card_width * 0.6) + _GAP))
            rows = min(_MOST_ROWS, math.ceil(need / across))
            width = min(ROOM, max(need * (card_width + _GAP) - _GAP, width_of(f"{item.label} (0)", 11)))
            height = _LABEL + _CARD_HEIGHT + (rows - 1) * 0.6 * _CARD_HEIGHT
        else:
            letters = len(item.label) + need + 3
            width, height = min(ROOM, max(76, 7 * letters)), _LINE * min(4, math.ceil(letters / _LETTERS))
        if x + width > MARGIN + ROOM or is_pile != bool(item.pile):
            x, y = MARGIN, bottom
        yield _Place(item, x, y, width, height)
        x, bottom, is_pile = x + width + 12, max(bottom, y + height + 4 * bool(item.pile)), bool(item.pile)


def _bottom(panels: Iterable[Iterable[_Place]]) -> int:
    return math.ceil(max((place.y + place.height for places in panels for place in places), default=26)) + 10
