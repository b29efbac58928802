"""`--isolate`: a user's Python bot in a process of its own, where it still gets a `View`.

Both ends are here. Each line to the process is a pickled `(kind, value)`. Its answers are plain text, since
unpickling one would run the bot's code in our process after all.
"""

import base64
import functools
import os
import pickle
import sys
from typing import Any

from witchcore._core import View
from witchcore._programs.program import MAX_LINE
from witchcore._text import printable
from witchcore.bots.process import Process
from witchcore.cli.users_bots import UsersBot
from witchcore.errors import BotError

# Begins an answer that is the cause of a failure, and no move.
_FAILED = "!"


class Isolated(Process):
    """Plays the moves that `bot` would play here."""

    def __init__(self, bot: UsersBot, *, timeout: float) -> None:
        self._bot = bot
        # With -P, a user's `random.py` in the current folder does not displace the real module.
        super().__init__(
            [sys.executable, "-P", "-c", f"import {__name__} as it; it.serve()"], timeout=timeout
        )

    @property
    def _name(self) -> str:
        return str(self._bot)

    def _start_message(self, view: View[Any], seed: int) -> bytes:
        return _line("start", (pickle.dumps(self._bot), seed))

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


def _line(kind: str, value: object) -> bytes:
    return base64.b64encode(pickle.dumps((kind, value))) + b"\n"


def serve() -> None:
    """Play for the `Isolated` that started this process, until it hangs up."""
    # What the bot prints goes to standard error, and it reads an empty input.
    with open(os.dup(0), "rb") as messages, open(os.dup(1), "wb", buffering=0) as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        load, failure = functools.cache(pickle.loads), None
        for line in messages:
            kind, value = pickle.loads(base64.b64decode(line))
            try:
                if kind == "start":
                    bot, failure = load(value[0]), None
                    bot.reset(value[1])
                elif kind == "end":
                    bot._finish(value)
                elif not failure:
                    answers.write(f"{value.game.actions[bot(value)]}\n".encode())
                    continue
            except BotError as error:
                failure = printable(str(error))
            # A failure between moves is told at the next.
            if kind == "move":
                answers.write(f"{_FAILED}{failure}".encode()[:MAX_LINE] + b"\n")
                failure = None
