"""The bots that run inside Rust."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self, SupportsIndex

from witchcore import _checks
from witchcore._core import View, bot_seed
from witchcore.errors import RecordError
from witchcore.solution import solve

#: A bot, or a built-in one's name.
Bot = Callable[[View[Any]], SupportsIndex | str] | str
#: One bot for all seats, or one for each.
Bots = Bot | Sequence[Bot]

MAX_ITERATIONS = 10**7
_FORMAT = 2


class BuiltIn:
    """A bot that runs inside Rust. Its move depends only on its seeds and the view.

    In a run, each game gives it a seed through `reset`, to which its own `seed`, if any, is added.
    """

    _policy: ClassVar[str]
    iterations = 0

    def __init__(self, seed: SupportsIndex | None = None) -> None:
        self.seed = None if seed is None else _checks.seed(seed)
        self._salt = 0 if self.seed is None else bot_seed(self.seed, 0)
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

    def __getstate__(self) -> tuple[Any, ...]:
        """Give the stored form: its version, the three seeds, and the attributes that a subclass adds."""
        own = ("seed", "_salt", "_game_seed", "_entropy")
        settings = {name: value for name, value in vars(self).items() if name not in own}
        return _FORMAT, self.seed, self._game_seed, self._entropy, settings

    def __setstate__(self, state: tuple[Any, ...] | dict[str, Any]) -> None:
        if isinstance(state, dict):  # Format 1 was the attributes themselves.
            old = {name: value for name, value in state.items() if name != "_salt"}
            state = _FORMAT, old.pop("seed"), old.pop("_game_seed"), old.pop("_entropy"), old
        if state[0] != _FORMAT:
            raise RecordError(f"the bot has format version {state[0]}, and this witchcore reads {_FORMAT}")
        BuiltIn.__init__(self, state[1])
        self._game_seed, self._entropy, settings = state[2:]
        vars(self).update(settings)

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
        self.iterations = _checks.integer("iterations", iterations, 1, MAX_ITERATIONS)
        super().__init__(seed)


class Perfect(BuiltIn):
    """Plays two-player Schoko-Hexe exactly. Its first move in a process solves the deck."""

    _policy = "perfect"

    def __init__(self) -> None:
        super().__init__()

    def _native(self, game: Any) -> tuple[str, int, int]:
        solve(game)
        return super()._native(game)
