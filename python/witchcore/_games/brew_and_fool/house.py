"""The table and the notes of Brew & Fool under house rules."""

import re
from collections import Counter
from typing import Any

from witchcore._games.brew_and_fool.table import BrewAndFoolTable
from witchcore.rules.guide import Step
from witchcore.rules.house import House, Sight, counts


def _table(rules: Any, sight: Sight) -> BrewAndFoolTable:
    kinds, seats = rules.cards["deck"], rules.seats
    # The table counts a card as in the hand until it is shown, and never counts the Sabotage card.
    known = tuple(sight.sure(kinds, ("hands", seat), ("sealed", seat)) for seat in seats)
    sabotages = [sight.sure(["sabotage"], ("hands", seat), ("sealed", seat))["sabotage"] for seat in seats]
    sealed = [next(iter(rules.sealed[seat]), None) if sight.is_open(seat) else None for seat in seats]
    return BrewAndFoolTable(
        royal=rules.royal,
        round=rules.round,
        cauldrons=tuple(counts(rules.ingredients, pile) for pile in rules.cauldrons),
        hand_sizes=tuple(
            len(rules.hands[seat]) + len(rules.sealed[seat]) - sabotages[seat] for seat in seats
        ),
        hands=tuple(known[seat] if sight.is_open(seat) else None for seat in seats),
        known=known,
        played=tuple(rules.played[seat] or sealed[seat] for seat in seats),
        discards=counts(kinds, rules.discards),
        deck_size=len(rules.deck),
        deck_at_most=sight.possible(kinds, ("deck",)),
        casting=tuple(seat for seat in seats if rules.shown[seat]),
        target=rules.target,
    )


def _notes(step: Step) -> list[str]:
    text = "; ".join(step.notes)
    shown = sorted(re.findall(r"\bsealed\[(\d)\] holds ([^;]+)", text))
    notes = [", ".join(f"seat {seat} shows {card}" for seat, card in shown)] if shown else []
    for seat, cards in re.findall(r"\bhands\[(\d)\] holds ([^;]+)", text):
        hand = ", ".join(f"{count} {card}" for card, count in Counter(cards.split(", ")).items())
        notes.append(f"seat {seat} holds {hand}")
    return notes


HOUSE = House(
    _table,
    routine=r"^(sealed|shown|sabotage |discards goes to deck|hands\S+ holds)| from hands\S+ to cauldrons",
    notes=_notes,
)
