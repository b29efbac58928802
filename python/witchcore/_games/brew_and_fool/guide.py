"""Brew & Fool in words."""

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from witchcore._core import View
from witchcore._games.brew_and_fool.table import BrewAndFoolTable
from witchcore.rules.guide import Guide, Remark, Step, kind_of

_SPELLS = {
    "steal": "take a random card from another hand",
    "spoil": "destroy an ingredient in another cauldron",
    "scry": "look at another hand",
    "conjure": "draw two cards",
}


class BrewAndFoolGuide(Guide):
    """The guide to Brew & Fool."""

    rules = (
        "Fill your cauldron. {alike_to_win} of one ingredient win at once, and 10 of at least 6 kinds win "
        "while you are the Royal. In each round the others secretly play a card for the Royal. If all play "
        "ingredients, those are discarded; otherwise the Royal takes them. If fewer than half do, each seat "
        "that did not pays the Royal two cards."
    )
    details = (
        "A round begins with everyone drawing. After the plays are revealed, spells are cast, fined or not. "
        "Last, everyone may move ingredients from the hand to the cauldron. The Royal changes every round."
    )
    endings: ClassVar[Mapping[str, str]] = {
        "potion": "The Royal had 10 ingredients of at least 6 kinds.",
        "seven_of_a_kind": "That cauldron had {alike_to_win} of one ingredient.",
    }
    colors: ClassVar[Mapping[str, str]] = {
        "amber": "yellow",
        "brimstone": "bright_yellow",
        "coral": "bright_magenta",
        "dew": "bright_cyan",
        "ember": "bright_red",
        "fern": "bright_green",
        "garnet": "red",
        "hemlock": "green",
        "Royal": "bold",
        **dict.fromkeys([*_SPELLS, "sabotage"], "italic bright_blue"),
    }
    decisions: ClassVar[Mapping[str, tuple[str, str]]] = {
        "play": ("Play a card in secret.", "an ingredient is safe but lost; anything else risks the fine."),
        "give": ("You are fined. Give the Royal a card.", "too few played ingredients, and you did not."),
        "target": ("Aim your spell at which seat?", "choose the seat that your spell acts on."),
        "spoil": ("Destroy which ingredient?", "one of this kind leaves the target's cauldron."),
        "deposit": ("Put an ingredient in your cauldron?", "only what is in the cauldron counts for a win."),
    }

    def public(self, tables: Sequence[BrewAndFoolTable]) -> Any:
        """Leave out the hands, and all that seats have worked out about them and the deck."""
        common = super().public(tables)
        seats, deck = self.game.players, self.game.cards["deck"]
        known = (dict.fromkeys(tables[0].known[0], 0),) * seats
        return dataclasses.replace(common, hands=(None,) * seats, known=known, deck_at_most=deck)

    def question(self, view: View[BrewAndFoolTable]) -> str:
        """Name the spell that is being aimed."""
        if kind_of(view) == "target":
            return f"Aim your {view.table.played[view.seat]} at which seat?"
        return super().question(view)

    def meaning(self, view: View[BrewAndFoolTable], name: str) -> str:
        """Give a spell's effect, or how many of an ingredient there are."""
        table = view.table
        verb, _, kind = name.partition(" ")
        if verb == "target":
            return self.absolute(kind, view.seat)
        if verb == "skip":
            return "no more in this round"
        if kind == "sabotage":
            return "give nothing, and risk the fine"
        if verb == "play" and kind in _SPELLS:
            return f"{_SPELLS[kind]}, and risk the fine"
        if verb == "spoil" and table.target is not None:
            return f"seat {table.target} has {table.cauldrons[table.target][kind]}"
        hand = table.hands[view.seat] or {}
        if kind in _SPELLS:
            return f"{hand[kind]} in your hand; the Royal gets the spell, and it is not cast"
        return f"{hand[kind]} in your hand, {table.cauldrons[view.seat][kind]} in your cauldron"

    def glossary(self) -> Iterator[tuple[str, str]]:
        """List the cards that are not ingredients."""
        yield from _SPELLS.items()
        yield "sabotage", "a card that you always have, which does nothing"
        yield "known", "the cards that you can be sure another seat holds"

    def tell(self, step: Step) -> Iterator[Remark]:
        """Tell who got which card, and leave out the others' routine draws."""
        verb, _, rest = step.name.partition(" ")
        card = "a card" if rest == "?" else rest
        before, after = step.before.table, step.after.table
        gains = [new - old for old, new in zip(before.hand_sizes, after.hand_sizes, strict=True)]
        if verb == "card" and min(gains) < 0:
            yield gains.index(1), f"stole {card} from seat {gains.index(-1)}"
        elif verb == "card" and (rest != "?" or before.casting):
            yield gains.index(1), f"drew {card}"
        elif verb == "play" and rest != "?":
            yield step.actor, f"played {card}"
        elif verb == "give":
            yield step.actor, f"paid {card} as a fine"
        elif verb == "target":
            yield step.actor, f"aimed {before.played[step.actor]} at {self.absolute(rest, step.actor)}"
        elif verb == "spoil":
            yield step.actor, f"destroyed 1 {card}"
        elif verb == "deposit":
            yield step.actor, f"deposited {card}"
        for note in step.notes:
            yield None, note
        if verb == "play" and step.notes:
            taken = gains[before.royal]
            yield before.royal, f"took {taken or 'no'} ingredient{'s' * (taken != 1)} as the Royal"
        yield from self._wasted_spells(step)
        if after.royal is not None and (verb == "emblem" or after.royal != before.royal):
            yield after.royal, f"became the Royal for round {after.round}"

    def _wasted_spells(self, step: Step) -> Iterator[Remark]:
        """Tell of the spells that had nothing to act on, and so left the queue with no step of their own."""
        before, after, kind = step.before.table, step.after.table, kind_of(step.before)
        played = {seat: before.played[seat] for seat in before.casting}
        if kind == "play":
            # The round may be over by now, and its plays gone from the table.
            shown = re.findall(r"seat (\d) shows (\w+)", " ".join(step.notes))
            played = {int(seat): card for seat, card in shown if card in _SPELLS}
        queue = sorted(played, key=lambda seat: (seat - before.royal) % self.game.players)
        # Any other step belongs to the first spell in the queue.
        for seat in queue if kind in ("play", "give") else queue[1:]:
            if seat not in after.casting and played[seat] in _SPELLS:
                lack = "no card to draw" if played[seat] == "conjure" else "no target"
                yield seat, f"had {lack} for {played[seat]}"
