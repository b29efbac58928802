"""The arguments that name bots."""

import argparse
import contextlib
import os
import re
from collections.abc import Callable, Sequence
from typing import Any

from witchcore import View, bots
from witchcore.cli.errors import UsageError
from witchcore.tools import is_built_in as is_built_in
from witchcore.tools import shown

HELP = (
    "random, heuristic, mcts, mcts:ITERATIONS, network, network:FILE, expert, expert:SIMULATIONS, "
    "expert:FILE, perfect, file.py, file.py:name, module:name or exec:COMMAND"
)
EXEC = "exec:"
TIMEOUT = 1.0


def load_bot(text: str, timeout: float | None = None, *, isolate: bool = False) -> Callable[[View[Any]], Any]:
    """Load a bot. `timeout` isolates a user's Python bot too, since only a process can be stopped in time."""
    bot = bots.load(text, isolate=isolate, timeout=timeout or TIMEOUT)
    if timeout is None or isinstance(bot, bots.Process | bots.BuiltIn):
        return bot
    return bots.load(text, isolate=True, timeout=timeout)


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
    """Give the path in `file.py:name`, `network:FILE` or `expert:FILE`, or else `text` if it is a path."""
    if (origin := text.rpartition(":")[0]).lower().endswith(".py"):
        return origin
    policy, _, argument = text.partition(":")
    return argument if policy.lower() in ("network", "expert") else "" if is_built_in(text) else text


def _has_a_file(text: str) -> bool:
    return os.path.exists(os.path.expanduser(_file_in(text)))


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be a number of seconds above 0, not {shown(text)}")
