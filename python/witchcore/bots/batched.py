"""`Batched`: a bot that decides many games in one call."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, SupportsIndex, cast

import numpy as np
from numpy.typing import NDArray

from witchcore._base import checks
from witchcore._base.checks import check_version
from witchcore._base.errors import IllegalActionError
from witchcore._base.exports import pickled_from
from witchcore._core import Bot as EngineBot
from witchcore.bots import answers
from witchcore.core.native import Native, Wrapper

Policy = Callable[..., Any]

_MAX_SIZE = 1 << 20
_MAX_MEMORY = 1 << 16
_FORMAT = 1


def checked_size(size: object) -> int:
    """Give the most rows that a batch may have."""
    return checks.integer("size", size, 1, _MAX_SIZE)


def checked_memory(memory: object) -> int:
    """Give how many floats a bot keeps."""
    return checks.integer("memory", memory, 0, _MAX_MEMORY)


@pickled_from("witchcore.bots")
class Batched(Wrapper):
    """`policy(observations, masks)` gets up to `size` waiting decisions, one row each, as in a `Batch`.

    It returns an id for each row, or a row of float weights over all actions, from which the engine draws a
    legal move. Arrays of numpy, JAX and PyTorch all work.

    With `memory`, it gets a third array with that many floats in a row, which it may change. A row belongs to
    one seat of one game, and starts at 0.
    """

    size: int
    memory: int = 0
    _settings: ClassVar[Mapping[str, Callable[[Any], Any]]] = {
        **Wrapper._settings,
        "size": checked_size,
        "memory": checked_memory,
    }

    def __init__(self, policy: Policy, *, size: SupportsIndex = 1024, memory: SupportsIndex = 0) -> None:
        super().__init__(policy)
        self.size, self.memory = cast(int, size), cast(int, memory)

    def _batch_size(self) -> int:
        return self.size

    def _memory_size(self) -> int:
        return self.memory

    def _native(self, game: Any, salt: int) -> EngineBot:
        if self.memory:
            # Every seat of a game has room for a row, and a batch is copied twice.
            checks.require_memory(f"the memory of {self.size:,} games", self.size * self.memory * 8 * 8)
        return EngineBot.batched(functools.partial(_answer, self.function), self.size, self.memory, salt)

    def __getstate__(self) -> dict[str, Any]:
        added = {name: value for name, value in vars(self).items() if name not in _OWN}
        own = {"policy": self._stored_function(), "size": self.size, "seed": self._game_seed}
        return {"format": _FORMAT, **own, "attributes": added}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version("the bot's format", state["format"], _FORMAT)
        Native.__init__(self)
        self._notes = {}
        vars(self).update(
            state["attributes"], function=state["policy"], size=state["size"], _game_seed=state["seed"]
        )

    def __repr__(self) -> str:
        memory = f", memory={self.memory}" if self.memory else ""
        return f"{type(self).__name__}({self._name}, size={self.size}{memory})"


_OWN = {"function", "size", "_game_seed", "_entropy"}


def _answer(
    policy: Policy, observations: NDArray[np.uint8], masks: NDArray[np.bool_], *memory: NDArray[np.float64]
) -> NDArray[Any]:
    """Ask the policy, and give its ids as int64 or its weights as float64."""
    rows, actions = masks.shape
    answer = answers.ask(policy, observations, masks, *memory)
    array = answers.as_array(answer)
    if array.shape == (rows,) and array.dtype.kind in "iu":
        return np.require(array, np.int64, answers.PLAIN)
    if array.shape == (rows, actions) and answers.is_float(array):
        return np.require(array, np.float64, answers.PLAIN)
    wanted = f"integer ids of the shape ({rows},) or float weights of the shape ({rows}, {actions})"
    error = IllegalActionError if array.ndim and array.shape not in ((rows,), (rows, actions)) else TypeError
    raise error(f"a batched policy must return {wanted}, not {answers.described(answer, array)}")
