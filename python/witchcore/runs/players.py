"""From what users give as bots to the players that a run seats."""

import contextlib
import copy
import itertools
from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex

from witchcore import _checks
from witchcore._core import Bot as EngineBot
from witchcore._core import View, bot_seed, private_seed
from witchcore.bots import Batched, BuiltIn, named
from witchcore.bots.native import Native
from witchcore.errors import BotError, OptionError

Player = Callable[[View[Any]], SupportsIndex | str]

#: How the engine knows any bot that it must call through Python with a view.
PYTHON = EngineBot.python()


def as_player(bot: object) -> Player:
    """Give the callable that `bot` is or names."""
    if isinstance(bot, str):
        return named(bot)
    if isinstance(bot, type):
        raise TypeError(f"a bot must be an instance, not a class: did you mean {bot.__name__}()?")
    if not callable(bot):
        raise TypeError(
            f"a bot must be a function of a View or a built-in bot's name, not {_checks.shown(bot)}"
        )
    return bot


def as_players(bots: object, seats: int, argument: str = "bots") -> list[Player]:
    """Give one player for each of `seats` seats, from one bot for all or one for each."""
    if isinstance(bots, str | bytes) or not isinstance(bots, Sequence):
        return [as_player("random" if bots is None else bots)] * seats
    # Not `len`, which overflows for a huge range.
    given = list(itertools.islice(bots, seats + 1))
    if len(given) != seats:
        count = len(given) if len(given) < seats else "more"
        raise OptionError(f"{argument} must be one bot or a list of {seats}, not a list of {count}")
    return [as_player(bot) for bot in given]


def own_copy(player: Player) -> Player:
    """Give a player for one seat. One that is reset before each game has a memory, and must not share it."""
    if not hasattr(player, "reset"):
        return player
    try:
        return copy.deepcopy(player)
    except Exception as error:
        error.add_note(
            "A bot with a reset method is copied for each seat that it takes, so that no seat can read "
            "another's memory. Give it a __deepcopy__ that shares what cannot be copied."
        )
        raise


def as_native(player: Player) -> Native | None:
    """Give the bot that the engine can run for `player`, unless a subclass has changed how it plays."""
    # The command's wrapper around a bot from a file offers the bot itself.
    bot = player if isinstance(player, Native) else getattr(player, "_unwrapped", None)
    if isinstance(bot, Native) and (type(bot).__call__, type(bot).reset) == (Native.__call__, Native.reset):
        return bot
    return None


def engine_bot(player: Player, game: Any) -> EngineBot:
    """Get `player` ready for `game`, and give it as the engine knows it."""
    if bot := as_native(player):
        # A bot that does not compile fails again at its first move, where it is blamed like any other.
        with contextlib.suppress(BotError):
            return bot._native(game, bot._salt_in_a_run())
    return PYTHON


def reset(player: Player, game_seed: int, seat: int) -> None:
    """Tell a player that a new game begins, if it wants to know."""
    if begin := getattr(player, "reset", None):
        # The built-in bots' seeds give each other away, so users' code gets a seed of another kind.
        is_ours = isinstance(as_native(player), BuiltIn)
        begin(bot_seed(game_seed, seat) if is_ours else private_seed(game_seed, seat))


def queues(players: Sequence[Player]) -> list[int]:
    """Give for each player the index of the first that is the same bot, with which it shares its batches."""
    first: dict[int, int] = {}
    return [first.setdefault(id(as_native(each) or each), index) for index, each in enumerate(players)]


def games_at_once(players: Sequence[Player]) -> int:
    """Give how many games must be in flight to keep the batches of these players full."""
    natives = list(map(as_native, players))
    # A bot with a memory follows one game at a time, and has only one copy for each seat.
    if any(bot is None and hasattr(each, "reset") for each, bot in zip(players, natives, strict=True)):
        return 1
    return sum({id(bot): bot.size for bot in natives if isinstance(bot, Batched)}.values()) or 1


def add_note(error: BaseException, note: str) -> None:
    """Say where a bot's exception came from."""
    error.add_note(note)
    if isinstance(error, SystemExit):
        # Python shows no traceback for it, and nothing at all for a number.
        error.code = f"A bot called sys.exit({error.code!r}). {note}"
        error.args = (error.code,)
