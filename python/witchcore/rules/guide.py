"""The plain guide, which works for any game from its names alone."""

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from witchcore._core import State, View
from witchcore.core.describe import payoffs
from witchcore.core.game import Game
from witchcore.core.table import Table

#: A seat, or `None` for nobody in particular, and a phrase in the past tense that says what it did.
#: A phrase that starts with a space goes on from the one before.
Remark = tuple[int | None, str]


class Step(NamedTuple):
    """One step as a seat saw it, with that seat's views before and after."""

    #: Negative for chance.
    actor: int
    #: The step's name, with `?` for what is hidden.
    name: str
    #: What came to light.
    notes: list[str]
    before: View[Any]
    after: View[Any]
    #: Whether it is told to someone who has no seat, and to whom no card is "yours".
    for_onlooker: bool = False


class Guide:
    """Words for one game. A subclass fills in the tables, and overrides what needs a look at the view."""

    #: Whether people who share a screen have anything to hide.
    has_secrets: ClassVar[bool] = True
    #: How to win, with `{name}` for an option's value. By default, the game's summary.
    rules: ClassVar[str] = ""
    #: What else a player must know, which the rules' text adds.
    details: ClassVar[str] = ""
    #: For each ending, why it gives the winners that it does.
    endings: ClassVar[Mapping[str, str]] = {}
    #: A style of rich's for each word that has a colour.
    colors: ClassVar[Mapping[str, str]] = {}
    #: For each kind of decision, what to ask and what `help` adds.
    decisions: ClassVar[Mapping[str, tuple[str, str]]] = {}

    def __init__(self, game: Game[Any]) -> None:
        self.game = game
        self.goal = self._with_options(self.rules) or game._spec.summary

    def team(self, seat: int) -> str:
        """Name the seat's team, or give "" where there are none."""
        return f"team {self.game.teams[seat]}" if len(set(self.game.teams)) < self.game.players else ""

    def seat_name(self, seat: int, *remarks: str) -> str:
        """Name a seat, with any remarks and its team in brackets."""
        inside = ", ".join(filter(None, [*remarks, self.team(seat)]))
        return f"seat {seat} ({inside})" if inside else f"seat {seat}"

    def result(self, position: State[Any] | View[Any], you: int | None = None) -> str:
        """Say how a finished game ended."""
        winners = " and ".join(self.seat_name(seat, "you" * (seat == you)) for seat in position.winners())
        ending = "The game stopped at its length cap" if position.is_truncated else "The game is over"
        return f"{ending}: {winners or 'nobody'} won.{payoffs(position)}"

    def reason(self, view: View[Any]) -> str:
        """Say why a finished game ended as it did, from what all can see."""
        ending = view.ending or ""
        plain = "" if view.is_truncated or len(self.game.endings) < 2 else f"The ending was: {ending}."
        return self._with_options(self.endings.get(ending, plain))

    def rules_text(self) -> str:
        """Give the rules, and then the terms."""
        terms = "\n".join(f"{term}: {meaning}" for term, meaning in self.glossary())
        parts = [f"{self.game.title}: {self.game.setting}", self.goal, self.details, terms]
        return "\n\n".join(filter(None, parts))

    def table_lines(self, table: Table, you: int | None = None) -> Iterator[tuple[str, str]]:
        """Give the lines of the table, with teams named and the seat `you` marked."""
        for label, text in table.lines():
            if match := re.fullmatch(r"seat (\d+)", label):
                label = self.seat_name(int(match[1]), "you" * (int(match[1]) == you))
            yield label, text

    def public(self, tables: Sequence[Any]) -> Any:
        """Give what all see, from each seat's table: by default, `None` wherever they differ.

        A game whose tables show what a seat has worked out must blank that itself. Seats that agree on it
        by luck would otherwise learn so, and with it something of each other's cards.
        """
        names = [field.name for field in dataclasses.fields(tables[0])]
        common = {name: _common([getattr(table, name) for table in tables]) for name in names}
        return dataclasses.replace(tables[0], **common)

    def question(self, view: View[Any]) -> str:
        """Ask for the pending decision."""
        return self._decision(view)[0]

    def explanation(self, view: View[Any]) -> str:
        """Explain the pending decision."""
        return f"Now: {self._decision(view)[1]}"

    def menu(self, view: View[Any]) -> list[str]:
        """List the moves in the order of their numbers. One that is not legal now may keep its place."""
        return view.legal_names()

    def label(self, view: View[Any], name: str) -> str:
        """Give what the menu calls the move `name`."""
        return name

    def essentials(self, view: View[Any]) -> Iterator[tuple[str, str]]:
        """Give lines to go just above the menu: what the decision needs, even on a low screen."""
        yield from ()

    def meaning(self, view: View[Any], name: str) -> str:
        """Say what the legal move `name` would do, or give "" if the name says it all."""
        spelled = self.absolute(name, view.seat)
        return "" if spelled == name else spelled

    def reminders(self, view: View[Any]) -> Iterator[tuple[str, str]]:
        """Give lines to go below the table: what is printed on the cards in play."""
        yield from ()

    def glossary(self) -> Iterator[tuple[str, str]]:
        """Give the game's terms, each with its meaning."""
        yield from ()

    def tell(self, step: Step) -> Iterator[Remark]:
        """Say what happened. It is called with the steps in order, and may remember two decisions back."""
        yield step.actor if step.actor >= 0 else None, self.absolute(step.name, step.actor)
        for note in step.notes:
            yield None, note

    def absolute(self, text: str, actor: int) -> str:
        """Turn each `+K`, which counts from the actor, into the seat's own number."""
        return re.sub(r"\+(\d+)", lambda match: f"seat {(actor + int(match[1])) % self.game.players}", text)

    def _with_options(self, text: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda match: str(self.game.options.get(match[1], match[0])), text)

    def _decision(self, view: View[Any]) -> tuple[str, str]:
        kind = kind_of(view)
        return self.decisions.get(kind, (f"Your move ({kind}).", "choose one of the moves that are listed."))


def _common(values: Sequence[Any]) -> Any:
    if all(value == values[0] for value in values):
        return values[0]
    if all(type(value) is tuple and len(value) == len(values[0]) for value in values):
        return tuple(map(_common, zip(*values, strict=True)))
    if all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):
        return {key: _common([value[key] for value in values]) for key in values[0]}
    return None


def kind_of(view: View[Any]) -> str:
    """Give the kind of the pending step, or "" at the end."""
    return view.decision.kind if view.decision else ""
