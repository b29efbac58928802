"""What users' array code is asked and what it returns, whichever library it is written in."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from witchcore._base import checks
from witchcore.core import fields

#: The game whose leaves are being evaluated, for a network that plays several.
searched: ContextVar[Any] = ContextVar("searched", default=None)
#: What the extension needs of an array: C order, alignment, and numpy's own class.
PLAIN: Final = ("C", "A", "E")


def ask(function: Callable[..., Any], observations: NDArray[np.uint8], *more: NDArray[Any]) -> Any:
    """Call `function` with observations that nobody will refill, so that unpacking them needs no copy."""
    token = fields.asked.set(id(observations))
    try:
        return function(observations, *more)
    finally:
        fields.asked.reset(token)


def as_array(answer: Any) -> NDArray[Any]:
    """Give an array of numpy, JAX or PyTorch as one of numpy."""
    if hasattr(answer, "detach"):  # A PyTorch tensor may track gradients, or have a type that numpy lacks.
        answer = answer.detach().cpu()
        answer = answer.double() if answer.is_floating_point() else answer
    return np.asarray(answer)


def is_float(array: NDArray[Any]) -> bool:
    """Tell whether `array` holds floats. JAX's bfloat16 is none of numpy's, but converts to one."""
    return array.dtype.kind == "f" or array.dtype.name == "bfloat16"


def described(answer: Any, array: NDArray[Any]) -> str:
    """Spell a wrong answer for a message."""
    return f"{array.dtype} of the shape {array.shape}" if array.ndim else checks.shown(answer)
