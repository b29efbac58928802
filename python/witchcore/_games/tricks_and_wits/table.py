"""The table of Tricks & Wits."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from witchcore._base.exports import pickled_from
from witchcore._base.text import listed
from witchcore.core.table import Table

KINDS = ("book", "special", "trick", "broom", "mop", "vacuum")


@pickled_from("witchcore._stored")
class Card(NamedTuple):
    """A face-down card: the kinds that it may be, and whether it has a token."""

    kinds: frozenset[str]
    marked: bool

    def __str__(self) -> str:
        ruled_out = [kind for kind in KINDS if kind not in self.kinds]
        if len(ruled_out) < 2:
            face = f"not {ruled_out[0]}" if ruled_out else "?"
        else:
            face = "/".join(kind for kind in KINDS if kind in self.kinds)
        return f"[{face}]{'*' * self.marked}"


@pickled_from("witchcore._stored")
class Claim(NamedTuple):
    """What a seat has said of the card now in `slot`, as in `"center b2"` or `"seat 1 card 2"`."""

    kind: str
    slot: str


@pickled_from("witchcore._stored")
@dataclass(frozen=True)
class TricksAndWitsTable(Table):
    """The table of Tricks & Wits. Hands and sealed cards are `None` where they are hidden."""

    center: Mapping[str, tuple[Card, ...]]
    stashes: tuple[tuple[Card, ...], ...]
    removed: tuple[str, ...]
    round: int
    hands: tuple[tuple[int, ...] | None, ...]
    played: tuple[int | None, ...]
    spent: tuple[int, ...]
    claims: tuple[Claim | None, ...]
    verb: str | None
    chosen: str | None
    turn: int | None
    leaving: str | None

    def __setstate__(self, state: dict[str, object]) -> None:
        # Earlier releases stored `leaving` only with `pairs_leave="last"`.
        vars(self).update(state, leaving=state.get("leaving"))

    def lines(self) -> Iterator[tuple[str, str]]:
        """Describe the rows, each seat's stash and cards, and the action in progress. A star is a token."""
        yield "round", f"{self.round} of 6" + ("" if self.turn is None else f", the turn of seat {self.turn}")
        for row, cards in self.center.items():
            yield f"row {row}", _faces(cards, row)
        for seat, (hand, played, claim) in enumerate(zip(self.hands, self.played, self.claims, strict=True)):
            parts = [f"stash: {_faces(self.stashes[seat], 'card ')}"]
            parts += [f"hand: {listed(hand)}"] if hand else []
            parts += [f"played: {played}"] if played else []
            parts += [f"says that {claim.slot} is {claim.kind}"] if claim else []
            yield f"seat {seat}", "; ".join(parts)
        if self.removed:
            yield "removed", listed(self.removed)
        if self.leaving:
            yield "leaving", f"both {self.leaving} cards, when the rolls are over"
        if self.verb:
            yield "action", self.verb + (f", with {self.chosen}" if self.chosen else "")


def _faces(cards: Iterable[Card], prefix: str) -> str:
    return ", ".join(f"{prefix}{place} {card}" for place, card in enumerate(cards, 1)) or "-"
