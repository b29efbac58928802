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
from witchcore.core import fields
from witchcore.core.native import Native, Wrapper

Policy = Callable[[NDArray[np.uint8], NDArray[np.bool_]], Any]

_MAX_SIZE = 1 << 20
_FORMAT = 1


@pickled_from("witchcore.bots")
class Batched(Wrapper):
    """`policy(observations, masks)` gets up to `size` waiting decisions, one row each, as in a `Batch`.

    It returns an id for each row, or a row of float weights over all actions, from which the engine draws a
    legal move. Arrays of numpy, JAX and PyTorch all work.
    """

    size: int
    _settings: ClassVar[Mapping[str, Callable[[Any], Any]]] = {
        **Wrapper._settings,
        "size": lambda size: checks.integer("size", size, 1, _MAX_SIZE),
    }

    def __init__(self, policy: Policy, *, size: SupportsIndex = 1024) -> None:
        super().__init__(policy)
        self.size = cast(int, size)

    def _batch_size(self) -> int:
        return self.size

    def _native(self, game: Any, salt: int) -> EngineBot:
        return EngineBot.batched(functools.partial(_answer, self.function), self.size, salt)

    def __getstate__(self) -> dict[str, Any]:
        added = {name: value for name, value in vars(self).items() if name not in _OWN}
        own = {"policy": self._stored_function(), "size": self.size, "seed": self._game_seed}
        return {"format": _FORMAT, **own, "attributes": added}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version("the bot's format", state["format"], _FORMAT)
        Native.__init__(self)
        vars(self).update(
            state["attributes"], function=state["policy"], size=state["size"], _game_seed=state["seed"]
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._name}, size={self.size})"


_OWN = {"function", "size", "_game_seed", "_entropy"}


def _answer(policy: Policy, observations: NDArray[np.uint8], masks: NDArray[np.bool_]) -> NDArray[Any]:
    """Ask the policy, and give its ids as int64 or its weights as float64."""
    rows, actions = masks.shape
    token = fields.asked.set(id(observations))
    try:
        answer = policy(observations, masks)
    finally:
        fields.asked.reset(token)
    if hasattr(answer, "detach"):  # A PyTorch tensor may track gradients, or have a type that numpy lacks.
        answer = answer.detach().cpu()
        answer = answer.double() if answer.is_floating_point() else answer
    array = np.asarray(answer)
    # JAX's bfloat16 is no numpy float, but converts to one.
    is_float = array.dtype.kind == "f" or array.dtype.name == "bfloat16"
    if array.shape == (rows,) and array.dtype.kind in "iu":
        return np.require(array, np.int64, ("C", "A", "E"))
    if array.shape == (rows, actions) and is_float:
        return np.require(array, np.float64, ("C", "A", "E"))
    wanted = f"integer ids of the shape ({rows},) or float weights of the shape ({rows}, {actions})"
    got = f"{array.dtype} of the shape {array.shape}" if array.ndim else checks.shown(answer)
    error = IllegalActionError if array.ndim and array.shape not in ((rows,), (rows, actions)) else TypeError
    raise error(f"a batched policy must return {wanted}, not {got}")
