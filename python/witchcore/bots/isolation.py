"""`--isolate`: a user's Python bot in a process of its own, where it still gets a `View`.

Both ends are here. Each line to the process is a pickled `(kind, value)`. Its answers are plain text, since
unpickling one would run the bot's code in our process after all.
"""

import base64
import contextlib
import functools
import os
import pickle
import sys
import tempfile
from pathlib import Path
from typing import Any

from witchcore import bots
from witchcore._base.errors import BotError, HostError
from witchcore._base.exports import pickled_from
from witchcore._base.text import printable
from witchcore._core import View
from witchcore.bots.process import Process
from witchcore.bots.programs.program import MAX_LINE
from witchcore.bots.users_bots import UsersBot, is_ours
from witchcore.core.game import Game

# Begins an answer that is the cause of a failure, and no move.
_FAILED = "!"


@pickled_from("witchcore._stored")
class Isolated(Process):
    """Plays the moves that `bot` would play here."""

    def __init__(self, bot: UsersBot, *, timeout: float) -> None:
        self._bot, self.__name__ = bot, bot.__name__
        # With -P, a user's `random.py` in the current folder does not displace the real module.
        super().__init__(
            [sys.executable, "-P", "-c", f"import {__name__} as it; it.serve()"], timeout=timeout
        )

    def as_built_in(self, game: Game[Any]) -> bots.BuiltIn | None:
        """Give the built-in bot that the file names, if it does, and if that one moves in time in `game`.

        Such a bot has to play here: its seeds give the others' away, so no user's process may be sent them.
        A file that cannot be loaded raises `BotError`.
        """
        view = game.new_state(0).view()
        with self, tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "bot")
            self.reset(0)
            try:
                answer = self._ask(view, lambda view: _line("built-in", (view, path)))
            except BotError as error:
                raise type(error)(f"{error}, as it was loaded") from None
            if answer:
                raise BotError(answer.removeprefix(_FAILED))
            try:
                with path.open("rb") as file:
                    bot = _BuiltInsOnly(file).load()
                self(view)
            except HostError:
                raise
            except Exception:
                # It is no built-in bot, or it has a fault, which the run will meet and count.
                return None
        return bot if isinstance(bot, bots.BuiltIn) else None

    @property
    def _name(self) -> str:
        return str(self._bot)

    def _start_message(self, view: View[Any], seed: int) -> bytes:
        is_known = self._program and self._program.has_answered
        return _line("start", (None if is_known else self._bot, seed))

    def _move_message(self, view: View[Any]) -> bytes:
        return _line("move", view)

    def _end_message(self, view: View[Any]) -> bytes:
        return _line("end", view)

    def _action(self, view: View[Any], answer: str) -> int:
        if answer.startswith(_FAILED):
            raise BotError(answer.removeprefix(_FAILED))
        return super()._action(view, answer)

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker has a Python of its own.
        return functools.partial(Isolated, timeout=self.timeout), (self._bot,)


class _BuiltInsOnly(pickle.Unpickler):
    """Opens a built-in bot with its plain settings, and so runs none of its sender's code."""

    def find_class(self, module: str, name: str) -> Any:
        kind = getattr(bots, name, None)
        if not (isinstance(kind, type) and issubclass(kind, bots.BuiltIn) and kind.__module__ == module):
            raise pickle.UnpicklingError(name)
        return kind


def _line(kind: str, value: object) -> bytes:
    return base64.b64encode(pickle.dumps((kind, value))) + b"\n"


def serve() -> None:
    """Play for the `Isolated` that started this process, until it hangs up."""
    # What the bot prints goes to standard error, and it reads an empty input.
    with open(os.dup(0), "rb") as messages, open(os.dup(1), "wb", buffering=0) as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        bot: Any = None
        failure, seed = None, 0
        for line in messages:
            kind, value = pickle.loads(base64.b64decode(line))
            try:
                if kind == "start":
                    if bot is None:
                        bot = value[0]
                        bot.move_in()
                    failure, seed = None, value[1]
                    bot.reset(seed)
                elif kind == "end":
                    bot._finish(value)
                elif kind == "built-in":
                    _hand_over(bot, *value)
                    answers.write(b"\n")
                    continue
                elif not failure:
                    answers.write(f"{value.game.actions[value._ask(bot, seed)]}\n".encode())
                    continue
            except BotError as error:
                failure = printable(str(error))
            # A failure between moves is told at the next.
            if kind in ("move", "built-in"):
                answers.write(f"{_FAILED}{failure}".encode()[:MAX_LINE] + b"\n")
                failure = None


def _hand_over(bot: UsersBot, view: View[Any], path: Path) -> None:
    """Write `bot` to `path` if it is a built-in one, after a first move, which may take longer."""
    if is_ours(bot.player) and isinstance(bot.player, bots.BuiltIn):
        with contextlib.suppress(BotError):
            bot(view)
            path.write_bytes(pickle.dumps(bot.player))
