"""A guide's words, with the players' names in the place of their seats."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from witchcore._core import View
from witchcore.core.game import Game
from witchcore.core.table import Table
from witchcore.match.prompt import Choice, Event, Prompt, Row

LONGEST_NAME = 40


def can_be_names(names: Sequence[str]) -> bool:
    """Tell whether the names differ, and each is short and stays text on one line."""
    are_plain = all(name.strip() and name.isprintable() and len(name) <= LONGEST_NAME for name in names)
    return are_plain and len(set(names)) == len(names)


def seat_names(game: Game[Any]) -> tuple[str, ...]:
    """Give the names of players who have none."""
    return tuple(f"seat {seat}" for seat in range(game.players))


class Wording:
    """Words for one player, or with `None` for an onlooker. It has no state, so it can tell no secret."""

    def __init__(self, game: Game[Any], names: Sequence[str], seat: int | None) -> None:
        self._guide, self._seat = game.guide(), seat
        self._names = {
            plain: name for plain, name in zip(seat_names(game), names, strict=True) if name != plain
        }

    def named(self, text: str) -> str:
        """Put in the names. Give it no text that has them already, since a name may look like a seat."""

        def name(found: re.Match[str]) -> str:
            own = self._names.get(found[1].lower())
            return found[0] if own is None else own + "'s card" * bool(found[2])

        return re.sub(r"\b([Ss]eat \d+)\b( card\b)?", name, text)

    def event(self, step: int, actor: int | None, what: str) -> Event:
        """Tell what `actor` did."""
        who = "" if actor is None else "you" if actor == self._seat else f"seat {actor}"
        words = f"{who} {what}".lstrip()
        return Event(step, self.named(who), self.named(what), self.named(f"{words[:1].upper()}{words[1:]}."))

    def table(self, table: Table, view: View[Any] | None) -> tuple[Row, ...]:
        """Give the table's lines, and with a view what is printed on the cards in play."""
        reminders = () if view is None else self._guide.reminders(view)
        return self._rows([*self._guide.table_lines(table, self._seat), *reminders])

    def menu(self, view: View[Any]) -> tuple[Choice, ...]:
        """Give the menu of the pending decision."""
        guide, lines = self._guide, []
        for number, name in enumerate(guide.menu(view), 1):
            label, meaning = guide.absolute(guide.label(view, name), view.seat), guide.meaning(view, name)
            meaning = "" if meaning in label else meaning
            lines.append(Choice(name, self.named(label), self.named(meaning), number))
        return tuple(lines)

    def asking(self, view: View[Any], news: Iterable[Event], serial: int = 0) -> Prompt:
        """Ask for the pending decision."""
        assert view.decision is not None
        guide, menu, legal = self._guide, self.menu(view), view.legal_names()
        return Prompt(
            news=tuple(map(str, news)),
            rows=self.table(view.table, view),
            question=self.named(guide.question(view)),
            choices=tuple(choice for choice in menu if choice.name in legal),
            menu=menu,
            remaining=view.decision.remaining,
            notes=self._rows(guide.essentials(view)),
            explanation=self.named(guide.explanation(view)),
            serial=serial,
        )

    def _rows(self, rows: Iterable[Row]) -> tuple[Row, ...]:
        return tuple((self.named(label), self.named(text)) for label, text in rows)


def prompt_of(view: View[Any]) -> Prompt:
    """Ask from a view alone. That holds no earlier tables, so the news gives the steps by their names."""
    game, events = view.game, view.events()
    guide, wording = game.guide(), Wording(game, seat_names(game), view.seat)
    last = max((step for step, (actor, _) in enumerate(events) if actor == view.seat), default=0)
    news = []
    for step, (actor, text) in enumerate(events[last:], last + 1):
        name, *notes = text.replace(" ?", " (hidden)").split("; ")
        what = f"chose {guide.absolute(name, actor)}" if actor >= 0 else f"chance gave {name}"
        news.append(wording.event(step, actor if actor >= 0 else None, "; ".join([what, *notes])))
    return wording.asking(view, news)
