"""The built-in bots. A bot is any callable from a `View` to the id or name of an action."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self, SupportsIndex

from witchcore import _checks, _core
from witchcore._core import View
from witchcore.errors import OptionError
from witchcore.solution import solve

__all__ = ["Bot", "Bots", "BuiltIn", "Heuristic", "Mcts", "Perfect", "Random", "named"]

#: A bot, or a built-in one's name.
Bot = Callable[[View[Any]], SupportsIndex | str] | str
#: One bot for all seats, or one for each.
Bots = Bot | Sequence[Bot]

_MAX_ITERATIONS = 10**7


class BuiltIn:
    """A bot that runs inside Rust. Its move depends only on its seeds and the view.

    In a run, each game gives it a seed through `reset`, to which its own `seed`, if any, is added.
    """

    _policy: ClassVar[str]
    iterations = 0

    def __init__(self, seed: SupportsIndex | None = None) -> None:
        self.seed = None if seed is None else _checks.seed(seed)
        self._salt = 0 if self.seed is None else _core.bot_seed(self.seed, 0)
        self._game_seed: int | None = None
        # Only for a bot that has no seed and is called outside any run.
        self._entropy = _checks.seed(None)

    def reset(self, seed: SupportsIndex) -> None:
        """Take the seed of a new game."""
        self._game_seed = _checks.seed(seed)

    def __call__(self, view: View[Any]) -> int:
        """Give the id of this bot's move for the seat of `view`, which must be the one to move."""
        if not isinstance(view, View):
            raise TypeError(f"a bot takes a View, not {_checks.shown(view)}")
        policy, iterations, salt = self._native(view.game)
        if self.seed is None and self._game_seed is None:
            salt = self._entropy
        return view._choose((policy, iterations, salt), self._game_seed)

    def _native(self, game: Any) -> tuple[str, int, int]:
        """Get ready for `game`, and give what the extension needs to run this bot."""
        return self._policy, self.iterations, self._salt

    def _reseeded(self, seed: int) -> Self:
        twin = copy.copy(self)
        BuiltIn.__init__(twin, seed)
        return twin

    def __repr__(self) -> str:
        arguments = [f"iterations={self.iterations}"] if self.iterations else []
        arguments += [] if self.seed is None else [f"seed={self.seed}"]
        return f"{type(self).__name__}({', '.join(arguments)})"


class Random(BuiltIn):
    """Plays each legal move with the same probability."""

    _policy = "random"


class Heuristic(BuiltIn):
    """Plays by a few rules of thumb for each game, as a sensible person would."""

    _policy = "heuristic"


class Mcts(BuiltIn):
    """Information-set Monte Carlo tree search, with `iterations` simulations for each move."""

    _policy = "mcts"

    def __init__(self, iterations: SupportsIndex = 3000, seed: SupportsIndex | None = None) -> None:
        self.iterations = _checks.integer("iterations", iterations, 1, _MAX_ITERATIONS)
        super().__init__(seed)


class Perfect(BuiltIn):
    """Plays two-player Schoko-Hexe exactly. Its first move in a process solves the deck."""

    _policy = "perfect"

    def __init__(self) -> None:
        super().__init__()

    def _native(self, game: Any) -> tuple[str, int, int]:
        solve(game)
        return super()._native(game)


def named(name: str) -> BuiltIn:
    """Give the built-in bot `"random"`, `"heuristic"`, `"mcts"`, `"mcts:ITERATIONS"` or `"perfect"`."""
    if not isinstance(name, str):
        raise TypeError(f"a bot's name must be a string, not {_checks.shown(name)}")
    bots = {bot._policy: bot for bot in (Random, Heuristic, Mcts, Perfect)}
    policy, colon, iterations = name.strip().lower().partition(":")
    if policy == "mcts" and colon:
        if not (iterations.isascii() and iterations.isdecimal() and len(iterations) < 20):
            allowed = f"1 to {_MAX_ITERATIONS} iterations, as in 'mcts:5000'"
            raise OptionError(f"mcts takes {allowed}, not {_checks.shown(iterations)}")
        return Mcts(int(iterations))
    if colon or policy not in bots:
        allowed = "random, heuristic, mcts, mcts:ITERATIONS and perfect"
        raise OptionError(
            f"there is no bot {_checks.shown(name)}, only {allowed}{_checks.nearest(policy, bots)}"
        )
    return bots[policy]()
