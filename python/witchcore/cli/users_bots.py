"""A bot from a user's Python file or module."""

import contextlib
import functools
import importlib
import os
import sys
import traceback
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from witchcore._checks import nearest, shown, shown_path
from witchcore._core import View
from witchcore.errors import BotError
from witchcore.runs.players import Player, as_player, own_copy


def is_ours(player: Player) -> bool:
    """Tell whether `player` is of one of the classes in `witchcore.bots`."""
    return type(player).__module__.startswith("witchcore.bots.")


class UsersBot:
    """A bot from a user's code. A file travels as its text, so a worker needs no copy of it."""

    def __init__(self, origin: str, name: str, source: bytes | None) -> None:
        self._origin, self._name, self._source = origin, name, source

    @functools.cached_property
    def player(self) -> Player:
        """The bot itself. It loads at first use, since Dask reports a failure to unpickle poorly."""
        with self._blamed("cannot be loaded"):
            module = _module(self._origin, self._source)
        if not hasattr(module, self._name):
            hint = nearest(self._name, vars(module))
            raise BotError(f"{shown_path(self._origin)} has no bot {shown(self._name)}{hint}")
        with self._blamed("cannot be loaded"):
            bot = getattr(module, self._name)
            return own_copy(as_player(bot() if isinstance(bot, type) else bot))

    @property
    def _unwrapped(self) -> Player:
        """What a run seats in our place: a bot that it does not call view by view, and no other."""
        if not is_ours(self.player):
            raise AttributeError("_unwrapped")
        return self.player

    def reset(self, seed: int) -> None:
        """Pass on the start of a game, if the bot wants to know."""
        if begin := getattr(self.player, "reset", None):
            with self._blamed("failed"):
                begin(seed)

    def __call__(self, view: View[Any]) -> int:
        """Give the id of the bot's move."""
        player = self.player
        try:
            return view._admit(player(view))
        except (Exception, SystemExit) as error:
            raise self._error("failed", error) from error

    def _finish(self, view: View[Any]) -> None:
        if finish := getattr(vars(self).get("player"), "_finish", None):
            finish(view)

    def __str__(self) -> str:
        return f"the bot {self._origin}:{self._name}"

    def __reduce__(self) -> tuple[Any, ...]:
        return UsersBot, (self._origin, self._name, self._source)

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
        frames = [each for each in frames if each.filename == self._origin] or frames
        where = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
        return BotError(f"{self} {what}: {type(error).__name__}: {error}{where}")


@functools.cache
def _module(origin: str, source: bytes | None) -> types.ModuleType:
    # As when Python runs a script, what lies beside the bot can be imported.
    folder = os.getcwd() if source is None else str(Path(origin).expanduser().resolve().parent)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    if source is None:
        return importlib.import_module(origin)
    # A name of its own, so that a bot in `random.py` does not displace the real module.
    module = types.ModuleType(f"_witchcore_bot_{abs(hash((origin, source)))}")
    module.__file__ = origin
    sys.modules[module.__name__] = module
    exec(compile(source, origin, "exec"), vars(module))
    return module
