"""Bots by name: built in, `file.py:name`, `module:name` or `exec:COMMAND`."""

import functools
import os
import shlex
import shutil
from typing import Any

from witchcore._base.checks import shown
from witchcore._base.errors import OptionError
from witchcore.bots.built_in import BuiltIn
from witchcore.bots.isolation import Isolated
from witchcore.bots.names import NAMES, named
from witchcore.bots.process import Process
from witchcore.bots.users_bots import UsersBot, is_ours
from witchcore.bots.users_code import UsersCode, is_python_file
from witchcore.core.game import Game
from witchcore.core.players import Player

HELP = f"{NAMES}, perfect, file.py:name, module:name or exec:COMMAND"
EXEC = "exec:"
TIMEOUT = 1.0
WITH_FILES = ("network", "expert")


def is_built_in(text: str) -> bool:
    """Tell whether `text` is meant as a built-in bot's name, which loads no code."""
    if is_python_file(text.rpartition(":")[0]):
        return False
    policy, colon, argument = text.partition(":")
    if policy.lower() in WITH_FILES and colon:
        # A user's module may have one of these names too.
        return not argument.isidentifier() or os.path.isfile(argument)
    return not colon or policy.lower() == "mcts"


def load_bot(
    text: str, timeout: float | None = None, *, isolate: bool = False, game: Game[Any] | None = None
) -> Player:
    """Give the bot that `text` names, ready to be pickled for another process.

    With `isolate`, none of a user's code runs in this process. A built-in bot that such code names is then
    tried in `game`, and given as it is.
    """
    if text.startswith(EXEC):
        return Process(_command(text.removeprefix(EXEC)), timeout=timeout or TIMEOUT)
    if is_python_file(text):
        raise OptionError(f"say which bot in the file to use, as in {shown(f'{text}:name')}")
    if is_built_in(text):
        return named(text)
    origin, _, name = text.rpartition(":")
    if not name.isidentifier():
        raise OptionError(f"there is no bot {shown(text)}, only {HELP}")
    bot = UsersBot(origin, name, UsersCode.read(origin))
    if isolate:
        isolated = functools.partial(Isolated, bot, timeout=timeout or TIMEOUT)
        return (game and isolated().as_built_in(game)) or isolated()
    player = bot.player
    # These play without the file's code, and can travel without it.
    if isinstance(player, Process) or (is_ours(player) and isinstance(player, BuiltIn)):
        return player
    # Only a process of its own can be stopped when its time is up.
    return bot if timeout is None else Isolated(bot, timeout=timeout)


def _command(text: str) -> list[str]:
    """Split a command as a shell would, and refuse it now if there is no such program."""
    try:
        words = [os.path.expanduser(word) for word in shlex.split(text)]
    except ValueError as error:
        raise OptionError(f"the command {shown(text)} cannot be read: {str(error).lower()}") from None
    if not words:
        raise OptionError(f"{EXEC} needs a command, as in '{EXEC}node bot.js'")
    if not shutil.which(words[0]):
        hint = ""
        if os.path.isfile(words[0]):
            is_runnable = os.access(words[0], os.X_OK)
            hint = f"; write ./{words[0]}" if is_runnable else "; make it executable, or name its interpreter"
        raise OptionError(f"there is no program {shown(words[0])} to run{hint}")
    return words
