"""From a Python function to machine code that the engine can call."""

import contextlib
import functools
import re
import threading
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import cgutils
from numpy.typing import NDArray

from witchcore._base.errors import BotError
from witchcore.bots._snapshot import Snapshot
from witchcore.core import fields

# What the machine code returns in the place of an id: for a failure, and for a number beyond 32 bits.
_FAILED = -(2**31)
_HUGE = 2**31 - 1
# Numba's configuration is global.
_CONFIGURING = threading.Lock()


class Sizes(NamedTuple):
    """What the code is compiled for: the number of actions, the shape of any params, and floats of memory."""

    actions: int
    params: tuple[int, ...] | None
    memory: int

    def arrays(self) -> list[tuple[Any, tuple[int, ...]]]:
        """Give the type and the shape of each argument after `rng`."""
        given = [(self.params, True), ((self.memory,) if self.memory else None, False)]
        return [
            (numba.types.Array(numba.float64, len(shape), "C", readonly=is_shared), shape)
            for shape, is_shared in given
            if shape
        ]


class MachineCode:
    """A function, compiled for one game's observations, at `address`."""

    def __init__(self, snapshot: Snapshot, layout: np.dtype[Any], sizes: Sizes) -> None:
        self._layout, self._sizes = layout, sizes
        with _configured():
            # Only the fields that are named are widened. One that is read by its number fails the first try.
            try:
                self._compile(snapshot, snapshot.names)
            except numba.TypingError:
                self._compile(snapshot, layout.names or ())
        self.address: int = self._callback.address

    def repeat(
        self,
        params: NDArray[np.float64] | None,
        answer: int,
        observation: NDArray[np.uint8],
        legal: NDArray[np.uint8],
        rng: int,
        memory: NDArray[np.float64],
    ) -> None:
        """Raise what a failed call raised. Machine code can only report that it failed."""
        if answer == _FAILED:
            mask, record = np.zeros(self._sizes.actions, np.bool_), np.zeros(1, self._record)
            mask[legal] = True
            for name in self._widened:
                record[name] = observation.view(self._layout)[name]
            arrays = ([] if params is None else [params]) + ([memory] if len(memory) else [])
            again = self._function(record[0], mask, np.uint64(rng), *arrays)
            if again % 1:
                raise TypeError(f"a compiled bot must return an integer id, not {again}")
            raise BotError("the compiled bot raised an exception, and did not when it was asked again")

    def _compile(self, snapshot: Snapshot, wanted: Collection[str]) -> None:
        layout = self._layout
        self._widened = [name for name in layout.names or () if name in wanted]
        self._record = np.dtype(
            [
                (name, fields.NUMBER, layout[name].shape) if name in wanted else (name, "S8")
                for name in layout.names or ()
            ],
            align=True,
        )
        self._function = snapshot.jitted()
        if not numba.extending.is_jitted(self._function):
            raise TypeError(f"it must be a plain function, not a {type(self._function).__name__}")
        arrays = [kind for kind, _ in self._sizes.arrays()]
        self._function.compile((numba.from_dtype(self._record), numba.boolean[::1], numba.uint64, *arrays))
        result = self._function.nopython_signatures[0].return_type
        # Numba makes a float of a number that is signed on one path and unsigned on another.
        if not isinstance(result, numba.types.Integer | numba.types.Float):
            raise TypeError(f"it must return an integer id on every path, not {result}")
        widen = _widening(layout, self._record, self._widened)
        self._callback = _as_c_function(self._function, widen, self._sizes)


def machine_code(function: Callable[..., Any], layout: np.dtype[Any], sizes: Sizes) -> MachineCode | str:
    """Give the code for `function` with the values that it reads now, or why there is none."""
    return _cached(Snapshot(function), layout, sizes)


@functools.lru_cache(maxsize=64)
def _cached(snapshot: Snapshot, layout: np.dtype[Any], sizes: Sizes) -> MachineCode | str:
    try:
        return MachineCode(snapshot, layout, sizes)
    except Exception as error:
        return re.sub(r"\x1b\[[\d;]*m", "", str(error)).strip()


@contextlib.contextmanager
def _configured() -> Iterator[None]:
    """Check every index, and compile even under `NUMBA_DISABLE_JIT`: the engine can call nothing else."""
    config = numba.config
    with _CONFIGURING:
        before = config.BOUNDSCHECK, config.DISABLE_JIT
        config.BOUNDSCHECK, config.DISABLE_JIT = True, False
        try:
            yield
        finally:
            config.BOUNDSCHECK, config.DISABLE_JIT = before


def _widening(layout: Any, record: Any, names: Collection[str]) -> Any:
    """Give a function from an observation's bytes to a `record` on its caller's stack, with these fields."""
    record_type, number_type = numba.from_dtype(record), numba.from_dtype(fields.NUMBER)

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        number, size = context.get_value_type(number_type), fields.NUMBER.itemsize
        numbers = cgutils.alloca_once(builder, number, record.itemsize // size)
        for name in names:
            source, target = layout.fields[name][1], record.fields[name][1] // size
            for place in range(layout[name].itemsize):
                byte = builder.load(cgutils.gep(builder, arguments[0], source + place))
                builder.store(builder.zext(byte, number), cgutils.gep(builder, numbers, target + place))
        return builder.bitcast(numbers, context.get_value_type(record_type))

    return numba.extending.intrinsic(lambda _context, observation: (record_type(observation), emit))


def _arrays_at(sizes: Sizes) -> Any:
    """Give a function from a tuple of pointers to the tuple of the arrays that follow `rng`."""
    arrays = sizes.arrays()
    result = numba.types.Tuple([kind for kind, _ in arrays])

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        values = []
        for place, (kind, shape) in enumerate(arrays):
            array, data = (
                context.make_array(kind)(context, builder),
                builder.extract_value(arguments[0], place),
            )
            lengths, strides = (
                [context.get_constant(numba.intp, each) for each in part]
                for part in (shape, np.empty(shape).strides)
            )
            context.populate_array(array, data=data, shape=lengths, strides=strides, itemsize=8, meminfo=None)
            values.append(array._getvalue())
        return context.make_tuple(builder, result, values)

    return numba.extending.intrinsic(lambda _context, pointers: (result(pointers), emit))


def _as_c_function(function: Any, widen: Any, sizes: Sizes) -> Any:
    actions, arrays_at, count = sizes.actions, _arrays_at(sizes), len(sizes.arrays())

    @numba.njit(forceinline=True)  # type: ignore[untyped-decorator]
    def call(observation: Any, mask: Any, rng: Any, pointers: Any) -> Any:
        # Numba can add tuples, but cannot always unpack one into another.
        arguments = (widen(observation), numba.carray(mask, actions), rng) + arrays_at(pointers)  # noqa: RUF005
        try:
            answer = function(*arguments)
        except Exception:
            return _FAILED
        return _FAILED if answer % 1 else max(-_HUGE, min(_HUGE, np.int64(answer)))

    # A C function has a fixed number of arguments.
    entries = (
        lambda observation, mask, rng: call(observation, mask, rng, ()),
        lambda observation, mask, rng, first: call(observation, mask, rng, (first,)),
        lambda observation, mask, rng, first, second: call(observation, mask, rng, (first, second)),
    )
    bytes_, flags, floats = map(numba.types.CPointer, (numba.uint8, numba.boolean, numba.float64))
    return numba.cfunc(numba.int32(bytes_, flags, numba.uint64, *[floats] * count))(entries[count])
