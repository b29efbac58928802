"""The bots that run inside Rust."""

import copy
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self, SupportsIndex, cast

from witchcore._base import checks
from witchcore._base.checks import check_version
from witchcore._base.errors import OptionError
from witchcore._base.exports import pickled_from
from witchcore._core import Bot as EngineBot
from witchcore._core import View, bot_seed
from witchcore.bots.analysis import Analysis, analysis_of
from witchcore.bots.solution import solve
from witchcore.core.native import Native

ITERATIONS = 3000
MAX_ITERATIONS = 10**7
_FORMAT = 2


def checked_seed(seed: SupportsIndex | None) -> int | None:
    """Give a bot's own seed, if it has one."""
    return None if seed is None else checks.seed(seed)


@pickled_from("witchcore.bots")
class BuiltIn(Native):
    """A bot that runs inside Rust. Its move depends only on its seeds and the view.

    In a run, each game gives it a seed, also when another bot calls it. Its own `seed`, if any, is added.
    """

    _policy: ClassVar[str]
    _settings: ClassVar[Mapping[str, Callable[[Any], Any]]] = {"seed": checked_seed}
    seed: int | None

    def __init__(self, seed: SupportsIndex | None = None) -> None:
        vars(self)["seed"] = checked_seed(seed)
        super().__init__()

    def _salt_in_a_run(self) -> int:
        return 0 if self.seed is None else bot_seed(self.seed, 0)

    def _spelled(self) -> str:
        """Give the name of this bot, as `named` takes it."""
        source = getattr(self, "source", None)
        return self._policy if source is None else f"{self._policy}:{source}"

    def _reseeded(self, seed: int) -> Self:
        twin = copy.copy(self)
        BuiltIn.__init__(twin, seed)
        return twin

    def __getstate__(self) -> tuple[Any, ...]:
        """Give the stored form: its version, the three seeds, and the attributes that a subclass adds."""
        own = ("seed", "_game_seed", "_entropy")
        settings = {name: value for name, value in vars(self).items() if name not in own}
        return _FORMAT, self.seed, self._game_seed, self._entropy, settings

    def __setstate__(self, state: tuple[Any, ...] | dict[str, Any]) -> None:
        if isinstance(state, dict):  # Format 1 was the attributes themselves.
            old = {name: value for name, value in state.items() if name != "_salt"}
            state = _FORMAT, old.pop("seed"), old.pop("_game_seed"), old.pop("_entropy"), old
        check_version("the bot's format", state[0], _FORMAT)
        BuiltIn.__init__(self, state[1])
        self._game_seed, self._entropy, settings = state[2:]
        vars(self).update(settings)

    def _arguments(self) -> list[str]:
        """Spell the arguments other than the seed."""
        return []

    def __repr__(self) -> str:
        arguments = self._arguments() + ([] if self.seed is None else [f"seed={self.seed}"])
        return f"{type(self).__name__}({', '.join(arguments)})"


class Analyst(BuiltIn):
    """A built-in bot that can say what it thinks."""

    def analyze(self, view: View[Any]) -> Analysis:
        """Give this bot's opinion of each legal move of the seat of `view`, which must be the one to move."""
        return analysis_of(self, view)


@pickled_from("witchcore.bots")
class Random(BuiltIn):
    """Plays each legal move with the same probability."""

    _policy = "random"

    def _native(self, game: Any, salt: int) -> EngineBot:
        return EngineBot.random(salt)


@pickled_from("witchcore.bots")
class Heuristic(BuiltIn):
    """Plays by a few rules of thumb for each game, as a sensible person would."""

    _policy = "heuristic"

    def _native(self, game: Any, salt: int) -> EngineBot:
        if not game.has_heuristic:
            raise OptionError(f"{game.title} has no heuristic; use 'mcts' or 'random'")
        return EngineBot.heuristic(salt)


@pickled_from("witchcore.bots")
class Mcts(Analyst):
    """Information-set Monte Carlo tree search, with `iterations` simulations for each move."""

    _policy = "mcts"
    _settings: ClassVar[Mapping[str, Callable[[Any], Any]]] = {
        **BuiltIn._settings,
        "iterations": lambda iterations: checks.integer("iterations", iterations, 1, MAX_ITERATIONS),
    }

    def __init__(self, iterations: SupportsIndex = ITERATIONS, seed: SupportsIndex | None = None) -> None:
        self.iterations = cast(int, iterations)
        super().__init__(seed)

    def _native(self, game: Any, salt: int) -> EngineBot:
        return EngineBot.mcts(self.iterations, salt)

    def _spelled(self) -> str:
        return "mcts" if self.iterations == ITERATIONS else f"mcts:{self.iterations}"

    def _arguments(self) -> list[str]:
        return [f"iterations={self.iterations}"]


@pickled_from("witchcore.bots")
class Perfect(Analyst):
    """Plays two-player Schoko-Hexe exactly. Its first move in a process solves the deck."""

    _policy = "perfect"
    _settings: ClassVar[Mapping[str, Callable[[Any], Any]]] = {}

    def __init__(self) -> None:
        super().__init__()

    def _native(self, game: Any, salt: int) -> EngineBot:
        solve(game)
        return EngineBot.perfect()
