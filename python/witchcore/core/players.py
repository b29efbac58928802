"""From what users give as bots to the players that a run seats."""

import contextlib
import inspect
import itertools
from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex

from witchcore._base import checks, hooks
from witchcore._base.errors import BotError, OptionError
from witchcore._core import Bot as EngineBot
from witchcore._core import View
from witchcore.core.memory import Remembering, owners, refuse_unreachable
from witchcore.core.native import Native, Wrapper

Player = Callable[[View[Any]], SupportsIndex | str]
#: A bot, or a built-in one's name.
Bot = Player | str
#: One bot for all seats, or one for each.
Bots = Bot | Sequence[Bot]

#: How the engine knows any bot that it must call through Python with a view.
PYTHON = EngineBot.python()


def as_player(bot: object) -> Player:
    """Give the callable that `bot` is or names."""
    if isinstance(bot, str):
        return hooks.named(bot)
    if isinstance(bot, type):
        raise TypeError(f"a bot must be an instance, not a class: did you mean {bot.__name__}()?")
    if not callable(bot):
        raise TypeError(
            f"a bot must be a function of a View or a built-in bot's name, not {checks.shown(bot)}"
        )
    return _with_its_memory(bot)


def _with_its_memory(bot: Player) -> Player:
    """Give `bot` with a `reset` that reaches all of its memory, or say why there can be none."""
    if isinstance(bot, Wrapper):
        # One from a pickle has not been checked.
        bot._check(bot.function)
    if isinstance(bot, Native):
        return bot
    found = list(owners(bot))
    if any(map(inspect.isfunction, found)):
        raise TypeError(
            "a function with a reset cannot be copied, so its memory would cross seats. Make it a class"
        )
    if hasattr(bot, "reset"):
        return bot
    refuse_unreachable(bot)
    return Remembering(bot) if found else bot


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


def as_native(player: Player) -> Native | None:
    """Give the bot that the engine can run for `player`, unless a subclass has changed how it plays."""
    # The command's wrapper around a bot from a file offers the bot itself.
    bot = player if isinstance(player, Native) else getattr(player, "_unwrapped", None)
    if isinstance(bot, Native) and (type(bot).__call__, type(bot).reset) == (Native.__call__, Native.reset):
        return bot
    return None


def is_built_in(player: object) -> bool:
    """Tell whether `player` is one of the bots that run inside Rust, or of a class derived from one."""
    return isinstance(player, Native) and not isinstance(player, Wrapper)


def engine_bot(player: Player, game: Any) -> EngineBot:
    """Get `player` ready for `game`, and give it as the engine knows it."""
    if bot := as_native(player):
        # A bot that does not compile fails again at its first move, where it is blamed like any other.
        with contextlib.suppress(BotError):
            return bot._native(game, bot._salt_in_a_run())
    return PYTHON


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
    return sum({id(bot): bot._batch_size() for bot in natives if bot}.values()) or 1


def add_note(error: BaseException, note: str) -> None:
    """Say where a bot's exception came from."""
    error.add_note(note)
    if isinstance(error, SystemExit):
        # Python shows no traceback for it, and nothing at all for a number.
        error.code = f"A bot called sys.exit({error.code!r}). {note}"
        error.args = (error.code,)
