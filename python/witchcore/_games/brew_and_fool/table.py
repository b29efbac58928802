"""The table of Brew & Fool."""

from collections.abc import Iterator
from dataclasses import dataclass

from witchcore._base.exports import pickled_from
from witchcore._base.text import counted, listed
from witchcore.core.table import Counts, Table


@pickled_from("witchcore._stored")
@dataclass(frozen=True)
class BrewAndFoolTable(Table):
    """The table of Brew & Fool. Hands and sealed cards are `None` where they are hidden."""

    royal: int | None
    round: int
    cauldrons: tuple[Counts, ...]
    hand_sizes: tuple[int, ...]
    hands: tuple[Counts | None, ...]
    known: tuple[Counts, ...]
    played: tuple[str | None, ...]
    discards: Counts
    deck_size: int
    deck_at_most: Counts
    casting: tuple[int, ...]
    target: int | None

    def lines(self) -> Iterator[tuple[str, str]]:
        """Describe the round, the piles, and each seat's cauldron and hand."""
        royal = "-" if self.royal is None else f"seat {self.royal}"
        yield f"round {self.round}", f"Royal: {royal}; deck: {self.deck_size} cards"
        yield "discards", counted(self.discards)
        for seat, (cauldron, hand) in enumerate(zip(self.cauldrons, self.hands, strict=True)):
            size = f"total {sum(cauldron.values())}, kinds {sum(map(bool, cauldron.values()))}"
            yield f"seat {seat}", f"cauldron: {counted(cauldron)}" + f" ({size})" * any(cauldron.values())
            hidden = f"{self.hand_sizes[seat]} hidden; known: {counted(self.known[seat])}"
            yield "", f"hand: {hidden if hand is None else counted(hand)}"
        if any(self.played):
            yield "played", listed(f"seat {seat} {kind}" for seat, kind in enumerate(self.played) if kind)
        if self.target is not None:
            yield "target", f"seat {self.target}"
