"""From a Python function to machine code that the engine can call."""

import re
import threading
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from witchcore.errors import BotError

# What the machine code returns in the place of an id: for an exception, and for a number beyond 32 bits.
_RAISED = -(2**31)
_HUGE = 2**31 - 1
# Numba's configuration is global.
_CONFIGURING = threading.Lock()


class CompileError(Exception):
    """Numba's reason for refusing a function."""


class MachineCode:
    """`function`, compiled for one game's observations, at `address`."""

    def __init__(self, function: Callable[..., Any], record: np.dtype[Any], actions: int) -> None:
        self._record, self._actions = record, actions
        with _CONFIGURING:
            # The flag of the function alone would not reach the jitted helpers that it calls.
            before, numba.config.BOUNDSCHECK = numba.config.BOUNDSCHECK, True
            try:
                self._checked = _with_checks(function, record)
                self._callback = _as_c_function(self._checked, record, actions)
            except Exception as error:
                raise CompileError(re.sub(r"\x1b\[[\d;]*m", "", str(error)).strip()) from error
            finally:
                numba.config.BOUNDSCHECK = before
        self.address: int = self._callback.address

    def repeat(self, answer: int, observation: NDArray[np.uint8], legal: NDArray[np.uint8], rng: int) -> None:
        """Raise what a failed call raised. Machine code can only report that something was raised."""
        if answer == _RAISED:
            mask = np.zeros(self._actions, np.bool_)
            mask[legal] = True
            self._checked(observation.view(self._record)[0], mask, np.uint64(rng))
            raise BotError("the compiled bot raised an exception, and did not when it was asked again")


def _with_checks(function: Callable[..., Any], record: np.dtype[Any]) -> Any:
    checked = numba.njit(boundscheck=True)(getattr(function, "py_func", function))
    checked.compile((numba.from_dtype(record), numba.boolean[::1], numba.uint64))
    result = checked.nopython_signatures[0].return_type
    if not isinstance(result, numba.types.Integer):
        raise TypeError(f"it must return an integer id on every path, not {result}")
    return checked


def _as_c_function(checked: Any, record: np.dtype[Any], actions: int) -> Any:
    record_pointer, mask_pointer = (
        numba.types.CPointer(each) for each in (numba.from_dtype(record), numba.boolean)
    )

    def call(observation: Any, mask: Any, rng: Any) -> Any:
        try:
            answer = checked(numba.carray(observation, 1)[0], numba.carray(mask, actions), rng)
        except Exception:
            return _RAISED
        return max(-_HUGE, min(_HUGE, np.int64(answer)))

    return numba.cfunc(numba.int32(record_pointer, mask_pointer, numba.uint64))(call)
