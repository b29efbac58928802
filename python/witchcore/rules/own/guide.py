"""A compiled game in words, from the names of its moves, piles and fields."""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar

from witchcore._core import View
from witchcore.core.game import Game
from witchcore.rules.guide import Guide, Remark, Step, kind_of
from witchcore.rules.language import PLAIN_ENDING
from witchcore.rules.own.table import Item, pile_words


class OwnGuide(Guide):
    """Tells moves by their names, and a run of deals as one line for each pile."""

    endings: ClassVar[Mapping[str, str]] = {PLAIN_ENDING: ""}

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

    def public(self, tables: Sequence[Any]) -> Any:
        """Show only the size of a pile that some seat does not see. Every other value is public."""
        return self.blanked(super().public(tables))

    def blanked(self, table: Any) -> Any:
        """Give a table without the cards of those among its items that some seat does not see."""
        everyone, fields = 2**self.game.players - 1, dict(vars(table))
        piles = self.game._contents["program"]["piles"]  # type: ignore[attr-defined]
        hidden = {pile["name"] for pile in piles if pile["seen_by"] & everyone != everyone}
        for item in getattr(table, "_items", ()):
            if item.pile in hidden:
                fields = _with(fields, item.path, (None,) * len(item.of(table)))
        return dataclasses.replace(table, **fields)

    def tell(self, step: Step) -> Iterator[Remark]:
        """Say what happened."""
        is_deal = kind_of(step.before) == "deal" and step.actor < 0
        if is_deal:
            card = step.name.partition(" ")[2] or step.name
            self._dealt.setdefault(self._way(step), []).append(None if card == "?" else card)
        goes_on = is_deal and kind_of(step.after) == "deal" and step.after.current_player < 0
        if self._dealt and (step.notes or not goes_on):
            yield None, "dealt " + "; ".join(_cards(cards) + way for way, cards in self._dealt.items())
            self._dealt.clear()
        if step.actor >= 0:
            yield step.actor, "chose " + re.sub(r" \?$", " (an unseen card)", step.name)
        elif not is_deal:
            yield None, f"chance gave {step.name}"
        yield from self.noted(step.notes)

    def noted(self, notes: Iterable[str]) -> Iterator[Remark]:
        """Say what came to light, with the piles in words."""
        for note in notes:
            yield None, re.sub(r"^\S+(?= goes| holds)|(?<= from )\S+|(?<= to )\S+", self._pile_name, note)

    def _way(self, step: Step) -> str:
        """Say where a deal went, and from which seat, unless the rules have moved that card on since."""
        before, after = step.before._raw_table, step.after._raw_table
        moved = {word for note in step.notes if " goes " in note for word in note.split()}
        changes = {
            _name(item): (len(item.of(after)) - len(item.of(before)), item.seat)
            for item in self._piles.values()
            if item.pile not in moved
        }
        sources = [
            f" from {name}" for name, (change, seat) in changes.items() if change < 0 and seat is not None
        ]
        ends = [f" to {name}" for name, (change, _) in changes.items() if change > 0]
        return "".join(each[0] for each in (sources, ends) if len(each) == 1)

    def _pile_name(self, found: re.Match[str]) -> str:
        return _name(self._piles[found[0]]) if found[0] in self._piles else found[0]


def _cards(cards: list[str | None]) -> str:
    if any(cards):
        return pile_words(sorted(cards, key=lambda card: (card is None, card or "")))
    return "a card" if len(cards) == 1 else f"{len(cards)} cards"


def _with(whole: Any, path: Sequence[Any], part: Any) -> Any:
    """Give a copy of nested tuples and dicts, with `part` at `path`."""
    if not path:
        return part
    key, inner = path[0], _with(whole[path[0]], path[1:], part)
    return {**whole, key: inner} if isinstance(whole, dict) else (*whole[:key], inner, *whole[key + 1 :])


def _name(item: Item) -> str:
    # Such labels as "passed", "taken" and "turned up" are no nouns.
    label = item.label + " pile" * item.label.endswith(("ed", "en", " up", " down"))
    return f"the {label}" if item.seat is None else f"seat {item.seat}'s {label}"
