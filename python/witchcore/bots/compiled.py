"""`Compiled`: a bot in machine code, which the engine calls on all cores without the GIL."""

import ctypes
from collections.abc import Callable
from typing import Any, Self

from witchcore._base import checks
from witchcore._base.checks import check_version
from witchcore._base.errors import BotError
from witchcore._base.exports import pickled_from
from witchcore._base.extras import needs_extra
from witchcore._core import Bot as EngineBot
from witchcore.core.native import Native, Wrapper

_FORMAT = 2


@pickled_from("witchcore.bots")
class Compiled(Wrapper):
    """`function(observation, mask, rng)` returns an id. Numba compiles it with the values that it reads now.

    `observation` is one record as from `game.unpack`, `mask` has a flag for each action, and `rng` is a fresh
    uint64 for this decision. Needs the `numba` extra.
    """

    _goes_stale = True

    def __init__(self, function: Callable[[Any, Any, Any], Any]) -> None:
        super().__init__(function)
        with needs_extra("numba", "witchcore.bots.Compiled"):
            import numba  # noqa: F401

    @classmethod
    def from_pointer(cls, function: Any) -> Self:
        """Make a bot of a ctypes function, which must be safe to call from several threads at once.

        Its C type is `int32_t (*)(const uint8_t *observation, const uint8_t *mask, uint64_t rng)`.
        """
        if not _is_foreign(function):
            raise TypeError(f"from_pointer takes a ctypes function, not {checks.shown(function)}")
        bot = object.__new__(cls)
        Wrapper.__init__(bot, function)
        return bot

    def _check(self, function: Any) -> None:
        super()._check(function)
        if not _is_foreign(function):
            return
        if not function:
            raise BotError("a compiled bot cannot be a null pointer")
        if function.argtypes is not None and len(function.argtypes) != 3:
            raise TypeError(f"a compiled bot takes three arguments, not {len(function.argtypes)}")
        result = function.restype
        if result not in (ctypes.c_int32, ctypes.c_uint32):
            raise TypeError(f"a compiled bot returns int32_t, not {getattr(result, '__name__', result)}")

    def _native(self, game: Any, salt: int) -> EngineBot:
        if _is_foreign(self.function):
            address = ctypes.cast(self.function, ctypes.c_void_p).value  # type: ignore[arg-type]
            return EngineBot.compiled(address or 0, self.function, None, salt)
        with needs_extra("numba", "witchcore.bots.Compiled"):
            from witchcore.bots._numba import machine_code

        code = machine_code(self.function, game._observation_dtype, len(game.actions))
        if isinstance(code, str):
            raise BotError(f"Numba cannot compile the bot {self._name}: {code}")
        return EngineBot.compiled(code.address, code, code.repeat, salt)

    def __getstate__(self) -> dict[str, Any]:
        if _is_foreign(self.function):
            raise TypeError("a bot from a pointer cannot be pickled; make it again in the other process")
        added = {name: value for name, value in vars(self).items() if name not in _OWN}
        own = {"function": self._stored_function(), "seed": self._game_seed}
        return {"format": _FORMAT, **own, "attributes": added}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version("the bot's format", state["format"], _FORMAT)
        Native.__init__(self)
        vars(self).update(state["attributes"], function=state["function"], _game_seed=state["seed"])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._name})"


_OWN = {"function", "_game_seed", "_entropy"}


def _is_foreign(function: object) -> bool:
    return isinstance(function, ctypes._CFuncPtr)  # type: ignore[attr-defined]
