"""A game in words, for the terminal and the pages: what has happened."""

import itertools
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

from witchcore._core import State
from witchcore.rules.guide import Remark, Step

#: Who did something, which may be "" for nobody in particular, and what they did.
Line = tuple[str, str]


def events(state: State[Any], seat: int | None) -> list[tuple[int, str]]:
    """Give each step's actor and text: as `seat` saw it, or with all that any seat learned from it."""
    if seat is not None:
        return state.view(seat).events()
    accounts = [state.view(each).events() for each in range(state.game.players)]
    whole = []
    for name, *seen in zip(state.history(), *accounts, strict=True):
        notes = dict.fromkeys(note for _, text in seen for note in text.split("; ")[1:])
        whole.append((seen[0][0], "; ".join([name, *notes])))
    return whole


class News:
    """Follows a game for one seat, or with `None` for an onlooker who sees everything.

    The guide that words it for a seat gets nothing but that seat's views.
    """

    def __init__(self, state: State[Any], seat: int | None) -> None:
        self._state, self._seat = state, seat
        self._guide = state.game.guide()
        # Stops at chance steps too, which shows what each step changed: whose hand a card went to, say.
        self._follower = state.game.new_state(0, chance="manual")
        #: How many steps have been told.
        self.told = 0

    def lines(self) -> list[Line]:
        """Give who did what since the last call, with one line for each seat's run of steps."""
        return next(self.instalments([len(self._state.history())]))

    def instalments(self, ends: Iterable[int]) -> Iterator[list[Line]]:
        """Give the lines in parts, each of which goes on until as many steps are told as `ends` says."""
        steps = list(zip(self._state.history(), events(self._state, self._seat), strict=True))
        for end in ends:
            runs = itertools.groupby(self._remarks(steps[self.told : end]), itemgetter(0))
            yield [(self._name(seat), _joined(phrase for _, phrase in run)) for seat, run in runs]

    def _remarks(self, steps: Iterable[tuple[str, tuple[int, str]]]) -> Iterator[Remark]:
        before = self._follower.view(self._seat or 0)
        for name, (actor, text) in steps:
            self._follower.apply(name)
            self.told += 1
            after = self._follower.view(before.seat)
            seen, *notes = text.split("; ")
            yield from self._guide.tell(
                Step(actor, seen, notes, before, after, for_onlooker=self._seat is None)
            )
            before = after

    def _name(self, seat: int | None) -> str:
        return "" if seat is None else "you" if seat == self._seat else f"seat {seat}"


def _joined(phrases: Iterable[str]) -> str:
    """Join phrases, saying a repeated one once and not repeating a verb: "drew milk (x2), sugar"."""
    text = last_verb = ""
    for phrase, run in itertools.groupby(phrases):
        verb, _, rest = phrase.partition(" ")
        if not verb:
            # A replay may have told the first half of this phrase a step earlier.
            text += phrase if text else f"...{phrase}"
        elif verb == last_verb and verb != "seat":
            text += f", {rest}"
        else:
            text += f"; {phrase}"
        if (times := len(list(run))) > 1:
            text += f" (x{times})"
        last_verb = verb
    return text.lstrip("; ")
