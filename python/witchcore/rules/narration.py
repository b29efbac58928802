"""A game in words, for the terminal and the pages: what has happened."""

import itertools
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

from witchcore._core import State
from witchcore.rules.guide import Step

#: Who did something, which may be "" for nobody in particular, and what they did.
Line = tuple[str, str]
#: How many steps the game had taken afterwards, the seat that did something if any did, and what it did.
Entry = tuple[int, int | None, str]

# A guide that begins in the middle of a game is first shown this many decisions.
_REMEMBERED = 2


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


def _public_events(state: State[Any], start: int) -> list[tuple[int, str]]:
    """Give each step from `start` on, with only what every seat saw of it."""
    public = []
    by_seat = [events(state, seat)[start:] for seat in range(state.game.players)]
    for step, *seen in zip(state.history()[start:], *by_seat, strict=True):
        accounts = [text.split("; ") for _, text in seen]
        name = next((account[0] for account in accounts if account[0] != step), step)
        notes = [note for note in accounts[0][1:] if all(note in account[1:] for account in accounts)]
        public.append((seen[0][0], "; ".join([name, *notes])))
    return public


class News:
    """Follows a game from step `start`: for one seat, or with `None` for an onlooker.

    The onlooker sees everything, or with `is_public` only what every seat does. The guide that words it
    for a seat gets nothing but that seat's views.
    """

    def __init__(self, state: State[Any], seat: int | None, start: int = 0, is_public: bool = False) -> None:
        self._state, self._seat, self._is_public = state, seat, is_public
        self._guide = state.game.guide()
        earlier = events(state, 0)[:start]
        decisions = [step for step, (actor, _) in enumerate(earlier) if actor >= 0]
        self._told = decisions[-_REMEMBERED] if len(decisions) >= _REMEMBERED else 0
        # Stops at chance steps too, which shows what each step changed: whose hand a card went to, say.
        self._follower = state.game.new_state(0, chance="manual", history=state.history()[: self._told])
        if earlier:
            next(self.instalments([len(earlier)]))

    def entries(self) -> list[Entry]:
        """Give who did what since the last call, with one entry for each seat's run of steps."""
        return self._entries(self._untold())

    def lines(self) -> list[Line]:
        """Give the entries with the seats in words."""
        return next(self.instalments([len(self._state.history())]))

    def instalments(self, ends: Iterable[int]) -> Iterator[list[Line]]:
        """Give the lines in parts, each of which goes on until as many steps are told as `ends` says."""
        first, steps = self._told, self._untold()
        for end in ends:
            entries = self._entries(steps[self._told - first : end - first])
            yield [(self._name(seat), words) for _, seat, words in entries]

    def _untold(self) -> list[tuple[str, tuple[int, str]]]:
        state, told = self._state, self._told
        seen = _public_events(state, told) if self._is_public else events(state, self._seat)[told:]
        return list(zip(state.history()[told:], seen, strict=True))

    def _entries(self, steps: Iterable[tuple[str, tuple[int, str]]]) -> list[Entry]:
        runs = [list(run) for _, run in itertools.groupby(self._remarks(steps), itemgetter(1))]
        return [(*run[-1][:2], _joined(phrase for _, _, phrase in run)) for run in runs]

    def _remarks(self, steps: Iterable[tuple[str, tuple[int, str]]]) -> Iterator[Entry]:
        before = self._follower.view(self._seat or 0)
        for name, (actor, text) in steps:
            self._follower.apply(name)
            self._told += 1
            after = self._follower.view(before.seat)
            seen, *notes = text.split("; ")
            step = Step(actor, seen, notes, before, after, for_onlooker=self._seat is None)
            yield from ((self._told, *remark) for remark in self._guide.tell(step))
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
        elif verb == last_verb and verb != "seat" and ": " not in phrase:
            text += f", {rest}"
        else:
            text += f"; {phrase}"
        if (times := len(list(run))) > 1:
            text += f" (x{times})"
        last_verb = verb
    return text.lstrip("; ")
