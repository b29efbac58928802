"""The table of Schoko-Hexe."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from witchcore._base.exports import pickled_from
from witchcore._base.text import counted, listed
from witchcore.core.table import Counts, Table


@pickled_from("witchcore._stored")
class Offer(NamedTuple):
    """A trade that waits for the answer of `seat`, who would get `give` and hand over `get`."""

    seat: int
    give: str
    get: str


@pickled_from("witchcore._stored")
@dataclass(frozen=True)
class SchokoHexeTable(Table):
    """The table of Schoko-Hexe, where nothing is hidden but the order of the deck."""

    deck: Counts
    safe: tuple[Counts, ...]
    held: Counts
    offer: Offer | None

    def lines(self) -> Iterator[tuple[str, str]]:
        """Describe the deck, each seat's safe cards, and the cards at risk."""
        yield "deck", f"{sum(self.deck.values())} cards: {counted(self.deck)}"
        for seat, safe in enumerate(self.safe):
            lacking = listed(kind for kind, count in safe.items() if not count)
            yield f"seat {seat}", f"safe: {counted(safe)}; lacks: {lacking}"
        yield "held", counted(self.held)
        if self.offer:
            yield "offer", f"seat {self.offer.seat} would get {self.offer.give} for {self.offer.get}"
