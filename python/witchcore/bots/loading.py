"""Bots by name: built in, a file or a folder, `file.py:name`, `module:name` or `exec:COMMAND`."""

import os
import shlex
import shutil
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any, NoReturn

from witchcore._base.checks import shown, shown_path
from witchcore._base.errors import BotError, HostError, OptionError, WitchcoreError
from witchcore._base.exports import pickled_from
from witchcore._base.files import cause
from witchcore._core import View
from witchcore.bots import entries
from witchcore.bots.built_in import BuiltIn
from witchcore.bots.isolation import Isolated
from witchcore.bots.names import NAMES, POLICIES, named
from witchcore.bots.process import Process, checked_timeout, require_programs
from witchcore.bots.users_bots import UsersBot, is_ours
from witchcore.bots.users_code import UsersCode, is_python_file
from witchcore.core.players import Player

_EXEC = "exec:"
_WITH_FILES = ("network", "expert")


def is_built_in(text: str) -> bool:
    """Tell whether `text` is meant as a built-in bot's name, which loads no code."""
    if is_python_file(text.rpartition(":")[0]):
        return False
    policy, colon, argument = text.partition(":")
    if policy.lower() in _WITH_FILES and colon:
        # A user's module may have one of these names too.
        return not argument.isidentifier() or os.path.isfile(argument)
    return policy.lower() == "mcts" if colon else not _is_path(text)


def load(text: str | os.PathLike[str], *, isolate: bool = False, timeout: float = 1.0) -> Player:
    """Give the bot that `text` names, as the command takes it. It can be pickled for another process.

    With `isolate`, a user's Python code runs only in a process of its own. Such a bot, like any program, has
    `timeout` seconds for a move.
    """
    if not isinstance(text, str | os.PathLike):
        raise TypeError(f"a bot's name must be a string or a path, not {shown(text)}")
    timeout = checked_timeout(timeout)
    if isinstance(text, str) and text.startswith(_EXEC):
        return Process(_command(text.removeprefix(_EXEC)), timeout=timeout)
    if isinstance(text, str) and is_built_in(text):
        return named(text)
    if isinstance(text, str) and not _is_path(text):
        origin, _, name = text.rpartition(":")
        if not name.isidentifier():
            others = "perfect, file.py, file.py:name, module:name or exec:COMMAND"
            raise OptionError(f"there is no bot {shown(text)}, only {NAMES}, {others}")
    else:
        file = entries.main_file(Path(text).expanduser())
        if not is_python_file(file.name):
            return _without_python(file, timeout)
        origin, name = str(file), ""
    bot = UsersBot(origin, name, UsersCode.read(origin))
    if isolate:
        return Isolated(bot, timeout=timeout)
    player = bot.player
    # These play without the file's code, and can travel without it.
    return player if isinstance(player, Process) or (is_ours(player) and isinstance(player, BuiltIn)) else bot


def load_folder(folder: str | os.PathLike[str], *, timeout: float = 1.0) -> dict[str, Player]:
    """Give an isolated bot for each file and subfolder, under its name, as the entrants of a tournament.

    An entry that holds no bot gives one that raises the cause, so that the others can still play.
    """
    paths, timeout = entries.entries(Path(folder).expanduser()), checked_timeout(timeout)
    # macOS stores an accent apart from its letter, and a keyboard types them as one.
    stems = [unicodedata.normalize("NFC", path.name if path.is_dir() else path.stem) for path in paths]
    bots, uses = dict[str, Player](), Counter(stems)
    for path, stem in zip(paths, stems, strict=True):
        name = path.name if uses[stem] > 1 or stem in bots else stem
        while name in bots:
            name += "'"
        try:
            bots[name] = load(path, isolate=True, timeout=timeout)
        except HostError:
            raise
        except WitchcoreError as error:
            bots[name] = Broken(str(error))
        except OSError as error:
            bots[name] = Broken(f"{shown_path(error.filename or path)} cannot be read: {cause(error)}")
    return bots


@pickled_from("witchcore._stored")
class Broken:
    """Stands for a bot that cannot play, and fails at every move with the cause."""

    def __init__(self, cause: str) -> None:
        self.cause = cause

    def __call__(self, view: View[Any]) -> NoReturn:
        """Raise the cause."""
        raise BotError(self.cause)


def _is_path(text: str) -> bool:
    if text.strip().lower() in POLICIES:
        return False
    exists = os.path.exists(os.path.expanduser(text))
    return exists or is_python_file(text) or (os.sep in text and ":" not in text)


def _without_python(file: Path, timeout: float) -> Player:
    if file.suffix == ".safetensors":
        return named(f"network:{file}")
    if not os.access(file, os.X_OK):
        raise BotError(f"{shown_path(file)} is a program that may not be run; make it executable")
    # The shell's only work is to enter the folder, where the program's data lies.
    return Process(["sh", "-c", 'cd "$0" && exec "./$1"', file.absolute().parent, file.name], timeout=timeout)


def _command(text: str) -> list[str]:
    """Split a command as a shell would, and refuse it now if there is no such program."""
    require_programs()
    try:
        words = [os.path.expanduser(word) for word in shlex.split(text)]
    except ValueError as error:
        raise OptionError(f"the command {shown(text)} cannot be read: {str(error).lower()}") from None
    if not words:
        raise OptionError(f"{_EXEC} needs a command, as in '{_EXEC}node bot.js'")
    if not shutil.which(words[0]):
        hint = ""
        if os.path.isfile(words[0]):
            is_runnable = os.access(words[0], os.X_OK)
            hint = f"; write ./{words[0]}" if is_runnable else "; make it executable, or name its interpreter"
        raise OptionError(f"there is no program {shown(words[0])} to run{hint}")
    return words
