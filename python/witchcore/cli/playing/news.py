"""What has happened since a seat last looked, in a few lines."""

import itertools
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

from witchcore._core import State
from witchcore._kit.guide import Remark, Step
from witchcore.catalog import guide_for


class News:
    """Follows a game for one seat. The guide that words it gets nothing but that seat's views."""

    def __init__(self, state: State[Any], seat: int) -> None:
        self._state, self._seat = state, seat
        self._guide = guide_for(state.game)
        # Stops at chance steps too, which shows what each step changed: whose hand a card went to, say.
        self._follower = state.game.new_state(0, chance="manual")
        #: How many steps have been told.
        self.told = 0

    def lines(self) -> list[tuple[str, str]]:
        """Give who did what since the last call, with one line for each seat's run of steps."""
        return [
            (self._name(seat), _joined(phrase for _, phrase in run))
            for seat, run in itertools.groupby(self._remarks(), itemgetter(0))
        ]

    def _remarks(self) -> Iterator[Remark]:
        events = self._state.view(self._seat).events()[self.told :]
        before = self._follower.view(self._seat)
        for name, (actor, text) in zip(self._state.history()[self.told :], events, strict=True):
            self._follower.apply(name)
            self.told += 1
            after = self._follower.view(self._seat)
            seen, *notes = text.split("; ")
            yield from self._guide.tell(Step(actor, seen, notes, before, after))
            before = after

    def _name(self, seat: int | None) -> str:
        return "" if seat is None else "you" if seat == self._seat else f"seat {seat}"


def _joined(phrases: Iterable[str]) -> str:
    """Join phrases, saying a repeated one once and not repeating a verb: "drew milk (x2), sugar"."""
    text = last_verb = ""
    for phrase, run in itertools.groupby(phrases):
        verb, _, rest = phrase.partition(" ")
        if not verb:
            text += phrase
        elif verb == last_verb and verb != "seat":
            text += f", {rest}"
        else:
            text += f"; {phrase}"
        if (times := len(list(run))) > 1:
            text += f" (x{times})"
        last_verb = verb
    return text.lstrip("; ")
