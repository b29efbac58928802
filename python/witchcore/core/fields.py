"""Observations by field, as signed numbers. Bytes would wrap when they are subtracted or multiplied."""

import functools
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from witchcore._base.exports import pickled_from

NUMBER = np.dtype(np.int64)
_NARROW = 40
#: The id of the observations that a batched policy is being asked about, which are never refilled.
asked: ContextVar[int | None] = ContextVar("asked", default=None)


@pickled_from("witchcore._stored")
class _Record(np.record):  # type: ignore[misc]
    """A record whose fields come first, since `round` is also a method of every numpy scalar."""

    def __getattribute__(self, name: str) -> Any:
        is_field = name != "dtype" and name in (self.dtype.names or ())
        return self[name] if is_field else super().__getattribute__(name)


@pickled_from("witchcore._stored")
class Records:
    """An array of observations that reads like numpy's records, and widens only the fields that are read."""

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, packed: NDArray[Any]) -> None:
        self._packed = packed
        self._read: dict[str, NDArray[Any]] = {}

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the observations, without their last axis."""
        return self._packed.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of one record."""
        return _wide(self._packed.dtype)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            if key not in self._read:
                field = self._packed[key]
                # numpy is slow over short rows, so a narrow field is laid out by columns.
                order: Literal["F", "C"] = "F" if field.size <= _NARROW * self._packed.size else "C"
                self._read[key] = field.astype(NUMBER, order=order)
            return self._read[key]
        return _records(self._packed[key])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name] if name in (self._packed.dtype.names or ()) else getattr(np.asarray(self), name)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self._packed.astype(self.dtype)

    def __len__(self) -> int:
        return len(self._packed)

    def __iter__(self) -> Iterator[Any]:
        return map(_records, self._packed)

    def __eq__(self, other: object) -> Any:
        return np.asarray(self) == np.asarray(other)

    def __ne__(self, other: object) -> Any:
        return np.asarray(self) != np.asarray(other)

    def __repr__(self) -> str:
        return f"<Records of the shape {self.shape}: {', '.join(self.dtype.names or ())}>"


def unpack(observations: NDArray[np.uint8], layout: np.dtype[Any]) -> Any:
    """Give the records of these observations, as they are now."""
    # Fields are widened when they are first read, and an environment may have refilled its batch by then.
    kept = observations if id(observations) == asked.get() else observations.copy()
    return _records(kept.view(layout)[..., 0])


def _records(packed: Any) -> Any:
    """Give a record of bytes as one of numbers, or an array of them as `Records`."""
    return Records(packed) if packed.ndim else np.asarray(packed).astype(_wide(packed.dtype))[()]


@functools.lru_cache(maxsize=64)
def _wide(packed: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype((_Record, [(name, NUMBER, packed[name].shape) for name in packed.names or ()]))
