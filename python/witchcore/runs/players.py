"""From what users give as bots to the players that a run seats."""

import contextlib
import copy
import inspect
import itertools
from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex, TypeGuard

from witchcore import _checks
from witchcore._core import Bot as EngineBot
from witchcore._core import View, bot_seed, private_seed
from witchcore.bots import Batched, BuiltIn, Expert, named
from witchcore.bots.memory import Remembering, owners, refuse_unreachable
from witchcore.bots.native import Native, Wrapper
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


def as_played(players: Sequence[Player], *games: Any) -> list[Player]:
    """Put in the place of each `Expert` the one kind of bot that it can be in all of `games`."""
    played = {id(each): each._in(*games) if _is_expert(each) else each for each in players}
    return [played[id(each)] for each in players]


def _is_expert(player: Player) -> TypeGuard[Expert]:
    return isinstance(player, Expert) and as_native(player) is player


def name_of(player: Player) -> str:
    """Give a built-in bot's name as `named` takes it, or the name of a user's function or class."""
    if isinstance(player, BuiltIn) and type(player).__module__.startswith("witchcore."):
        return player._spelled()
    bot = player.function if isinstance(player, Wrapper | Remembering) else player
    return getattr(bot, "__name__", type(bot).__name__)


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


def ask(player: Player, view: View[Any], game_seed: int) -> SupportsIndex | str:
    """Give a player's move. The built-in bots that a user's bot calls take the seat's luck."""
    if as_native(player):
        return player(view)
    move: SupportsIndex | str = view._ask(player, private_seed(game_seed, view.seat))
    return move


def finish(player: Player, view: View[Any]) -> None:
    """Tell a player how its game has ended, if it wants to know."""
    if end := getattr(player, "_finish", None):
        end(view)


def close(player: Player) -> None:
    """End any process that a player runs in."""
    if end := getattr(player, "_close", None):
        end()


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
