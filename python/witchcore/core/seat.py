"""`Seat`: the one place where a bot is copied, reset, asked, told the end and closed."""

import copy
from collections.abc import Callable
from typing import Any, SupportsIndex

from witchcore._core import State, View, bot_seed, private_seed
from witchcore.core.players import Player, as_native, is_built_in


class Seat:
    """A bot in one seat of one game after another. Runs, batches and matches all play through this."""

    def __init__(self, player: Player) -> None:
        self.player = own_copy(player)
        #: The seed of the game that it is in, and its seat there while it waits to hear how that game ends.
        self.game_seed: int | None = None
        self.listens_at: int | None = None

    def begin(self, game_seed: int, seat: int) -> None:
        """Start a game, and reset the bot if it wants to know."""
        if reset := getattr(self.player, "reset", None):
            # The built-in bots' seeds give each other away, so users' code gets a seed of another kind.
            seed_of = bot_seed if is_built_in(as_native(self.player)) else private_seed
            reset(seed_of(game_seed, seat))
        self.game_seed = game_seed
        self.listens_at = seat if hasattr(self.player, "_finish") else None

    def join(self, state: State[Any], seat: int) -> None:
        """Begin the game of `state`, and show a bot with a memory each of its decisions so far."""
        self.begin(state.seed, seat)
        # A wrapper always has a `reset`, so it says whether the bot inside has one.
        remembers = getattr(self.player, "_remembers", hasattr(self.player, "reset"))
        if native._memory_size() if (native := as_native(self.player)) else remembers:
            again = state.game.new_state(state.seed, chance="manual")
            for step in state.history():
                if again.current_player == seat:
                    self.move(again.view())
                again.apply(step)

    def move(self, view: View[Any]) -> SupportsIndex | str:
        """Give the bot's move. The built-in bots that a user's bot calls take the seat's luck."""
        if as_native(self.player):
            return self.player(view)
        assert self.game_seed is not None
        move: SupportsIndex | str = view._ask(self.player, private_seed(self.game_seed, view.seat))
        return move

    def finish(self, end: State[Any]) -> None:
        """Tell the bot once how its game has ended, if it wants to know."""
        seat, self.listens_at = self.listens_at, None
        if seat is not None:
            self.calls()[2](end.view(seat))

    def close(self) -> None:
        """End any process that the bot runs in."""
        if close := getattr(self.player, "_close", None):
            close()

    def calls(self) -> tuple[Player, Callable[[int], object] | None, Any]:
        """Give what `move`, `begin` and `finish` call, for a run, whose loop in Rust makes those calls."""
        return self.player, getattr(self.player, "reset", None), getattr(self.player, "_finish", None)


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
