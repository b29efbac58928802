"""Tricks & Wits as a picture."""

from witchcore._games.tricks_and_wits.guide import TEAMS
from witchcore._games.tricks_and_wits.table import Card, TricksAndWitsTable
from witchcore.rules.drawing import icons
from witchcore.rules.drawing.icons import circle, line, shape
from witchcore.rules.drawing.panel import MARGIN, ROOM, WIDTH, Panel, spread
from witchcore.rules.drawing.picture import Picture
from witchcore.rules.drawing.shapes import CHALK, FAINT, GOLD, INK, PAPER, box, disc, paragraph, text

_ICONS = {
    "book": shape("M4 4q0-2 2-2h14v20h-14q-2 0-2-2z", "#b0402f")
    + shape("M20 18h-14a2 2 0 0 0 0 4h14z", "#fff")
    + shape("M12.5 5l3.5 5-3.5 5-3.5-5z", GOLD),
    "special": icons.star("#5fc9e8"),
    "trick": shape("M14 1l-10 13h6.5l-1.5 9 11-14h-7z", "#ef8a2e"),
    "broom": line("M22 2l-11 11", "#7a4d24", 2.2)
    + shape("M10 10l4 4q-1 6-6 9l-7-7q3-5 9-6z", "#e6c15c")
    + line("M9 13l-5.5 5.5M11 15l-5.5 5.5"),
    "mop": line("M12 1v12", "#3f76b8", 2.2)
    + shape("M7 14h10l3 9h-16z", "#dfe6ea")
    + line("M9.5 15l-1.5 8M12 15v8M14.5 15l1.5 8")
    + shape("M6 12h12v3h-12z", "#3f76b8"),
    "vacuum": line("M15 13c2-13-9-13-9-5v12", INK, 1.8)
    + shape("M1 19.5h8v2.5h-8zM11 20v-3c0-7 12-7 12 0v3z", "#53a86b")
    + shape(circle(18, 20, 2.5), "#fff"),
}
_CARD = (54, 66)
_LONGEST_ROW = 5


class TricksAndWitsPicture(Picture[TricksAndWitsTable]):
    """The three rows, each seat's stash and action cards, and what is known of every face-down card."""

    middle_height = 226
    seat_height = 140
    cover = (_ICONS["broom"], _ICONS["special"], _ICONS["book"])

    def draw_middle(self, left: Panel, right: Panel) -> None:
        """Draw the rows, and beside them the action in progress and the key."""
        for number, (row, cards) in enumerate(self.table.center.items()):
            y = 8 + 72 * number
            left.add(text(26, y + 39, row, 18, anchor="middle", bold=True))
            left.offer(MARGIN, y, 32, _CARD[1], f"row {row}")
            for place, card in enumerate(cards, 1):
                slot = f"center {row}{place}"
                self._draw_card(left, 61 * place - 11, y, card, f"{row}{place}", slot, slot)
            for place in range(len(cards) + 1, _LONGEST_ROW + 1):
                left.gap(61 * place - 11, y, *_CARD)
        self._draw_action(right)
        _draw_key(right)

    def draw_seat(self, panel: Panel, seat: int) -> None:
        """Draw the stash on the left, the action cards on the right, and the seat's claim below."""
        table = self.table
        offset = (seat - (self.viewer or 0)) % len(self.teams)
        panel.add(text(MARGIN, 42, "stash", 11, FAINT), text(196, 42, "action cards", 11, FAINT))
        for place, card in enumerate(table.stashes[seat], 1):
            slot, move = f"seat {seat} card {place}", f"stash +{offset} {place}"
            self._draw_card(panel, 58 * place - 48, 48, card, str(place), slot, move)
        if not table.stashes[seat]:
            panel.gap(MARGIN, 48, *_CARD)
        self._draw_hand(panel, seat)
        if claim := table.claims[seat]:
            words = f"Says that {claim.slot} is {'the' if claim.kind == 'book' else 'a'} {claim.kind}."
            panel.add(text(MARGIN, 131, words, 12, GOLD))

    def title_of(self, seat: int) -> str:
        """Give the team."""
        return TEAMS[self.teams[seat]]

    def progress(self) -> str:
        """Give the round."""
        return f"Round {self.table.round} of 6"

    def _draw_card(
        self, panel: Panel, x: float, y: float, card: Card, label: str, slot: str, move: str
    ) -> None:
        width, height = _CARD
        kinds = [kind for kind in _ICONS if kind in card.kinds]
        if len(kinds) == 1:
            panel.card(x, y, width, height, "", kinds[0])
            panel.add(icons.placed(_ICONS[kinds[0]], x + width / 2, y + 33, 32))
        else:
            panel.back(x, y, width, height, "")
            _draw_guess(panel, x + width / 2, y, kinds)
        panel.add(text(x + 6, y + 15, label, 10.5, INK if len(kinds) == 1 else CHALK, bold=True))
        if card.marked:
            _draw_token(panel, x + width - 7, y + 7)
        if slot == self.table.chosen:
            panel.add(
                box(
                    x - 2,
                    y - 2,
                    width + 4,
                    height + 4,
                    "none",
                    stroke=CHALK,
                    stroke_width=2.5,
                    stroke_dasharray="5 3",
                )
            )
        panel.offer(x, y, width, height, move)

    def _draw_hand(self, panel: Panel, seat: int) -> None:
        table = self.table
        hand, played = table.hands[seat], table.played[seat]
        numbers = hand or ([played] if played else [])
        verbs = {card["number"]: card["verbs"] for deck in self.cards["actions"].values() for card in deck}
        for number, (x, width) in zip(numbers, spread(len(numbers), 196, 154, 50), strict=True):
            panel.add(
                box(x, 48, width, _CARD[1], GOLD if number == played else PAPER, stroke=INK),
                text(x + width / 2, 68, str(number), 17, INK, anchor="middle", bold=True),
            )
            step = min(12, 36 / len(verbs[number]))
            for row, verb in enumerate(verbs[number], 1):
                panel.add(text(x + width / 2, 72 + step * row, verb, step - 1, INK, anchor="middle"))
            if number == played:
                panel.add(text(WIDTH - MARGIN, 42, f"played {number}", 11, anchor="end"))
            panel.offer(x, 48, width, _CARD[1], f"play {number}")
        if hand is None and not played:
            panel.back(196, 48, 50, _CARD[1])

    def _draw_action(self, panel: Panel) -> None:
        table = self.table
        panel.heading("Between turns" if table.turn is None else f"The turn of seat {table.turn}")
        lines = [f"Action: {table.verb}" + (f" {table.chosen}" if table.chosen else "")] if table.verb else []
        if len(self.teams) < 4:
            lines.append(f"Shadow action, for a seat alone: {self.cards['rolls']['shadow'][table.round - 1]}")
        if table.leaving:
            lines.append(f"Both {table.leaving} cards leave after the rolls")
        if table.removed:
            lines.append(f"Pairs out of the game: {', '.join(dict.fromkeys(table.removed))}")
        panel.add(*(text(MARGIN, 40 + 16 * row, words, room=ROOM) for row, words in enumerate(lines)))


def _draw_guess(panel: Panel, middle: float, top: float, kinds: list[str]) -> None:
    """Show on a card's back what it may be."""
    ruled_out = [kind for kind in _ICONS if kind not in kinds]
    if len(ruled_out) < 2:
        panel.add(text(middle, top + 43, "?", 24, "#cdb8f5", anchor="middle", bold=True))
        panel.add(
            *(text(middle, top + 57, f"not {kind}", 10, anchor="middle", room=46) for kind in ruled_out)
        )
        return
    for place, kind in enumerate(kinds):
        y = 38 if len(kinds) == 2 else 29 + place // 2 * 22
        panel.chip(middle - 11.5 + place % 2 * 23, top + y, _ICONS[kind], 10.5)


def _draw_token(panel: Panel, x: float, y: float) -> None:
    panel.add(disc(x, y, 9, "#e2483d", stroke=CHALK, stroke_width=1.5) + disc(x, y, 3.5, CHALK))


def _draw_key(panel: Panel) -> None:
    for place, (kind, icon) in enumerate(_ICONS.items()):
        x = 37 + 57 * place
        panel.chip(x, 112, icon, 14)
        panel.add(text(x, 140, kind, 11, FAINT, anchor="middle"))
    _draw_token(panel, MARGIN + 9, 160)
    words = (
        "All cards lie face down. A face is drawn where it is known, and small signs show what a card may be."
    )
    panel.add(
        text(34, 164, "a token: Witches must choose this card first", 11, FAINT),
        paragraph(MARGIN, 188, words, ROOM, 11, FAINT),
    )
