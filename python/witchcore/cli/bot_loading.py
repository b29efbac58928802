"""Bots by name: built in, `file.py:name`, `module:name` or `exec:COMMAND`."""

import argparse
import functools
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from typing import Any

from witchcore import bots
from witchcore._checks import shown
from witchcore.bots.names import NAMES
from witchcore.bots.process import Process, checked_timeout
from witchcore.cli.errors import UsageError
from witchcore.cli.isolation import Isolated
from witchcore.cli.users_bots import UsersBot, is_ours
from witchcore.cli.users_code import UsersCode, is_python_file
from witchcore.errors import OptionError
from witchcore.game import Game
from witchcore.runs.players import Player

HELP = f"{NAMES}, perfect, file.py:name, module:name or exec:COMMAND"
EXEC = "exec:"
_TIMEOUT = 1.0
_WITH_FILES = ("network", "expert")


def add_timeout(parser: argparse._ActionsContainer) -> None:
    """Add `--timeout`, whose value `load_bot` takes."""
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=_seconds,
        help=f"the time for a move of a user's bot (default: {_TIMEOUT:g} if it has its own process)",
    )


def is_built_in(text: str) -> bool:
    """Tell whether `text` is meant as a built-in bot's name, which loads no code."""
    if is_python_file(text.rpartition(":")[0]):
        return False
    policy, colon, argument = text.partition(":")
    if policy.lower() in _WITH_FILES and colon:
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
        return Process(_command(text.removeprefix(EXEC)), timeout=timeout or _TIMEOUT)
    if is_python_file(text):
        raise UsageError(f"say which bot in the file to use, as in {shown(f'{text}:name')}")
    if is_built_in(text):
        return bots.named(text)
    origin, _, name = text.rpartition(":")
    if not name.isidentifier():
        raise OptionError(f"there is no bot {shown(text)}, only {HELP}")
    bot = UsersBot(origin, name, UsersCode.read(origin))
    if isolate:
        isolated = functools.partial(Isolated, bot, timeout=timeout or _TIMEOUT)
        return (game and isolated().as_built_in(game)) or isolated()
    player = bot.player
    # These play without the file's code, and can travel without it.
    if isinstance(player, Process) or (is_ours(player) and isinstance(player, bots.BuiltIn)):
        return player
    # Only a process of its own can be stopped when its time is up.
    return bot if timeout is None else Isolated(bot, timeout=timeout)


def entrant(text: str) -> tuple[str | None, str]:
    """Split `NAME=BOT`, and give no name where the `=` belongs to a path or a command."""
    name, equals, bot = text.partition("=")
    if not equals or text.startswith(EXEC):
        return None, text
    if bot.startswith(EXEC) or _has_a_file(bot):
        return name, bot
    # A missing network is reported under its whole path.
    is_network = ":" in name and _file_in(text) and is_built_in(text) and not re.fullmatch(r"[\w:]+", bot)
    return (None, text) if is_network or _has_a_file(text) else (name, bot)


def for_seats(given: Sequence[str], seats: int) -> list[str]:
    """Give a name for each of `seats` seats from `--bots`, which has one for all or one for each."""
    # A command keeps its commas, and so comes last in a list.
    names = [
        name.strip()
        for text in given
        for listed, *command in [re.split(rf"(?:^|,)\s*(?={EXEC})", text, maxsplit=1)]
        for name in (*_split_at_commas(listed), *command)
        if name.strip()
    ]
    if len(names) not in (1, seats):
        each = f", or one for each of the {seats} seats that bots fill" if seats > 1 else ""
        raise UsageError(f"--bots takes one bot{each}, not {len(names)}")
    return names * seats if len(names) == 1 else names


def _split_at_commas(text: str) -> list[str]:
    """Split a list of bots, but not the path of a file that exists."""
    parts, names = text.split(","), []
    while parts:
        lengths = (n for n in range(1, len(parts) + 1) if _has_a_file(",".join(parts[:n]).strip()))
        length = next(lengths, 1)
        names.append(",".join(parts[:length]))
        del parts[:length]
    return names


def _file_in(text: str) -> str:
    """Give the path in `file.py:name`, `network:FILE` or `expert:FILE`, or an empty string."""
    if is_python_file(origin := text.rpartition(":")[0]):
        return origin
    policy, _, argument = text.partition(":")
    return argument if policy.lower() in _WITH_FILES else ""


def _has_a_file(text: str) -> bool:
    return os.path.isfile(os.path.expanduser(_file_in(text)))


def _command(text: str) -> list[str]:
    """Split a command as a shell would, and refuse it now if there is no such program."""
    try:
        words = [os.path.expanduser(word) for word in shlex.split(text)]
    except ValueError as error:
        raise UsageError(f"the command {shown(text)} cannot be read: {str(error).lower()}") from None
    if not words:
        raise UsageError(f"{EXEC} needs a command, as in '{EXEC}node bot.js'")
    if not shutil.which(words[0]):
        hint = ""
        if os.path.isfile(words[0]):
            is_runnable = os.access(words[0], os.X_OK)
            hint = f"; write ./{words[0]}" if is_runnable else "; make it executable, or name its interpreter"
        raise UsageError(f"there is no program {shown(words[0])} to run{hint}")
    return words


def _seconds(text: str) -> float:
    try:
        return checked_timeout(float(text))
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be a number of seconds above 0, not {shown(text)}") from None
