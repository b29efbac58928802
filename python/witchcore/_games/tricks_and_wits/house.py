"""The table and the notes of Tricks & Wits under house rules."""

import re
from collections.abc import Sequence
from typing import Any

from witchcore._base.frozen import FrozenMap
from witchcore._games.tricks_and_wits.table import Card, Claim, TricksAndWitsTable
from witchcore.rules.guide import Step, kind_of
from witchcore.rules.house import House, Sight, present

#: A card is seen where it lies, or on its way to another slot.
_SEEN = r"card\['([^']+)'\] holds (\w+)(?:; card\['\1'\] goes to card\['((?!aloft)[^']+)'\])?"


def _table(rules: Any, sight: Sight) -> TricksAndWitsTable:
    kinds = [card for card in sight.reaches if isinstance(card, str)]
    numbers = sorted(card for card in sight.reaches if isinstance(card, int))

    def card(slot: str) -> Card:
        pile = ("card", slot) if rules.card[slot] else ("mixed",)
        return Card(frozenset(present(sight.possible(kinds, pile))), rules.marked[slot])

    def cards(line: Sequence[str]) -> tuple[Card, ...]:
        return tuple(card(slot) for slot in line if rules.filled[slot])

    def hand(seat: int) -> tuple[int, ...] | None:
        return tuple(sorted([*rules.hands[seat], *rules.sealed[seat]])) if sight.is_open(seat) else None

    def played(seat: int) -> Any:
        return rules.played[seat] or (next(iter(rules.sealed[seat]), None) if sight.is_open(seat) else None)

    return TricksAndWitsTable(
        center=FrozenMap({row: cards(line) for row, line in rules.center.items()}),
        stashes=tuple(map(cards, rules.stashes)),
        removed=tuple(rules.removed),
        round=rules.round,
        hands=tuple(map(hand, rules.seats)),
        played=tuple(map(played, rules.seats)),
        spent=present(sight.sure(numbers, ("shown",), *(("discards", team) for team in rules.discards))),
        claims=tuple(
            slot and Claim(kind, slot) for kind, slot in zip(rules.said, rules.said_of, strict=True)
        ),
        verb=rules.verb,
        chosen=rules.chosen,
        turn=rules.turn,
        leaving=rules.leaving,
    )


def _notes(step: Step) -> list[str]:
    text = "; ".join(step.notes)
    shown = re.findall(r"\bsealed\[(\d)\] holds (\d+)", text)
    notes = [", ".join(f"seat {seat} shows {number}" for seat, number in shown)] if shown else []
    for slot in _guarded(step):
        before, trick, after = text.partition(f"card['{slot}'] holds trick")
        notes.append(f"{slot} is {'trick' if trick else 'no trick'}")
        text = before + after
    return notes + [f"{to or slot} is {kind}" for slot, kind, to in re.findall(_SEEN, text)]


def _guarded(step: Step) -> list[str]:
    """List the slots of the other team whose cards this step is about to move."""
    table, teams, kind = step.before.table, step.before.game.teams, kind_of(step.before)
    if not step.name or (kind, table.verb) not in (("slot", "push"), ("second_slot", "swap")):
        return []
    slots = [step.name, table.chosen or ""]
    if match := re.fullmatch(r"stash \+(\d) (\d)", step.name):
        slots[0] = f"seat {(step.actor + int(match[1])) % len(teams)} card {match[2]}"
    return [slot for slot in slots if slot.startswith("seat") and teams[int(slot[5])] != teams[step.actor]]


HOUSE = House(
    _table,
    routine=r"^(card|sealed|hands|discards)\[|^turned | from shown | in card\[|^(pair_of|team_with_all)\(",
    notes=_notes,
)
