"""The arguments that name bots."""

import argparse
import os
import re
from collections.abc import Sequence

from witchcore.bots.loading import EXEC as EXEC
from witchcore.bots.loading import HELP as HELP
from witchcore.bots.loading import TIMEOUT, WITH_FILES
from witchcore.bots.loading import is_built_in as is_built_in
from witchcore.bots.loading import load_bot as load_bot
from witchcore.bots.process import checked_timeout
from witchcore.bots.users_code import is_python_file
from witchcore.cli.errors import UsageError
from witchcore.tools import shown


def add_timeout(parser: argparse._ActionsContainer) -> None:
    """Add `--timeout`, whose value `load_bot` takes."""
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=_seconds,
        help=f"the time for a move of a user's bot (default: {TIMEOUT:g} if it has its own process)",
    )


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
    return argument if policy.lower() in WITH_FILES else ""


def _has_a_file(text: str) -> bool:
    return os.path.isfile(os.path.expanduser(_file_in(text)))


def _seconds(text: str) -> float:
    try:
        return checked_timeout(float(text))
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be a number of seconds above 0, not {shown(text)}") from None
