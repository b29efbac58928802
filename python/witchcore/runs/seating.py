"""Bots in their seats, and the games that they play."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex

from witchcore import _checks
from witchcore._core import Runner, State, View, bot_seed, game_seed
from witchcore._typing import TableT
from witchcore.bots import BuiltIn, named
from witchcore.errors import OptionError

if TYPE_CHECKING:
    from witchcore.game import Game

Player = Callable[[View[Any]], SupportsIndex | str]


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
    return copy.deepcopy(player) if hasattr(player, "reset") else player


def native(player: Player, game: Game[Any]) -> tuple[str, int, int] | None:
    """Give what the extension needs to run a built-in bot, unless a subclass has changed how it plays."""
    if not isinstance(player, BuiltIn):
        return None
    unchanged = (type(player).__call__, type(player).reset) == (BuiltIn.__call__, BuiltIn.reset)
    return player._native(game) if unchanged else None


def reset(player: Player, seed: int, seat: int) -> None:
    """Tell a player that a new game begins, if it wants to know."""
    if begin := getattr(player, "reset", None):
        begin(bot_seed(seed, seat))


class Seating(Generic[TableT]):
    """A position with a player in each seat. `runner` plays it inside Rust, if all are built in."""

    def __init__(self, opening: State[TableT], players: Sequence[Player]) -> None:
        self.opening = opening
        natives = [bot for player in players if (bot := native(player, opening.game))]
        self.runner = Runner(opening, natives) if len(natives) == len(players) else None
        self.players = list(players) if self.runner else [own_copy(player) for player in players]
        self._with_reset = [seat for seat, player in enumerate(players) if hasattr(player, "reset")]

    def play(self, seed: int, number: int) -> State[TableT]:
        """Play game `number` of the run that has `seed`."""
        own_seed = game_seed(seed, number)
        if self.runner:
            return self.runner.finished(own_seed)
        state, players = self.opening.clone(own_seed, chance="auto"), self.players
        seat: int | None = None
        try:
            for seat in self._with_reset:
                reset(players[seat], own_seed, seat)
            seat = None
            state._play_out(players)
        except Exception as error:
            seat = state.current_player if seat is None else seat
            again = f"play(game, bots, seed={seed}, start={number})"
            error.add_note(f"From the bot in seat {seat}, with seed {seed}, in game {number}: {again}")
            raise
        return state
