"""A compiled game in words, from the names of its moves, piles and fields."""

import re
from collections.abc import Iterator
from typing import Any

from witchcore._core import View
from witchcore.core.game import Game
from witchcore.rules.guide import Guide, Remark, Step, kind_of
from witchcore.rules.own.table import Item, pile_words


class OwnGuide(Guide):
    """Tells moves by their names, and a run of deals as one line for each pile."""

    def __init__(self, game: Game[Any]) -> None:
        super().__init__(game)
        self._piles: dict[str, Item] = {item.pile: item for item in game._table_type._items if item.pile}
        #: The cards of the deals that have not been told yet, by where they went.
        self._dealt: dict[str, list[str | None]] = {}

    def question(self, view: View[Any]) -> str:
        """Ask for the pending decision."""
        kind = kind_of(view)
        return "Your move." if kind == "choice" else f"Your move: {kind}."

    def absolute(self, text: str, actor: int) -> str:
        """Leave a name as it is, since `+1` may mean anything in these rules."""
        return text

    def tell(self, step: Step) -> Iterator[Remark]:
        """Say what happened."""
        is_deal = kind_of(step.before) == "deal" and step.actor < 0
        if is_deal:
            card = step.name.partition(" ")[2] or step.name
            self._dealt.setdefault(self._destination(step), []).append(None if card == "?" else card)
        if not (is_deal and kind_of(step.after) == "deal" and step.after.current_player < 0) or step.notes:
            for place, cards in self._dealt.items():
                words = pile_words(sorted(cards, key=lambda card: (card is None, card or "")))
                yield None, f"dealt {words}{place}"
            self._dealt.clear()
        if not is_deal:
            yield (
                (step.actor, f"chose {step.name}") if step.actor >= 0 else (None, f"chance gave {step.name}")
            )
        for note in step.notes:
            yield None, re.sub(r"^\S+(?= goes| holds)|(?<= from )\S+|(?<= to )\S+", self._pile_name, note)

    def _destination(self, step: Step) -> str:
        """Name the pile that a deal made larger, unless the rules have moved more since."""
        before, after = step.before.table, step.after.table
        grown = [item for item in self._piles.values() if len(item.of(after)) > len(item.of(before))]
        return f" to {_name(grown[0])}" if len(grown) == 1 else ""

    def _pile_name(self, found: re.Match[str]) -> str:
        return _name(self._piles[found[0]]) if found[0] in self._piles else found[0]


def _name(item: Item) -> str:
    return f"the {item.label}" if item.seat is None else f"seat {item.seat}'s {item.label}"
