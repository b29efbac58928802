"""`Without`: a bot that is barred from some moves."""

import copy
import functools
from collections.abc import Callable, Iterable
from typing import Any

from witchcore._base import checks
from witchcore._base.errors import OptionError
from witchcore._base.exports import pickled_from
from witchcore._core import Bot as EngineBot
from witchcore._core import View
from witchcore.bots.built_in import Random
from witchcore.bots.names import name_of
from witchcore.core.native import Native
from witchcore.core.players import Bot, as_native, as_player


@pickled_from("witchcore.bots")
class Without:
    """Plays as `bot`, but makes none of the named `moves` wherever it has another.

    In the place of a barred move, a built-in bot makes its next choice, and any other bot a random move.
    """

    def __init__(self, bot: Bot, moves: str | Iterable[str]) -> None:
        self.bot = as_player(bot)
        self.moves = tuple(moves) if isinstance(moves, Iterable) and not isinstance(moves, str) else (moves,)
        for move in self.moves:
            if not isinstance(move, str):
                raise TypeError(f"moves must be names from game.actions, not {checks.shown(move)}")

    def __call__(self, view: View[Any]) -> int:
        """Give the id of this bot's move for the seat of `view`, which must be the one to move."""
        if native := self._unwrapped:
            return native(view)
        barred, wanted = _ids(self.moves, view.game), view._admit(self.bot(view))
        other = self._barred(Random(seed=0))(view) if wanted in barred else wanted
        return wanted if other in barred else other

    @property
    def _unwrapped(self) -> Native | None:
        """What a run seats in our place, if the engine can keep the ban itself."""
        native = as_native(self.bot)
        return self._barred(native) if native and not native._batch_size() else None

    def _barred(self, native: Native) -> Native:
        twin = copy.copy(native)
        vars(twin)["_native"] = functools.partial(_engine_bot, native._native, self.moves)
        return twin

    def __getattr__(self, name: str) -> Any:
        """Have a `reset` only if the bot has one, since that decides how it is seated."""
        if name in ("reset", "_finish", "_close"):
            return getattr(self.bot, name)
        if name == "__name__":
            return f"{name_of(self.bot)} without {', '.join(self.moves)}"
        raise AttributeError(f"Without has no attribute {name!r}")

    def __repr__(self) -> str:
        return f"Without({self.bot!r}, {list(self.moves)})"


def _engine_bot(
    unbarred: Callable[[Any, int], EngineBot], moves: tuple[str, ...], game: Any, salt: int
) -> EngineBot:
    return unbarred(game, salt).without(_ids(moves, game))


def _ids(moves: tuple[str, ...], game: Any) -> list[int]:
    for move in moves:
        if move not in game.actions:
            hint = checks.nearest(move, game.actions)
            raise OptionError(f"{game.title} has no move {checks.shown(move)} to bar{hint}")
    return [game.actions.index(move) for move in moves]
