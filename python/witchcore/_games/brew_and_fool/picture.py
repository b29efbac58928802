"""Brew & Fool as a picture."""

import math

from witchcore._games.brew_and_fool.table import BrewAndFoolTable
from witchcore.rules.drawing import icons
from witchcore.rules.drawing.icons import circle, line, shape
from witchcore.rules.drawing.panel import MARGIN, ROOM, WIDTH, Panel, spread
from witchcore.rules.drawing.picture import Picture
from witchcore.rules.drawing.shapes import FAINT, GOLD, INK, box, element, text

_ICONS = icons.Icons(
    amber=shape("M12 2l9 5v10l-9 5-9-5v-10z", "#f0a530") + line("M7 14v-5l5-2.5", "#fff"),
    brimstone=shape("M12 3l10.5 18h-21z", "#efe04a") + line("M12 3l2 12-12.5 6M14 15l8.5 6"),
    coral=line("M12 22v-19M12 17q-8 0-8-9M12 13q8 0 8-8", INK, 5)
    + line("M12 22v-19M12 17q-8 0-8-9M12 13q8 0 8-8", "#f58fa8", 3),
    dew=icons.drop("#6cc8f0"),
    ember=shape("M11 1c1 6 9 8 9 14a8 7.5 0 0 1-16 0q0-4 3-7l1.5 3q3-4 2.5-10z", "#ee5f2b")
    + shape("M12 13c6 5 3 9 0 9s-5-4 0-9z", GOLD),
    fern=icons.LEAF,
    garnet=shape("M7 4h10l5 6-10 12-10-12z", "#b3264a")
    + line("M2 10h20M7 4l1 6 4 12 4-12 1-6", "#f3b3c2", 0.7),
    hemlock=line("M12 23v-17M12 17l-7-7M12 17l7-7", "#3c7a3a", 1.8)
    + shape(circle(12, 5, 3.5) + circle(4.5, 9, 3.5) + circle(19.5, 9, 3.5), "#fff"),
    steal=icons.MASK,
    spoil=shape("M8 22v-4c-9-4-5-16 4-16s13 12 4 16v4z", "#e8e4d8")
    + shape(circle(8.5, 11, 2) + circle(15.5, 11, 2), INK)
    + line("M10.7 19v3M13.3 19v3"),
    scry=icons.CRYSTAL_BALL,
    conjure=icons.WAND,
    sabotage=line("M14 8q2-6 6-4", "#7a4d24", 1.8)
    + shape(circle(10.5, 14.5, 8), "#45405a")
    + shape(circle(21, 4, 2), "#ee5f2b"),
)
_CROWN = shape("M4 20l-2-14 6 6 4-9 4 9 6-6-2 14z", GOLD)
_POT = "M16 36h328c8 26 0 58-34 58h-260c-34 0-42-32-34-58z"


class BrewAndFoolPicture(Picture[BrewAndFoolTable]):
    """The piles, this round's plays, and each seat's cauldron and hand."""

    middle_height = 136
    seat_height = 222
    cover = (_ICONS["ember"], _ICONS["sabotage"], _CROWN)

    def draw_middle(self, left: Panel, right: Panel) -> None:
        """Draw the deck and the discards, and the cards played for the Royal."""
        table = self.table
        left.heading("Deck")
        left.add(text(99, 20, "Discards", 14, bold=True))
        left.deck(MARGIN, 34, 62, 86, table.deck_size)
        columns = math.ceil(len(table.discards) / 3)
        for place, (kind, count) in enumerate(table.discards.items()):
            x, y = 112 + place % columns * (256 // columns), 44 + place // columns * 33
            left.chip(x, y, _ICONS[kind], 13, faded=not count)
            left.add(text(x + 18, y + 5, str(count), 13))
        self._draw_plays(right)

    def draw_seat(self, panel: Panel, seat: int) -> None:
        """Draw the cauldron, and the hand below it."""
        self._draw_cauldron(panel, seat)
        self._draw_hand(panel, seat)
        if self.viewer is not None:
            panel.offer(MARGIN, 30, ROOM, 186, f"target +{(seat - self.viewer) % len(self.teams)}")

    def title_of(self, seat: int) -> str:
        """Name the Royal, and a spell's target."""
        titles = {"Royal": self.table.royal, "target": self.table.target}
        return ", ".join(title for title, holder in titles.items() if holder == seat)

    def progress(self) -> str:
        """Give the round."""
        return f"Round {self.table.round}"

    def _draw_plays(self, panel: Panel) -> None:
        table = self.table
        panel.heading("Played for the Royal")
        for seat, (x, width) in enumerate(spread(len(table.played), MARGIN, ROOM, 62)):
            if seat == table.royal:
                panel.add(icons.placed(_CROWN, x + width / 2, 68, 42))
            elif kind := table.played[seat]:
                panel.card(x, 34, width, 76, _ICONS[kind], kind)
            else:
                panel.gap(x, 34, width, 76)
            panel.add(text(x + width / 2, 126, f"seat {seat}", 11, FAINT, anchor="middle"))

    def _draw_cauldron(self, panel: Panel, seat: int) -> None:
        cauldron = self.table.cauldrons[seat]
        panel.add(
            element("path", d=_POT, fill="#2b2933", stroke="#5d596b")
            + box(MARGIN, 31, ROOM, 7, "#5d596b", rx=3.5)
        )
        for place, (kind, count) in enumerate(cauldron.items()):
            x = 43 + 39 * place
            panel.chip(x, 57, _ICONS[kind], 14, faded=not count)
            if count:
                panel.add(text(x, 87, str(count), 14, anchor="middle", bold=True))
            if seat == self.table.target:
                panel.offer(x - 17, 40, 34, 51, f"spoil {kind}")
        counts = cauldron.values()
        alike, total, kinds = max(counts), sum(counts), sum(map(bool, counts))
        needed = self.options["alike_to_win"]
        words = f"To win: {alike}/{needed} alike, or as Royal {total}/10 cards and {kinds}/6 kinds"
        panel.add(text(WIDTH / 2, 108, words, 11, FAINT, anchor="middle", room=ROOM))

    def _draw_hand(self, panel: Panel, seat: int) -> None:
        """Draw one card for each kind that is held or known to be, and one back for all the rest."""
        table, hand = self.table, self.table.hands[seat]
        counts = {kind: count for kind, count in (hand or table.known[seat]).items() if count}
        if unknown := table.hand_sizes[seat] - sum(counts.values()):
            counts[""] = unknown
        if seat == self.viewer:
            counts["sabotage"] = 1
        columns = 6 if len(counts) <= 12 else 7
        height = 80 if len(counts) <= columns else 48
        places = list(spread(columns, MARGIN, ROOM, 56))
        for place, (kind, count) in enumerate(counts.items()):
            (x, width), y = places[place % columns], 116 + place // columns * 51 + (height > 48) * 8
            if kind:
                panel.card(x, y, width, height, _ICONS[kind], kind)
            else:
                panel.back(x, y, width, height)
            if count > 1:
                panel.count(x + width, y, count)
            if seat == self.viewer:
                panel.offer(x, y, width, height, f"play {kind}", f"give {kind}", f"deposit {kind}")
