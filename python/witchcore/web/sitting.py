"""One game between a person and bots. All that it gives out before the end is made from the person's view."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, NamedTuple

from witchcore import BotError, Record, State, View
from witchcore.core.players import Player
from witchcore.match.opponents import Opponents
from witchcore.pictures import analyses, layout, scene
from witchcore.rules import narration
from witchcore.tools import shown
from witchcore.web.refusals import Refusal

_ADVISER = "mcts"


class Opponent(NamedTuple):
    """A bot, and the name that the page shows for it."""

    name: str
    player: Player


class Sitting:
    """The person in `seat` against `opponents`, by seat. It waits only where the person has a choice."""

    def __init__(self, state: State[Any], seat: int, opponents: Mapping[int, Opponent]) -> None:
        self.seat = seat
        #: Rises with every change. A request names the version that it answers, so a stale one is known.
        self._version = 0
        self._lock = threading.Lock()
        self._guide = state.game.guide()
        self._names = [opponents[each].name if each != seat else "you" for each in range(state.game.players)]
        self._bots = Opponents(state, {each: opponent.player for each, opponent in opponents.items()})
        #: Whether the game has ended. It can be read while a bot thinks.
        self.is_over = False
        self._state = state
        self._play_on()
        #: The number of steps before each of the person's choices, the pending one included.
        self._stops = [len(state.history())]
        self._retell()

    @property
    def caption(self) -> str:
        """The game and its options."""
        return f"{self._guide.game.title}: {self._guide.game.setting}"

    def show(self) -> dict[str, Any]:
        """Give all that the page shows."""
        with self._lock:
            view, guide = self._state.view(self.seat), self._guide
            panels = scene.panels(view, self._names)
            return {
                "version": self._version,
                "title": view.game.title,
                "setting": view.game.setting,
                "wide": layout.filled(layout.around_table(view.game), panels),
                "narrow": layout.filled(layout.in_column(view.game, self.seat), panels),
                "log": list(self._log),
                "question": self._question(view),
                "moves": [self._button(view, name) for name in view.legal_names()],
                "can_undo": len(self._stops) > 1,
                "is_over": view.is_terminal,
                "rules": [guide.goal, *([] if view.is_terminal else [guide.explanation(view)])],
                "glossary": list(guide.glossary()),
                # The seed gives away every hidden card. It is text, since JavaScript would round it.
                "seed": str(self._state.seed) if view.is_terminal else None,
            }

    def move(self, version: int, name: str) -> None:
        """Make the person's move, and the bots' moves after it."""
        with self._at(version):
            if name not in self._state.legal_names():
                raise Refusal(f"{shown(name)} is not a legal move now.")
            self._state.apply(name)
            try:
                self._play_on()
            except BotError:
                self._rewind()
                raise
            self._stops.append(len(self._state.history()))
            self._log.append(self._news.lines())
            self._version += 1

    def undo(self, version: int) -> None:
        """Go back to the person's last choice."""
        with self._at(version):
            if len(self._stops) == 1:
                raise Refusal("There is no move of yours to take back.")
            self._stops.pop()
            self._rewind()
            self._retell()
            self._version += 1

    def hint(self, version: int) -> list[analyses.Row]:
        """Give what a strong bot thinks of each of the person's moves."""
        with self._at(version):
            if self.is_over:
                raise Refusal("The game is over.")
            view = self._state.view(self.seat)
        return analyses.rows(analyses.as_analyst(_ADVISER, view.game), self._guide, view)

    def record(self) -> Record:
        """Give the record of the finished game."""
        with self._lock:
            if not self.is_over:
                message = "The record shows every hidden card, so it comes at the end of the game."
                raise Refusal(message, HTTPStatus.CONFLICT)
            return self._state.record()

    def close(self) -> None:
        """Let go of the bots."""
        with self._lock:
            self._bots.close()

    @contextmanager
    def _at(self, version: int) -> Iterator[None]:
        with self._lock:
            if version != self._version:
                raise Refusal("The game had already moved on, so nothing was done.", HTTPStatus.CONFLICT)
            yield

    def _play_on(self) -> None:
        state = self._state
        while not state.is_terminal:
            if state.current_player != self.seat:
                self._bots.move()
            elif len(names := state.legal_names()) == 1:
                state.apply(names[0])
            else:
                return
        self._bots.finish()
        self.is_over = True

    def _rewind(self) -> None:
        while len(self._state.history()) > self._stops[-1]:
            self._state.undo()
        self._bots.rewind()
        self.is_over = False

    def _retell(self) -> None:
        self._news = narration.News(self._state, self.seat)
        self._log = list(self._news.instalments(self._stops))

    def _button(self, view: View[Any], name: str) -> dict[str, str]:
        label, meaning = analyses.spelled(self._guide, view, name), self._guide.meaning(view, name)
        return {"name": name, "label": label, "meaning": "" if meaning in label else meaning}

    def _question(self, view: View[Any]) -> str:
        if view.decision is None:
            return self._guide.result(view, self.seat)
        left = view.decision.remaining
        return self._guide.question(view) + f" ({left} to go)" * (left > 1)
