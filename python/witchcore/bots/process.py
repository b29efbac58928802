"""`Process`: a bot in a process of its own. `docs/protocol.md` states what it reads and writes."""

from __future__ import annotations

import contextlib
import copy
import functools
import json
import numbers
import os
import shlex
import sys
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

from witchcore._base import checks
from witchcore._base.checks import check_version
from witchcore._base.errors import BotError, HostError, IllegalActionError, OptionError
from witchcore._base.exports import pickled_from
from witchcore._core import Messages, View
from witchcore.bots.programs.pool import Pool
from witchcore.bots.programs.program import Program, ProgramError

if TYPE_CHECKING:
    from witchcore.core.game import Game

PROTOCOL = 1
_FORMAT = 1
# JavaScript and others read every JSON number as a double.
_SEEDS = 2**53

_json = json.JSONEncoder(separators=(",", ":")).encode


@pickled_from("witchcore.bots")
class Process:
    """A program that reads a line of JSON for each move, and answers with the action's name.

    `command` is a list, and runs without a shell. The program has `timeout` seconds a move, and longer to
    start. A run ends the processes that it starts. If you call the bot yourself, `close` it or use `with`.
    """

    _program: Program | None = None
    #: Whether the latest move had to wait for the program to start.
    _was_starting = False
    #: The game and seat that the program has been told of, and without `reset`, the events up to then.
    _place: tuple[Game[Any], int] | None
    _history: list[tuple[int, str]]

    def __init__(self, command: Sequence[str | os.PathLike[str]], *, timeout: float = 1.0) -> None:
        require_programs()
        self._command, self.timeout = _checked_command(command), timeout
        self._pool = Pool(self.command, self._name)
        self._seed: int | None = None
        self._forget_game()

    @property
    def command(self) -> tuple[str, ...]:
        """The program and its arguments."""
        return self._command

    @property
    def timeout(self) -> float:
        """The seconds that the program has for a move."""
        return self._timeout

    @timeout.setter
    def timeout(self, seconds: float) -> None:
        self._timeout = checked_timeout(seconds)

    def reset(self, seed: SupportsIndex) -> None:
        """Take the seed of a new game."""
        self._seed = checks.seed(seed)
        self._forget_game()

    def __call__(self, view: View[Any]) -> int:
        """Give the id of the program's move. If it fails, this raises, and the next call starts it again."""
        if not isinstance(view, View):
            raise TypeError(f"a bot takes a View, not {checks.shown(view)}")
        if view.current_player != view.seat:
            raise IllegalActionError(f"seat {view.seat} is not to move")
        return self._action(view, self._ask(view, self._move_message))

    def _ask(self, view: View[Any], question: Callable[[View[Any]], bytes]) -> str:
        try:
            program, start = self._join(view)
            self._was_starting = not program.has_answered
            answer = self._pool.ask(program, start, question(view), self.timeout)
        except ProgramError as error:
            self._give_up()
            raise BotError(f"{self._name} {error}") from None
        except HostError as error:
            self._give_up()
            raise HostError(f"this machine cannot start {self._name}: {error}") from None
        except BaseException:
            self._give_up()
            raise
        return answer.decode(errors="replace").strip()

    def close(self) -> None:
        """End the program, and all that it has started. Another call of the bot starts it again."""
        self._release()
        self._pool.leave(self)

    def _close(self) -> None:
        self.close()

    def _finish(self, view: View[Any]) -> None:
        """Tell the program how the game ended. No move is at stake, so a failure here is no fault."""
        if self._has_failed and not self._program:
            return
        try:
            program, start = self._join(view)
            program.send(start + self._end_message(view), time.monotonic() + self.timeout)
        except (ProgramError, HostError):
            self._give_up()
        except BaseException:
            self._give_up()
            raise
        self._release()

    def _join(self, view: View[Any]) -> tuple[Program, bytes]:
        """Give a program for the game of `view`, and the message that begins that game if it is due."""
        if not (self._program and self._program.kill.alive):
            self._program, self._place = self._pool.take(self), None
        place = (view.game, view.seat)
        goes_on = place == self._place
        if self._seed is None:
            # Without `reset`, only the events tell whether this is still the same game.
            before, self._history = self._history, view.events()
            goes_on &= len(before) < len(self._history) and before == self._history[: len(before)]
        if goes_on:
            return self._program, b""
        self._place, self._messages = place, Messages()
        return self._program, self._start_message(view, checks.seed(self._seed))

    def _forget_game(self) -> None:
        self._place, self._history, self._has_failed = None, [], False

    def _release(self) -> None:
        program, self._program = self._program, None
        if program:
            self._pool.give_back(program)

    def _give_up(self) -> None:
        program, self._program, self._has_failed = self._program, None, True
        if program:
            self._pool.discard(program)

    # What follows is the protocol.

    def _start_message(self, view: View[Any], seed: int) -> bytes:
        return f'{_start_of(view.game)},"seat":{view.seat},"seed":{seed % _SEEDS}}}\n'.encode()

    def _move_message(self, view: View[Any]) -> bytes:
        return self._messages.move_line(view)

    def _end_message(self, view: View[Any]) -> bytes:
        return self._messages.end_line(view)

    def _action(self, view: View[Any], answer: str) -> int:
        try:
            return view._admit(answer)
        except IllegalActionError as error:
            self._give_up()
            error.args = (f"{self._name} gave no legal move: {error}",)
            raise

    @property
    def _name(self) -> str:
        return f"the program `{shlex.join(self.command)}`"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __del__(self) -> None:
        if hasattr(self, "_pool"):
            self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.command)!r}, timeout={self.timeout:g})"

    def __copy__(self) -> Self:
        """Give a bot for another seat. It draws on the same programs, so no more run than are in use."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self), _program=None)
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(self._added_by_subclass(), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        settings = {"command": self.command, "timeout": self.timeout, "seed": self._seed}
        return {"format": _FORMAT, **settings, "attributes": self._added_by_subclass()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version("the bot's format", state["format"], _FORMAT)
        vars(self).update(state["attributes"])
        Process.__init__(self, state["command"], timeout=state["timeout"])
        self._seed = state["seed"]

    def _added_by_subclass(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _OWN}


_OWN = {
    "_command",
    "_timeout",
    "_pool",
    "_program",
    "_seed",
    "_place",
    "_history",
    "_has_failed",
    "_messages",
    "_was_starting",
}


def require_programs() -> None:
    """Refuse Windows, which has neither the pipes nor the process groups that a `Program` relies on."""
    if sys.platform == "win32":
        raise HostError(
            "a bot in a process of its own (a program, a folder of entries, --isolate or --timeout) needs "
            "Linux or macOS; on Windows, use WSL"
        )


def checked_timeout(timeout: object) -> float:
    """Give a time limit as a float."""
    if not isinstance(timeout, numbers.Real) or checks.is_bool(timeout):
        raise TypeError(f"timeout must be a number of seconds, not {checks.shown(timeout)}")
    with contextlib.suppress(OverflowError):
        if (seconds := float(timeout)) > 0:
            return seconds
    raise OptionError(f"timeout must be more than 0 seconds, not {checks.shown(timeout)}")


def _checked_command(command: object) -> tuple[str, ...]:
    if not isinstance(command, list | tuple) or not all(isinstance(w, str | os.PathLike) for w in command):
        raise TypeError(
            f"command must be a list of strings, as in ['node', 'bot.js'], not {checks.shown(command)}"
        )
    words = tuple(map(os.fsdecode, command))
    with contextlib.suppress(UnicodeError):
        if words and words[0] and b"\0" not in os.fsencode("".join(words)):
            return words
    raise OptionError(f"{checks.shown(command)} is not a valid command")


@functools.lru_cache(16)
def _start_of(game: Game[Any]) -> str:
    """Give the part of the start line that is the same in every game, the cards among it."""
    fields = {"protocol": PROTOCOL, "game": game.name, "options": dict(game.options), "cards": game.cards}
    return _json({"type": "start", **fields})[:-1]
