"""The table of Witch's Brew."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from witchcore._base.exports import pickled_from
from witchcore._base.text import counted, listed
from witchcore.core.table import Counts, Table


@pickled_from("witchcore._stored")
class Cauldron(NamedTuple):
    """A potion that is won by paying its cost."""

    cost: Counts
    points: int
    raven: bool


@pickled_from("witchcore._stored")
class Shelf(NamedTuple):
    """A potion that is won when its role's pile reaches the threshold."""

    threshold: int
    points: int
    raven: bool


@pickled_from("witchcore._stored")
@dataclass(frozen=True)
class WitchsBrewTable(Table):
    """The table of Witch's Brew. A hand is `None` where it is hidden, and stacks are top first."""

    goods: tuple[Counts, ...]
    points: tuple[int, ...]
    hand_sizes: tuple[int, ...]
    hands: tuple[tuple[str, ...] | None, ...]
    played: tuple[tuple[str, ...], ...]
    passed: tuple[tuple[str, ...], ...]
    cauldrons: Mapping[str, tuple[Cauldron, ...]]
    shelves: Mapping[str, tuple[Shelf, ...]]
    piles: Counts
    ravens: int
    spell: str | None
    spells_seen: tuple[str, ...]
    barred: tuple[str, ...]
    set_number: int
    role: str | None
    leader: int
    holder: int | None
    eased: tuple[int, ...]

    def lines(self) -> Iterator[tuple[str, str]]:
        """Describe the set, the top of each stack, each seat, and the round."""
        yield f"set {self.set_number}", f"spell: {self.spell or '-'}; ravens won: {self.ravens}"
        if self.barred:
            yield "barred", listed(self.barred)
        for metal, cauldrons in self.cauldrons.items():
            price = f"{counted(cauldrons[0].cost)} {_prize(cauldrons)}" if cauldrons else "none left"
            yield f"{metal} cauldron", price
        for role, shelves in self.shelves.items():
            pile = f"pile {self.piles[role]} of {shelves[0].threshold} {_prize(shelves)}" if shelves else ""
            yield f"{role} shelf", pile or "none left"
        for seat, hand in enumerate(self.hands):
            yield f"seat {seat}", f"{self.points[seat]} points; {counted(self.goods[seat])}"
            cards = (
                listed(hand or ()) if hand or not self.hand_sizes[seat] else f"{self.hand_sizes[seat]} hidden"
            )
            yield "", f"hand: {cards}; played: {listed(self.played[seat])}"
            if self.passed[seat] and self.hand_sizes[seat] and hand is None:
                yield "", f"passed on: {listed(self.passed[seat])}"
        if self.role:
            eased = f"; owing 1 less: {listed(f'seat {seat}' for seat in self.eased)}" if self.eased else ""
            yield "round", f"{self.role}, led by seat {self.leader}, held by seat {self.holder}{eased}"


def _prize(stack: tuple[Cauldron, ...] | tuple[Shelf, ...]) -> str:
    return f"for {stack[0].points} points{' and a raven' * stack[0].raven} ({len(stack)} left)"
