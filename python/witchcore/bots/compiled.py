"""`Compiled`: a bot in machine code, which the engine calls on all cores without the GIL."""

import ctypes
import functools
import os
from collections.abc import Callable
from typing import Any, Self

from witchcore import _checks
from witchcore._core import Bot as EngineBot
from witchcore._extras import needs_extra
from witchcore._versions import check_version
from witchcore.bots.native import Wrapper
from witchcore.errors import BotError

_FORMAT = 1


class Compiled(Wrapper):
    """`function(observation, mask, rng)` returns an id. Numba compiles it at its first move in a game.

    `observation` is one record as from `game.unpack`, `mask` has a flag for each action, and `rng` is a fresh
    uint64 for this decision. Needs the `numba` extra.
    """

    #: Names the compiled code in every process that gets a copy of this bot. Foreign code has none.
    _token: bytes | None = None

    def __init__(self, function: Callable[[Any, Any, Any], Any]) -> None:
        super().__init__(function)
        with needs_extra("numba", "witchcore.bots.Compiled"):
            import numba  # noqa: F401
        self._token = os.urandom(16)

    @classmethod
    def from_pointer(cls, function: Any) -> Self:
        """Make a bot of a ctypes function, which must be safe to call from several threads at once.

        Its C type is `int32_t (*)(const uint8_t *observation, const uint8_t *mask, uint64_t rng)`.
        """
        if not isinstance(function, ctypes._CFuncPtr):  # type: ignore[attr-defined]
            raise TypeError(f"from_pointer takes a ctypes function, not {_checks.shown(function)}")
        if not function:
            raise BotError("a compiled bot cannot be a null pointer")
        if function.argtypes is not None and len(function.argtypes) != 3:
            raise TypeError(f"a compiled bot takes three arguments, not {len(function.argtypes)}")
        result = function.restype
        if result not in (ctypes.c_int32, ctypes.c_uint32):
            raise TypeError(f"a compiled bot returns int32_t, not {getattr(result, '__name__', result)}")
        bot = object.__new__(cls)
        Wrapper.__init__(bot, function)
        return bot

    def _native(self, game: Any, salt: int) -> EngineBot:
        if self._token is None:
            address = ctypes.cast(self.function, ctypes.c_void_p).value  # type: ignore[arg-type]
            return EngineBot.compiled(address or 0, self.function, None, salt)
        code = _compile(_Source(self._token, self.function), game._observation_dtype, len(game.actions))
        if isinstance(code, str):
            raise BotError(f"Numba cannot compile the bot {self._name}: {code}")
        return EngineBot.compiled(code.address, code, code.repeat, salt)

    def __getstate__(self) -> dict[str, Any]:
        if self._token is None:
            raise TypeError("a bot from a pointer cannot be pickled; make it again in the other process")
        added = {name: value for name, value in vars(self).items() if name not in _OWN}
        own = {"function": self._stored_function(), "token": self._token, "seed": self._game_seed}
        return {"format": _FORMAT, **own, "attributes": added}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version("the bot's format", state["format"], _FORMAT)
        Compiled.__init__(self, state["function"])
        vars(self).update(state["attributes"], _token=state["token"], _game_seed=state["seed"])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._name})"


_OWN = {"function", "_token", "_game_seed", "_entropy"}


class _Source:
    """A function that is known by its bot's token. Numba freezes globals, so a new bot compiles anew."""

    def __init__(self, token: bytes, function: Callable[..., Any]) -> None:
        self.token, self.function = token, function

    def __hash__(self) -> int:
        return hash(self.token)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Source) and other.token == self.token


@functools.lru_cache(maxsize=256)
def _compile(source: _Source, record: Any, actions: int) -> Any:
    """Give the machine code, or why there is none. An executor's tasks each bring a copy of the same bot."""
    from witchcore.bots._numba import CompileError, MachineCode

    try:
        return MachineCode(source.function, record, actions)
    except CompileError as error:
        return str(error)
