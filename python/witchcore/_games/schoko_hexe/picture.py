"""Schoko-Hexe as a picture."""

import math

from witchcore._games.schoko_hexe.table import Offer, SchokoHexeTable
from witchcore.rules.drawing import icons
from witchcore.rules.drawing.icons import circle, line, shape
from witchcore.rules.drawing.panel import MARGIN, ROOM, WIDTH, Panel, spread
from witchcore.rules.drawing.picture import Picture
from witchcore.rules.drawing.shapes import FAINT, GOLD, text

_GRAPES = ((5.6, 8), (12, 8), (18.4, 8), (8.8, 13.5), (15.2, 13.5), (12, 19))
_ICONS = icons.Icons(
    cocoa=shape("M5 2h14v20h-14z", "#7a4526")
    + line("M12 2v12M5 6h14M5 10h14", "#3d2010")
    + shape("M4 15l16-3v10.5h-16z", "#d2483f"),
    sugar=shape("M12 3l9 4.5-9 4.5-9-4.5z", "#fff")
    + shape("M3 7.5l9 4.5v10l-9-4.5z", "#f9d9e8")
    + shape("M21 7.5l-9 4.5v10l9-4.5z", "#eeb0cd"),
    milk=shape("M9.5 4h5v3l3 4v11.5h-11v-11.5l3-4z", "#fff")
    + shape("M9 1.5h6v2.5h-6zM6.5 14h11v5h-11z", "#58a6e0"),
    vanilla=shape(
        "M12 12q-6-6 0-10.5q6 4.5 0 10.5q4-7.5 10-3q-2.5 7-10 3q8.5 1.5 6 9q-7.5 0-6-9q1.5 9-6 9"
        "q-2.5-7.5 6-9q-7.5 4-10-3q6-4.5 10 3z",
        "#fbe27a",
    )
    + shape(circle(12, 12, 2), "#d98a2b"),
    raisins=line("M12 6q0-3 3-4.5", "#4c8a3c", 1.5)
    + shape("".join(circle(x, y, 3.2) for x, y in _GRAPES), "#7c4a9e"),
    hazelnuts=shape("M12 2c3 3 9 5 9 12c0 11-18 11-18 0c0-7 6-9 9-12z", "#c07f3c")
    + shape("M3.2 16q8.8-4 17.6 0c-2 8.3-15.6 8.3-17.6 0z", "#ecd3a1"),
    witch=icons.hat("#3c3350"),
)


class SchokoHexePicture(Picture[SchokoHexeTable]):
    """The deck with what is left in it, the cards at risk, and each seat's recipe."""

    middle_height = 140
    seat_height = 114
    cover = (_ICONS["cocoa"], _ICONS["vanilla"], _ICONS["witch"])

    def draw_middle(self, left: Panel, right: Panel) -> None:
        """Draw the deck, and this turn's cards."""
        self._draw_deck(left)
        if self.table.offer:
            _draw_offer(right, self.table.offer)
        else:
            self._draw_held(right)

    def draw_seat(self, panel: Panel, seat: int) -> None:
        """Draw a place for each ingredient, with a card on it if it is safe."""
        safe = self._safe(seat)
        for (kind, count), (x, width) in zip(safe.items(), spread(len(safe), MARGIN, ROOM, 56), strict=True):
            (panel.card if count else panel.gap)(x, 32, width, 72, _ICONS[kind], kind)
            if count > 1:
                panel.count(x + width, 32, count)

    def title_of(self, seat: int) -> str:
        """Count the kinds that are safe."""
        safe = self._safe(seat)
        return f"{sum(map(bool, safe.values()))} of {len(safe)} safe"

    def _safe(self, seat: int) -> dict[str, int]:
        """Count a winner's last cards too, since the game ends before they are put down."""
        held = self.table.held if seat in self.winners else {}
        return {kind: count or held.get(kind, 0) for kind, count in self.table.safe[seat].items()}

    def _draw_deck(self, panel: Panel) -> None:
        deck = self.table.deck
        size = sum(deck.values())
        panel.heading("Deck", f"{deck['witch'] / size:.0%} of it is witches" if size else "empty")
        panel.deck(MARGIN, 36, 64, 88, size)
        panel.offer(MARGIN, 36, 64, 88, "draw")
        columns = math.ceil(len(deck) / 2)
        for place, (kind, count) in enumerate(deck.items()):
            x, y = 108 + place % columns * (264 // columns), 48 + place // columns * 50
            panel.chip(x, y, _ICONS[kind], 14, faded=not count)
            panel.add(
                text(x + 18, y + 5, str(count), 14, bold=True),
                text(x + 8, y + 27, kind, 11, FAINT, anchor="middle"),
            )

    def _draw_held(self, panel: Panel) -> None:
        held = {kind: count for kind, count in self.table.held.items() if count}
        panel.heading("Turned up", "the last turn's cards" if self.winners else "lost if a witch comes")
        for (kind, count), (x, width) in zip(held.items(), spread(len(held), MARGIN, ROOM, 64), strict=True):
            panel.card(x, 36, width, 88, _ICONS[kind], kind)
            if count > 1:
                panel.count(x + width, 36, count)
            panel.offer(x, 36, width, 88, "stop")
        if not held:
            panel.gap(MARGIN, 36, 64, 88)
            panel.offer(MARGIN, 36, 64, 88, "stop")


def _draw_offer(panel: Panel, offer: Offer) -> None:
    panel.heading("A trade")
    panel.card(MARGIN, 36, 64, 88, _ICONS[offer.give], offer.give)
    panel.card(WIDTH - MARGIN - 64, 36, 64, 88, _ICONS[offer.get], offer.get)
    panel.offer(MARGIN, 36, 64, 88, "accept")
    for y, words in ((74, f"Seat {offer.seat} is offered"), (92, f"{offer.give} for {offer.get}")):
        panel.add(text(WIDTH / 2, y, words, 14, GOLD, anchor="middle"))
