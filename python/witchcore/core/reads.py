"""What a Python function reads from outside itself."""

import contextlib
import dis
import functools
import types
from collections.abc import Iterator
from typing import Any


def variables_of(function: types.FunctionType) -> dict[str, Any]:
    """Give the present values of the globals and closure variables that `function` reads."""
    scope, code = function.__globals__, function.__code__
    values = {name: scope[name] for name in _globals_in(code) if name in scope}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # The variable has no value yet.
            values[name] = cell.cell_contents
    return values


@functools.lru_cache(maxsize=1024)
def names_in(code: types.CodeType) -> frozenset[str]:
    """Give every global, attribute and string that `code` spells."""
    return frozenset(name for each in _nested(code) for name in strings_in((each.co_names, each.co_consts)))


def strings_in(value: object) -> Iterator[str]:
    """Give a string itself, or those in a tuple at any depth."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from strings_in(item)


@functools.lru_cache(maxsize=1024)
def _globals_in(code: types.CodeType) -> tuple[str, ...]:
    steps = (step for each in _nested(code) for step in dis.get_instructions(each))
    return tuple(sorted({step.argval for step in steps if step.opname == "LOAD_GLOBAL"}))


def _nested(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _nested(constant)
