"""What the bots that the engine runs have in common."""

import copy
import sys
import types
from collections.abc import Callable
from typing import Any, Self, SupportsIndex

from witchcore import _checks
from witchcore._core import Bot as EngineBot
from witchcore._core import View


class Native:
    """A bot that the engine runs itself. Its move depends only on its seeds and the view."""

    def __init__(self) -> None:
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
        return view._choose(self._native(view.game, self._salt_when_called()), self._game_seed)

    def _salt_in_a_run(self) -> int:
        """Give what is added to the seed that each game gives this bot."""
        return 0

    def _salt_when_called(self) -> int:
        return self._entropy if self._game_seed is None else 0

    def _native(self, game: Any, salt: int) -> EngineBot:
        """Get ready for `game`, and give this bot as the engine runs it."""
        raise NotImplementedError


class Wrapper(Native):
    """A native bot around a user's function, which its copies share."""

    def __init__(self, function: Callable[..., Any]) -> None:
        if not callable(function):
            raise TypeError(f"{type(self).__name__} takes a function, not {_checks.shown(function)}")
        super().__init__()
        self.function = function

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return copy.copy(self)

    def _stored_function(self) -> object:
        """Give the function in a form that pickles, also when a decorator has given its name to the bot."""
        function: Any = self.function
        module, name = getattr(function, "__module__", ""), getattr(function, "__qualname__", "")
        if not isinstance(getattr(sys.modules.get(module), name, None), Wrapper):
            return function
        if isinstance(function, types.FunctionType):
            # Pickle finds it under this name, and cloudpickle can still send a script's function whole.
            function.__qualname__ = f"{name}.function"
            return function
        return _Reference(module, name)

    @property
    def _name(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)


class _Reference:
    """Unpickles as the function of the bot that a module has under this name."""

    def __init__(self, module: str, name: str) -> None:
        self._path = f"{module}:{name}.function"

    def __reduce__(self) -> tuple[Any, ...]:
        import pkgutil

        return pkgutil.resolve_name, (self._path,)
