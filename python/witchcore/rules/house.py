"""How a built-in game reads the state of rules that derive from its own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from witchcore._base.frozen import FrozenMap
from witchcore.core.table import Table
from witchcore.rules.guide import Step
from witchcore.rules.language import Card

#: The way to a pile: the name of an attribute, and then indices and keys.
Path: TypeAlias = tuple[Any, ...]


@dataclass(frozen=True)
class Sight:
    """What a seat knows of the hidden piles. With no `seat`, everything is known."""

    seat: int | None
    #: For each kind, a set of piles for each of its copies: those that the copy can be in.
    reaches: Mapping[Card, Sequence[int]]
    #: Each pile, as a set of piles.
    piles: Mapping[Path, int]

    def is_open(self, seat: int) -> bool:
        """Tell whether a seat's own cards are shown."""
        return self.seat in (None, seat)

    def sure(self, kinds: Iterable[Card], *piles: Path) -> FrozenMap[Card, int]:
        """Count the cards of each kind that must be in one of some piles."""
        elsewhere = ~sum(self.piles[pile] for pile in piles)
        return FrozenMap({kind: sum(not each & elsewhere for each in self.reaches[kind]) for kind in kinds})

    def possible(self, kinds: Iterable[Card], pile: Path) -> FrozenMap[Card, int]:
        """Count the cards of each kind that can be in a pile."""
        here = self.piles[pile]
        return FrozenMap({kind: sum(bool(each & here) for each in self.reaches[kind]) for kind in kinds})


@dataclass(frozen=True)
class House:
    """What gives a game's house rules its table and its words."""

    #: Makes the table from the attributes of the rules, in which a pile has `None` for an unknown card.
    table: Callable[[Any, Sight], Table]
    #: Finds the notes of the compiled rules that the game's guide tells in its own way, or not at all.
    routine: str
    #: Gives what the core would note at a step of the compiled rules.
    notes: Callable[[Step], list[str]] = lambda step: []


def counts(kinds: Iterable[Card], pile: Sequence[Card]) -> FrozenMap[Card, int]:
    """Count each kind in a pile that all can see."""
    return FrozenMap({kind: pile.count(kind) for kind in kinds})


def present(counts: Mapping[Card, int]) -> tuple[Card, ...]:
    """Give the kinds that have a card."""
    return tuple(kind for kind, count in counts.items() if count)
