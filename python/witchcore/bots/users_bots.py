"""A bot from a user's Python file or module."""

import contextlib
import copy
import functools
import importlib
import os
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from witchcore._base.checks import nearest, shown, shown_path
from witchcore._base.errors import BotError, HostError
from witchcore._base.exports import pickled_from
from witchcore._core import View
from witchcore.bots.batched import Batched
from witchcore.bots.entries import bot_name
from witchcore.bots.search import Search
from witchcore.bots.users_code import UsersCode
from witchcore.core.players import Player, as_player
from witchcore.core.seat import own_copy


def is_ours(player: Player) -> bool:
    """Tell whether `player` is of one of the classes in `witchcore.bots`."""
    return type(player).__module__ == "witchcore.bots"


@pickled_from("witchcore._stored")
class UsersBot:
    """The bot that `code` has under `name`, or its only one. It runs among that code's own modules."""

    def __init__(self, origin: str, name: str, code: UsersCode) -> None:
        self._origin, self._name, self.code = origin, name, code
        #: As results name it. Files are often called alike, and then only their folders tell them apart.
        self.__name__ = "/".join(Path(origin).parts[-2:]) + f":{name}" * bool(name)

    @functools.cached_property
    def player(self) -> Player:
        """The bot itself. It loads at first use, since Dask reports a failure to unpickle poorly."""
        with self._blamed("cannot be loaded"):
            module = self.code.module()
            name = self._name or self.code.run(bot_name, module, self.code.source())
        if not self.code.run(hasattr, module, name):
            hint = nearest(self._name, vars(module))
            raise BotError(f"{shown_path(self._origin)} has no bot {shown(self._name)}{hint}")
        with self._blamed("cannot be loaded"):
            return self.code.run(_seated, module, name)

    @functools.cached_property
    def _unwrapped(self) -> Player:
        """What a run seats in our place: a bot that it does not call view by view, and no other."""
        if not is_ours(self.player):
            raise AttributeError("_unwrapped")
        bot: Any = copy.copy(self.player)
        if isinstance(bot, Batched | Search):
            bot.function = functools.partial(self.code.run, bot.function)
        elif hasattr(bot, "_native"):
            # Numba looks a function's module up by name as it compiles.
            bot._native = functools.partial(self.code.run, bot._native)
        return bot  # type: ignore[no-any-return]

    def move_in(self) -> None:
        """Take over a process. A file that was handed in, with no name given, expects its data beside it."""
        self.code.take_over()
        if not self._name and self.code.file:
            # A worker on another machine may lack the folder.
            with contextlib.suppress(OSError):
                os.chdir(os.path.dirname(self.code.file))

    @property
    def _remembers(self) -> bool:
        return hasattr(self.player, "reset")

    def reset(self, seed: int) -> None:
        """Pass on the start of a game, if the bot wants to know."""
        if begin := getattr(self.player, "reset", None):
            with self._blamed("failed"):
                self.code.run(begin, seed)

    def __call__(self, view: View[Any]) -> int:
        """Give the id of the bot's move."""
        player = self.player
        try:
            return view._admit(self.code.run(player, view))
        except HostError:
            raise
        except (Exception, SystemExit) as error:
            raise self._error("failed", error) from error

    def _finish(self, view: View[Any]) -> None:
        if finish := getattr(vars(self).get("player"), "_finish", None):
            self.code.run(finish, view)

    def _close(self) -> None:
        if close := getattr(vars(self).get("player"), "_close", None):
            self.code.run(close)

    def __str__(self) -> str:
        return f"the bot {self._origin}" + f":{self._name}" * bool(self._name)

    def __reduce__(self) -> tuple[Any, ...]:
        return UsersBot, (self._origin, self._name, self.code)

    @contextlib.contextmanager
    def _blamed(self, what: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            raise self._error(what, error) from error

    def _error(self, what: str, error: BaseException) -> BotError:
        """Put the cause into words, since a user's own exception may not unpickle in another process."""
        ours = (str(Path(__file__).parents[1]) + os.sep, "<", contextlib.__file__, importlib.__file__)
        frames = [
            each for each in traceback.extract_tb(error.__traceback__) if not each.filename.startswith(ours)
        ]
        frames = [each for each in frames if each.filename == self.code.file] or frames
        where = ""
        if frames:
            file = self._origin if frames[-1].filename == self.code.file else frames[-1].filename
            where = f" ({file}, line {frames[-1].lineno})"
        kind = "" if isinstance(error, BotError) else f"{type(error).__name__}: "
        return BotError(f"{self} {what}: {kind}{error}{where}")


def _seated(module: object, name: str) -> Player:
    bot = getattr(module, name)
    return own_copy(as_player(bot() if isinstance(bot, type) else bot))
