"""What the bots that the engine runs have in common."""

import copy
import sys
import types
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self, SupportsIndex

from witchcore._base import checks
from witchcore._core import Bot as EngineBot
from witchcore._core import View, private_seed
from witchcore.core.memory import owners, refuse_unreachable


class Native:
    """A bot that the engine runs itself. Its move depends only on its seeds, the view and any memory."""

    #: What can be set, each with the function that checks a value and gives what is kept.
    _settings: ClassVar[Mapping[str, Callable[[Any], Any]]] = {}
    #: Whether `_native` takes in values that may have changed since it was last called.
    _goes_stale: ClassVar[bool] = False
    #: By seat, the memory of a bot that is called view by view. In a run, the engine keeps it.
    _notes: dict[int, Any]

    def __init__(self) -> None:
        self._game_seed: int | None = None
        # Only for a bot that has no seed and is called outside any run.
        self._entropy = checks.seed(None)

    def __setattr__(self, name: str, value: Any) -> None:
        """Check a setting, and refuse one that would have no effect."""
        kind = type(self)
        if name in self._settings:
            value = self._settings[name](value)
        elif self._would_ignore(name):
            has = f"only {' and '.join(self._settings)}" if self._settings else "nor can anything else"
            raise AttributeError(f"{name} cannot be set on {kind.__name__}, {has}")
        super().__setattr__(name, value)

    def _would_ignore(self, name: str) -> bool:
        if name == "source":
            return name in vars(self)
        if type(self).__module__.startswith("witchcore."):
            return not name.startswith("_")
        # A user's subclass has attributes of its own.
        return name in ("iterations", "seed") and type(self).__call__ is Native.__call__

    def reset(self, seed: SupportsIndex) -> None:
        """Take the seed of a new game."""
        self._game_seed = checks.seed(seed)
        if self._memory_size():
            self._notes = {}

    def __call__(self, view: View[Any]) -> int:
        """Give the id of this bot's move for the seat of `view`, which must be the one to move."""
        if not isinstance(view, View):
            raise TypeError(f"a bot takes a View, not {checks.shown(view)}")
        if not (size := self._memory_size()):
            return view._choose(*self._ready_for(view))
        import numpy as np

        if len(self._notes.get(view.seat, ())) != size:
            self._notes[view.seat] = np.zeros(size)
        return view._choose(*self._ready_for(view), self._notes[view.seat])

    def _ready_for(self, view: View[Any]) -> tuple[EngineBot, int | None]:
        """Give this bot as the engine runs it, and the game's seed. Without one, the view stands in."""
        salt, seed = self._salt_in_a_run(), self._game_seed
        if luck := view._luck():
            # A user's bot calls this one in a run. A seed from anywhere else must not make all games alike.
            of_seat, is_the_real_view = luck
            seed = of_seat if seed in (None, of_seat) else of_seat ^ private_seed(seed or 0, 0)
            if not is_the_real_view:
                # Each sample that it searches gets luck of its own.
                salt, seed = (salt + seed) % 2**64, None
        elif seed is None:
            salt = salt or self._entropy
        return self._native(view.game, salt), seed

    def _batch_size(self) -> int:
        """Give how many decisions this bot wants to be asked at once, or 0 if it takes no batches."""
        return 0

    def _memory_size(self) -> int:
        """Give how many floats this bot keeps for each seat of each game."""
        return 0

    def _salt_in_a_run(self) -> int:
        """Give what is added to the seed that each game gives this bot."""
        return 0

    def _native(self, game: Any, salt: int) -> EngineBot:
        """Get ready for `game`, and give this bot as the engine runs it."""
        raise NotImplementedError


class Wrapper(Native):
    """A native bot around a user's function, which its copies share."""

    _settings: ClassVar[Mapping[str, Callable[[Any], Any]]] = {"function": lambda function: function}

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()
        self.function, self._notes = function, {}

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "function":
            self._check(value)
        super().__setattr__(name, value)

    def _check(self, function: object) -> None:
        kind = type(self).__name__
        if not callable(function):
            raise TypeError(f"{kind} takes a function, not {checks.shown(function)}")
        if type(self).reset is not Native.reset:
            return  # A subclass sees to the memory, and is asked for one game at a time.
        for owner in owners(function):
            raise TypeError(
                f"{kind} plays many games and seats at once, so it cannot call the reset of "
                f"{type(owner).__name__}, whose memory would cross them. Make it a plain bot, which takes a "
                "view, or take away its reset and keep what it remembers in memory="
            )
        refuse_unreachable(function)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = copy.copy(self)
        # The function is shared, unless it is a method of what a subclass copies for each seat.
        vars(twin).update(copy.deepcopy({**vars(self), "function": None}, memo), function=self.function)
        if id(getattr(self.function, "__self__", self.function)) in memo:
            vars(twin)["function"] = copy.deepcopy(self.function, memo)
        return twin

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
