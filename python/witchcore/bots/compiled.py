"""`Compiled`: a bot in machine code, which the engine calls on all cores without the GIL."""

import copy
import ctypes
import functools
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self, SupportsIndex, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from witchcore._base import checks
from witchcore._base.checks import check_version
from witchcore._base.errors import BotError, OptionError
from witchcore._base.exports import pickled_from
from witchcore._base.extras import needs_extra
from witchcore._core import Bot as EngineBot
from witchcore.bots import answers
from witchcore.bots.batched import checked_memory
from witchcore.core.native import Native, Wrapper

_FORMAT = 2


def _checked_params(params: ArrayLike | None) -> NDArray[np.float64] | None:
    """Give a copy that cannot be changed, since all games share it."""
    if params is None:
        return None
    try:
        array = answers.as_array(params)
    except ValueError:
        array = np.empty((), object)
    if not array.ndim or not (array.dtype.kind in "iub" or answers.is_float(array)):
        raise TypeError(f"params must be a list or array of numbers, not {checks.shown(params)}")
    array = np.array(array, np.float64, order="C")
    if np.isnan(array).any():
        raise OptionError(f"params must be numbers, and entry {np.isnan(array).argmax()} is NaN")
    array.flags.writeable = False
    return array


@pickled_from("witchcore.bots")
class Compiled(Wrapper):
    """`function(observation, mask, rng)` returns an id. Numba compiles it with the values that it reads now.

    `observation` is one record as from `game.unpack`, `mask` has a flag for each action, and `rng` is a fresh
    uint64 for this decision. Two arrays of floats follow, each only if it is given: `params`, to read, and
    `memory` floats to change, which belong to one seat of one game and start at 0. Needs the `numba` extra.
    """

    params: NDArray[np.float64] | None = None
    memory: int = 0
    _settings: ClassVar[Mapping[str, Callable[[Any], Any]]] = {
        **Wrapper._settings,
        "params": _checked_params,
        "memory": checked_memory,
    }
    _goes_stale = True

    def __init__(
        self, function: Callable[..., Any], *, params: ArrayLike | None = None, memory: SupportsIndex = 0
    ) -> None:
        self.params, self.memory = cast(Any, params), cast(int, memory)
        super().__init__(function)
        if not _is_foreign(function):
            with needs_extra("numba", "witchcore.bots.Compiled"):
                import numba  # noqa: F401

    @classmethod
    def from_pointer(
        cls, function: Any, *, params: ArrayLike | None = None, memory: SupportsIndex = 0
    ) -> Self:
        """Make a bot of a ctypes function, which must be safe to call from several threads at once.

        Its C type is `int32_t (*)(const uint8_t *observation, const uint8_t *mask, uint64_t rng)`. Then
        come `const double *params` and `double *memory`, each only if it is given.
        """
        if not _is_foreign(function):
            raise TypeError(f"from_pointer takes a ctypes function, not {checks.shown(function)}")
        bot = object.__new__(cls)
        Compiled.__init__(bot, function, params=params, memory=memory)
        return bot

    def with_params(self, values: ArrayLike) -> Self:
        """Give this bot with other `params` of the same shape. That compiles nothing."""
        if self.params is None:
            raise OptionError("this bot has no params; make it with Compiled(function, params=[...])")
        twin = copy.copy(self)
        twin.params, twin._notes = cast(Any, values), {}
        if twin.params is None or twin.params.shape != self.params.shape:
            got = None if twin.params is None else twin.params.shape
            raise OptionError(f"params must have the shape {self.params.shape}, not {got}")
        return twin

    def _memory_size(self) -> int:
        return self.memory

    def _check(self, function: Any) -> None:
        super()._check(function)
        if not _is_foreign(function):
            return
        if not function:
            raise BotError("a compiled bot cannot be a null pointer")
        count = 3 + (self.params is not None) + (self.memory > 0)
        if function.argtypes is not None and len(function.argtypes) != count:
            wanted = ("three", "four", "five")[count - 3]
            raise TypeError(f"this compiled bot takes {wanted} arguments, not {len(function.argtypes)}")
        result = function.restype
        if result not in (ctypes.c_int32, ctypes.c_uint32):
            raise TypeError(f"a compiled bot returns int32_t, not {getattr(result, '__name__', result)}")

    def _native(self, game: Any, salt: int) -> EngineBot:
        params = None if self.params is None else self.params.ravel().tolist()
        if _is_foreign(self.function):
            self._check(self.function)
            address = ctypes.cast(self.function, ctypes.c_void_p).value  # type: ignore[arg-type]
            return EngineBot.compiled(address or 0, self.function, None, params, self.memory, salt)
        with needs_extra("numba", "witchcore.bots.Compiled"):
            from witchcore.bots._numba import Sizes, machine_code

        shape = None if self.params is None else self.params.shape
        code = machine_code(
            self.function, game._observation_dtype, Sizes(len(game.actions), shape, self.memory)
        )
        if isinstance(code, str):
            raise BotError(f"Numba cannot compile the bot {self._name}: {code}")
        repeat = functools.partial(code.repeat, self.params)
        return EngineBot.compiled(code.address, code, repeat, params, self.memory, salt)

    def __getstate__(self) -> dict[str, Any]:
        if _is_foreign(self.function):
            raise TypeError("a bot from a pointer cannot be pickled; make it again in the other process")
        added = {name: value for name, value in vars(self).items() if name not in _OWN}
        own = {"function": self._stored_function(), "seed": self._game_seed}
        return {"format": _FORMAT, **own, "attributes": added}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version("the bot's format", state["format"], _FORMAT)
        Native.__init__(self)
        self._notes = {}
        vars(self).update(state["attributes"], function=state["function"], _game_seed=state["seed"])
        # An array comes out of a pickle writable.
        self.params = self.params

    def __repr__(self) -> str:
        params = "" if self.params is None else f", params={checks.shown(self.params.tolist())}"
        memory = f", memory={self.memory}" if self.memory else ""
        return f"{type(self).__name__}({self._name}{params}{memory})"


_OWN = {"function", "_game_seed", "_entropy"}


def _is_foreign(function: object) -> bool:
    return isinstance(function, ctypes._CFuncPtr)  # type: ignore[attr-defined]
