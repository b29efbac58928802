"""Witch's Brew as a picture."""

from witchcore._games.witchs_brew.guide import ROLES, SPELLS, UNKNOWN_ROLE
from witchcore._games.witchs_brew.table import Cauldron, Shelf, WitchsBrewTable
from witchcore.rules.drawing import icons
from witchcore.rules.drawing.icons import circle, line, shape
from witchcore.rules.drawing.panel import MARGIN, ROOM, WIDTH, Panel, spread
from witchcore.rules.drawing.picture import Picture
from witchcore.rules.drawing.shapes import FAINT, GOLD, INK, PAPER, box, paragraph, text

_GOODS = icons.Icons(
    red=icons.drop("#d8433b"),
    white=shape("M5 3q7-2 14 0c0 9-3 15-11 20c2-7 0-13-3-20z", "#fff"),
    green=icons.LEAF,
    gold=shape(circle(12, 12, 9.5), GOLD) + shape("M9.5 9.5h5v5h-5z", "#b9862a"),
)
_METALS = {"copper": "#d9824a", "iron": "#565b66", "silver": "#d5dbe3"}
_ROLE_ICONS = icons.Icons(
    wolf_keeper=shape("M4 2l5 4h6l5-4 1 11-6 5-3 4-3-4-6-5z", "#a8aeb8")
    + shape("M7 10l3 2h-2.5zM17 10l-3 2h2.5zM10.5 17h3l-1.5 2z", "#d8433b"),
    snake_hunter=line("M3 20c6 3 16 2 16-3s-13-1-13-7s7-6 10-5", INK, 5)
    + line("M3 20c6 3 16 2 16-3s-13-1-13-7s7-6 10-5", "#e9edc9", 3)
    + shape("M14 3q5-2 7 3q-4 3-7.5 1z", "#e9edc9"),
    herb_collector=icons.LEAF,
    alchemist=shape("M9 2h6M10 2v7l-7 11q0 2 2 2h14q2 0 2-2l-7-11v-7z", "#e3f2f6")
    + shape("M6.8 14l-3.8 6q0 2 2 2h14q2 0 2-2l-3.8-6z", GOLD),
    fortune_teller=icons.CRYSTAL_BALL,
    assistant=line("M5 12c0-13 14-13 14 0", "#7a4d24", 2)
    + shape("M2 11h20l-3 11h-14z", "#d9a760")
    + line("M3.5 16.5h17M9 11l1 11M15 11l-1 11"),
    wizard=shape("M3 21l9-20 9 20q-9 3-18 0z", _METALS["copper"])
    + shape("M12 10l1.2 3 3 1.2-3 1.2-1.2 3-1.2-3-3-1.2 3-1.2z", "#fff"),
    witch=icons.hat(_METALS["iron"]),
    druid=line("M5 22l4-6", "#7a4d24", 3.5)
    + shape("M8 15c8 4 14-3 8-9q-3-2.5-7-1c7-8 19 3 11 11q-5 4-11 1z", _METALS["silver"]),
    warlock=icons.WAND,
    cutpurse=icons.MASK,
    begging_monk=shape("M12 2c6 3 9 11 9 20h-18c0-9 3-17 9-20z", "#94683f")
    + shape("M12 8c5 3 5 10 0 11c-5-1-5-8 0-11z", "#f1cfa8"),
)
_RAVEN = shape("M1 19l8-8q3-1 4-5q3-4 6-.5l4 1.5-4 1.5q0 9-8 9.5z", "#26222e") + line("M12 18v4h2M15 17v5h2")
_HAND = 5
_RAVENS_DRAWN = 4


class WitchsBrewPicture(Picture[WitchsBrewTable]):
    """The potions to be won, the spell and the role in play, and each seat's goods and roles."""

    middle_height = 190
    seat_height = 168
    cover = (_ROLE_ICONS["alchemist"], _RAVEN, icons.cauldron(_METALS["copper"]))

    def draw_middle(self, left: Panel, right: Panel) -> None:
        """Draw the top of each stack, and the round."""
        self._draw_potions(left)
        table = self.table
        right.heading(f"Spell: {table.spell or 'not drawn yet'}")
        right.add(text(MARGIN, 37, SPELLS.get(table.spell or "", ""), 12, FAINT, room=ROOM))
        if table.role:
            self._draw_round(right, table.role)
        else:
            self._draw_roles(right)

    def draw_seat(self, panel: Panel, seat: int) -> None:
        """Draw the goods, then the roles in hand and those played, then those that the seat cannot have."""
        table = self.table
        for place, (kind, count) in enumerate(table.goods[seat].items()):
            left = MARGIN + place * 86
            panel.chip(left + 14, 42, _GOODS[kind], 11, faded=not count)
            panel.add(text(left + 29, 47, f"{count} {kind}", 12, bold=bool(count), room=52))
            if seat == self.viewer:
                panel.offer(left, 27, 83, 30, f"pay {kind}", f"take {kind}")
        hand, played = table.hands[seat], table.played[seat]
        size = max(_HAND, table.hand_sizes[seat] + len(played))
        for place, (x, width) in enumerate(spread(size, MARGIN, ROOM, 66)):
            card = (x, 66, width, 66)
            if place >= size - len(played):
                role = played[size - 1 - place]
                panel.gap(*card, _ROLE_ICONS[role], *role.split("_"))
                panel.stamp(x + width / 2, 68, "played")
            elif place >= table.hand_sizes[seat]:
                panel.gap(*card)
            elif hand is None:
                panel.back(*card)
            else:
                panel.card(*card, _ROLE_ICONS[hand[place]], *hand[place].split("_"))
                panel.offer(*card, f"lead {hand[place]}")
        if passed := table.passed[seat]:
            words = f"Does not have: {', '.join(passed).replace('_', ' ')}"
            panel.add(paragraph(MARGIN, 147, words, ROOM, 10.5, FAINT))

    def title_of(self, seat: int) -> str:
        """Give the score."""
        return _points(self.table.points[seat])

    def progress(self) -> str:
        """Give the set."""
        return f"Set {self.table.set_number}"

    def _draw_potions(self, panel: Panel) -> None:
        table = self.table
        panel.heading("Cauldrons and shelves")
        places = spread(len(table.cauldrons) + len(table.shelves), MARGIN, ROOM, 66)
        for (metal, cauldrons), (x, width) in zip(table.cauldrons.items(), places, strict=False):
            _draw_potion(panel, x, width, metal, icons.cauldron(_METALS[metal]), cauldrons)
            if cauldrons:
                cost = {kind: count for kind, count in cauldrons[0].cost.items() if count}
                for row, (kind, count) in enumerate(cost.items()):
                    panel.add(
                        icons.placed(_GOODS[kind], x + 10, 84 + 13 * row, 12),
                        text(x + 18, 88 + 13 * row, f"{count} {kind}", 11, INK, room=width - 20),
                    )
                panel.offer(x, 30, width, 110, f"buy {metal}")
        for (role, shelves), (x, width) in zip(table.shelves.items(), places, strict=True):
            _draw_potion(panel, x, width, role.split("_")[-1], _ROLE_ICONS[role], shelves)
            if shelves:
                for y, words in ((88, "pile has"), (102, f"{table.piles[role]} of {shelves[0].threshold}")):
                    panel.add(text(x + width / 2, y, words, 11, INK, anchor="middle"))
        last = self.options["ravens_to_end"]
        for place, raven in enumerate(range(last)[-_RAVENS_DRAWN:]):
            panel.chip(MARGIN + 11 + 25 * place, 172, _RAVEN, 11, faded=raven >= table.ravens)
        words = f"{table.ravens} of {last} ravens won" + ": the last set" * (table.ravens >= last)
        panel.add(text(118, 176, words))

    def _draw_round(self, panel: Panel, role: str) -> None:
        table, (full, favor) = self.table, ROLES.get(role, UNKNOWN_ROLE)
        panel.card(MARGIN, 54, 90, 124, _ROLE_ICONS[role], *role.split("_"))
        panel.offer(MARGIN, 54, 90, 124, "claim", "use")
        panel.add(
            text(112, 66, f"Seat {table.holder} has it", 14, GOLD, bold=True),
            text(WIDTH - MARGIN, 66, f"seat {table.leader} led", 12, FAINT, anchor="end"),
            paragraph(112, 87, f"Action: {full}", 238),
            paragraph(112, 137, f"Favor: {favor}", 238),
        )
        if table.eased:
            words = f"Owing 1 less: seat {', '.join(map(str, table.eased))}"
            panel.add(text(112, 175, words, 12, FAINT))

    def _draw_roles(self, panel: Panel) -> None:
        hand = () if self.viewer is None else self.table.hands[self.viewer] or ()
        picked = () if any(self.table.played) else hand
        for place, (role, icon) in enumerate(_ROLE_ICONS.items()):
            card = (MARGIN + place % 6 * 57, 48 + place // 6 * 68, 54, 64)
            if role in self.table.barred or role in picked:
                panel.gap(*card, icon, *role.split("_"))
                panel.stamp(card[0] + 27, card[1] + 20, "picked" if role in picked else "barred")
            elif any(role in played for played in self.table.played):
                panel.gap(*card, icon, *role.split("_"))
            else:
                panel.card(*card, icon, *role.split("_"))
                panel.offer(*card, f"pick {role}")


def _points(points: int) -> str:
    return f"{points} point{'s' * (points != 1)}"


def _draw_potion(
    panel: Panel,
    x: float,
    width: float,
    name: str,
    icon: str,
    stack: tuple[Cauldron, ...] | tuple[Shelf, ...],
) -> None:
    middle = x + width / 2
    panel.add(text(middle, 153, f"{len(stack)} left", 10.5, FAINT, anchor="middle"))
    if not stack:
        panel.gap(x, 30, width, 110, icon, name)
        return
    panel.add(
        box(x, 30, width, 110, PAPER, stroke=INK),
        text(middle, 43, name, 11, INK, anchor="middle", bold=True, room=width - 4),
        icons.placed(icon, middle - 13 * stack[0].raven, 61, 28),
        box(x + 3, 119, width - 6, 18, GOLD, rx=4),
        text(middle, 132, _points(stack[0].points), 11, INK, anchor="middle", bold=True, room=width - 9),
    )
    if stack[0].raven:
        panel.add(icons.placed(_RAVEN, middle + 16, 62, 24))
