"""The table of Witch's Brew under house rules."""

from typing import Any

from witchcore._base.frozen import FrozenMap
from witchcore._games.witchs_brew.spec import COLORS
from witchcore._games.witchs_brew.table import Cauldron, Shelf, WitchsBrewTable
from witchcore.rules.house import House, Sight


def _table(rules: Any, sight: Sight) -> WitchsBrewTable:
    cauldrons = {
        metal: tuple(
            Cauldron(FrozenMap(zip(COLORS, cost, strict=True)), points, raven)
            for cost, points, raven in stack[rules.won[metal] :]
        )
        for metal, stack in rules.cauldrons.items()
    }
    shelves = {
        role: tuple(Shelf(*shelf) for shelf in stack[rules.won[role] :])
        for role, stack in rules.shelves.items()
    }
    return WitchsBrewTable(
        goods=tuple(map(FrozenMap, rules.goods)),
        points=tuple(rules.points),
        hand_sizes=tuple(map(len, rules.hands)),
        hands=tuple(tuple(rules.hands[seat]) if sight.is_open(seat) else None for seat in rules.seats),
        played=tuple(map(tuple, rules.played)),
        passed=tuple(_passed(rules, seat) for seat in rules.seats),
        cauldrons=FrozenMap(cauldrons),
        shelves=FrozenMap(shelves),
        piles=FrozenMap(rules.piles),
        ravens=rules.ravens,
        spell=rules.spell,
        spells_seen=tuple(filter(None, rules.books)),
        barred=tuple(rules.barred),
        set_number=rules.set_number,
        role=rules.role,
        leader=rules.leader,
        holder=None if rules.role is None else rules.holder,
        eased=tuple(seat for seat in rules.seats if rules.eased[seat]),
    )


def _passed(rules: Any, seat: int) -> tuple[str, ...]:
    """Give the roles that have been led, and that a seat has let go by."""

    def place(each: int) -> Any:
        return (each - rules.leader) % rules.players

    is_waiting = rules.follower is not None and place(seat) > place(rules.follower)
    led = {role for pile in rules.played for role in pile} - {rules.role if is_waiting else None}
    return tuple(role for role in rules.roles if role in led and role not in rules.played[seat])


HOUSE = House(_table, routine=r"^role in hands| to (played|unpicked|set_aside|bar_)")
