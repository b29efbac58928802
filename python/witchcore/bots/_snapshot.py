"""A function with the values that it reads now. Numba freezes those when it compiles."""

import hashlib
import sys
import types
from typing import Any

import numba
import numpy as np
from numba.core.registry import cpu_target
from numba.np.ufunc.dufunc import DUFunc

from witchcore.core.reads import names_in, strings_in, variables_of

_LIBRARIES = {"numba", "numpy", "scipy", *sys.stdlib_module_names}


class Snapshot:
    """Equal to another if the function, its helpers and all that they read are the same."""

    def __init__(self, function: Any) -> None:
        self._function = function
        #: Every name that the function or a helper spells, or holds in a string.
        self.names: set[str] = set()
        # A helper that is handed a module may read any of its attributes, so the names must settle first.
        known = -1
        while known != len(self.names):
            known = len(self.names)
            self._places: dict[int, int] = {}
            self._key = self._describe(function)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Snapshot) and other._key == self._key

    def jitted(self) -> Any:
        """Give a copy of the function for Numba to compile, with copies of its helpers and arrays."""
        copies: dict[int, Any] = {}
        self._typed: list[tuple[Any, Any]] = []
        cpu_target.typing_context.refresh()
        twin = self._copy(self._function, copies)
        for helper, original in self._typed:
            for signature in original.nopython_signatures:
                helper.compile(signature)
            helper.disable_compile()
        return twin

    def _describe(self, value: Any) -> object:
        if isinstance(value, np.ndarray | np.generic):
            digest = hashlib.sha256(value.tobytes()).digest()
            return type(value), value.dtype, value.shape, value.flags.f_contiguous, digest
        if isinstance(value, tuple):
            return type(value), *map(self._describe, value)
        if isinstance(value, int | float | complex | str | bytes):
            self.names.update(strings_in(value))
            return type(value), repr(value)
        source = _source(value)
        if source is None and not _is_users_module(value):
            return _Same(value)
        if id(value) in self._places:
            return self._places[id(value)]
        self._places[id(value)] = len(self._places)
        if source is None:
            return self._describe(tuple(self._attributes(value).values())), *self._attributes(value)
        self.names |= names_in(source.__code__)
        read = (tuple(variables_of(source).items()), source.__defaults__)
        return source.__code__, type(value), repr(_options(value)), self._describe(read)

    def _attributes(self, module: types.ModuleType) -> dict[str, Any]:
        return {name: vars(module)[name] for name in sorted(self.names & vars(module).keys())}

    def _copy(self, value: Any, copies: dict[int, Any]) -> Any:
        if id(value) in copies:
            return copies[id(value)]
        if isinstance(value, np.ndarray):
            return value.copy("A")
        if isinstance(value, tuple):
            return getattr(value, "_make", tuple)(self._copy(item, copies) for item in value)
        if _is_users_module(value):
            module = copies[id(value)] = types.ModuleType(value.__name__)
            vars(module).update(vars(value))
            for name, attribute in self._attributes(value).items():
                setattr(module, name, self._copy(attribute, copies))
            return module
        source = _source(value)
        if source is None or (value is source and _is_overloaded(source)):
            return value
        cells = {name: types.CellType() for name in source.__code__.co_freevars}
        scope = {"__name__": source.__module__}
        function = types.FunctionType(source.__code__, scope, None, source.__defaults__, (*cells.values(),))
        # The copy is known before its variables are, since it may call itself.
        jit = numba.vectorize if isinstance(value, DUFunc) else numba.njit
        twin = copies[id(value)] = jit(**_options(value))(function)
        for name, variable in variables_of(source).items():
            if name in cells:
                cells[name].cell_contents = self._copy(variable, copies)
            else:
                scope[name] = self._copy(variable, copies)
        if value is not self._function and not getattr(value, "_can_compile", True):
            self._typed.append((twin, value))
        return twin


class _Same:
    """Stands for an object by its identity, and keeps it alive."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __hash__(self) -> int:
        return id(self._value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other._value is self._value


def _source(value: Any) -> types.FunctionType | None:
    """Give the Python function that a user wrote, if `value` is one, jitted or not."""
    if isinstance(value, DUFunc):
        value = value._dispatcher.py_func
    elif numba.extending.is_jitted(value):
        value = value.py_func
    is_users = isinstance(value, types.FunctionType) and not _is_library(sys.modules.get(value.__module__))
    return value if is_users else None


def _is_users_module(value: object) -> bool:
    return isinstance(value, types.ModuleType) and not _is_library(value)


def _is_library(module: types.ModuleType | None) -> bool:
    return module is not None and module.__name__.partition(".")[0] in _LIBRARIES


def _is_overloaded(function: Any) -> bool:
    """Tell whether Numba compiles other code in the place of this plain function."""
    known = cpu_target.typing_context._lookup_global(function)
    makers = (getattr(each, "_overload_func", None) for each in getattr(known, "templates", ()))
    return any("register_jitable" not in getattr(maker, "__qualname__", "") for maker in makers)


def _options(function: Any) -> dict[str, Any]:
    """Give a function's own `njit` options, but for `parallel`: the engine's threads have the cores."""
    if not numba.extending.is_jitted(function):
        return {}
    own = {
        name: value for name, value in function.targetoptions.items() if name not in ("nopython", "parallel")
    }
    return own | {"locals": function.locals}
