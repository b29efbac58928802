"""A digest of a class's rules: its methods, and the functions and constants that they reach.

Records keep it for good, so it must stay as it is across comments, docstrings, annotations, formatting, and
versions of Python and of witchcore. Options and cards are left out, since a record holds their values.
"""

import ast
import contextlib
import enum
import functools
import hashlib
import inspect
import json
import re
import sys
from collections.abc import Iterator, Mapping, Set
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from witchcore.rules.compiler.source import definition
from witchcore.rules.compiler.values import Refusal
from witchcore.rules.declaration import options_of
from witchcore.rules.language import Pile, Rules

_NO_MEANING = {
    "ctx",
    "kind",
    "type_comment",
    "type_params",
    "annotation",
    "returns",
    "simple",
    "decorator_list",
}


def digest_of(rules: type[Rules]) -> str:
    """Give the digest that records name."""
    return _hashed(_Outline(rules).of(rules))


def digest_of_values(rules: type[Rules], values: object) -> str:
    """Give a digest of what `setup` made, which may have come from a file."""
    return _hashed(_Outline(rules).of(values))


def _hashed(outline: object) -> str:
    return hashlib.sha256(json.dumps(outline).encode()).hexdigest()[:16]


class _Outline:
    """Turns values and code into nested lists. What belongs to a library is only named."""

    def __init__(self, rules: type[Rules]) -> None:
        self._rules, self._left_out = rules, {"cards", *options_of(rules)}
        self._packages = {
            base.__module__.partition(".")[0] for base in rules.__mro__ if issubclass(base, Rules)
        }
        #: What is being or has been outlined, with its number. Holding it keeps its id its own.
        self._seen: dict[int, tuple[int, object]] = {}

    def of(self, value: Any) -> Any:
        if isinstance(value, enum.Enum):
            return ["member", self.of(type(value)), value.name]
        if value is None or isinstance(value, int | float | str | bytes | range):
            return repr(value)
        if isinstance(value, Set):
            return ["set", *map(self.of, sorted(value, key=repr))]
        if isinstance(value, tuple):
            # Whether equal tuples are one object is up to the version of Python.
            return [self.of(type(value)), *map(self.of, value)]
        if isinstance(value, type | FunctionType | ModuleType) and not self._is_own(value):
            if hasattr(value, "__wrapped__"):
                return self.of(value.__wrapped__)
            return getattr(value, "__qualname__", value.__name__)
        if id(value) in self._seen:
            return self._seen[id(value)][0]
        self._seen[id(value)] = len(self._seen), value
        return (
            [*map(self.of, self._parts(value))]
            if not isinstance(value, FunctionType)
            else self._function(value)
        )

    def _is_own(self, thing: type | FunctionType | ModuleType) -> bool:
        # A decorator may have given its wrapper the `__module__` of what it wraps.
        scope = thing.__globals__ if isinstance(thing, FunctionType) else vars(thing)
        module = thing.__module__ if isinstance(thing, type) else str(scope.get("__name__"))
        package = module.partition(".")[0]
        if package in self._packages or package in sys.stdlib_module_names:
            return package in self._packages and package != "witchcore"
        file = getattr(sys.modules.get(module), "__file__", None) or ""
        return not re.search(r"\b(site|dist)-packages\b", file)

    def _parts(self, value: Any) -> Iterator[Any]:
        if isinstance(value, type):
            yield from value.__bases__
            yield from self._members(value)
        elif isinstance(value, Mapping):
            yield from ("mapping", getattr(value, "default_factory", None), *value.items())
        elif isinstance(value, list):
            yield from value
        elif isinstance(value, Pile):
            yield from (value.seen_by, tuple(value))
        elif isinstance(value, property):
            yield from (value.fget, value.fset)
        elif isinstance(value, MethodType):
            yield from (value.__func__, value.__self__)
        elif isinstance(value, functools.partial | functools.partialmethod):
            yield from (value.func, value.args, value.keywords)
        elif isinstance(value, functools.cached_property):
            yield value.func
        elif hasattr(value, "__wrapped__"):
            yield value.__wrapped__
        elif hasattr(value, "tolist"):
            yield value.tolist()
        elif not isinstance(value, ModuleType):
            yield getattr(value, "__name__", type(value))
            if self._is_own(type(value)) or type(value).__name__ == "SimpleNamespace":
                names = {*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())}
                yield from ((name, getattr(value, name, None)) for name in sorted(names))

    def _members(self, owner: type) -> Iterator[tuple[str, Any]]:
        if issubclass(owner, enum.Enum):
            yield from ((name, member.value) for name, member in owner.__members__.items())
        for name, member in sorted(vars(owner).items()):
            function = getattr(member, "__func__", member)
            function = inspect.unwrap(function) if isinstance(function, FunctionType) else function
            if isinstance(function, FunctionType):
                # Python adds methods of its own to named tuples, enums and dataclasses.
                if self._is_own(function) and (not name.startswith("__") or _tree(function)):
                    yield name, member
            elif not (
                re.fullmatch(r"__\w+__|_\w+_|_abc_impl|_is_protocol", name)
                or (owner in self._rules.__mro__ and name in self._left_out)
                or (issubclass(owner, enum.Enum) and not isinstance(member, property))
                or name in getattr(owner, "_fields", ())
            ):
                yield name, member

    def _function(self, function: FunctionType) -> list[Any]:
        code, scope = function.__code__, dict(function.__globals__)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):
                scope[name] = cell.cell_contents
        tree = _tree(function)
        paths: list[tuple[str, ...]]
        if tree is None:
            syntax, paths = _bytecode(code), [(name,) for name in (*_names(code), *code.co_freevars)]
        else:
            syntax, paths = _syntax(tree), _paths(tree)
        outer, reached = {*_names(code), *code.co_freevars}, {}
        for first, *attributes in paths:
            if first in scope and first in outer:
                name, value = first, scope[first]
                while attributes and isinstance(value, ModuleType) and self._is_own(value):
                    name, value = f"{name}.{attributes[0]}", getattr(value, attributes.pop(0), None)
                reached[name] = value
        defaults = function.__defaults__, tuple((function.__kwdefaults__ or {}).items())
        return [syntax, self.of(defaults), [[name, self.of(reached[name])] for name in sorted(reached)]]


def _tree(function: FunctionType) -> ast.AST | None:
    try:
        return definition(function)
    except Refusal:
        return None


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _bytecode(code: CodeType) -> list[Any]:
    """Stand in for a function that has no source. This alone differs between versions of Python."""
    constants = [_bytecode(each) if isinstance(each, CodeType) else repr(each) for each in code.co_consts]
    return [code.co_code.hex(), code.co_names, constants]


@functools.lru_cache(maxsize=1024)
def _paths(tree: ast.AST) -> list[tuple[str, ...]]:
    """List the dotted names in a function."""
    paths = []
    for node in _meaningful(tree):
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes, node = [node.attr, *attributes], node.value
        if isinstance(node, ast.Name):
            paths.append((node.id, *attributes))
    return paths


def _meaningful(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for name, value in ast.iter_fields(node):
        for part in () if name in _NO_MEANING else value if isinstance(value, list) else [value]:
            if isinstance(part, ast.AST):
                yield from _meaningful(part)


@functools.lru_cache(maxsize=1024)
def _syntax(tree: ast.AST) -> Any:
    return _written(tree)


def _written(node: Any) -> Any:
    """Give a tree without what is empty, since later versions of Python add fields that mostly are."""
    if isinstance(node, list):
        return [_written(each) for each in node if not _is_remark(each)]
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if not isinstance(node, ast.AST):
        return node
    if isinstance(node, ast.AnnAssign):
        node = ast.Assign([node.target], node.value)  # type: ignore[arg-type]
    fields = {name: _written(value) for name, value in ast.iter_fields(node) if name not in _NO_MEANING}
    if isinstance(node, ast.JoinedStr):
        fields["values"] = [part for part in fields["values"] if part != "''"]
    return [
        type(node).__name__,
        *sorted([name, value] for name, value in fields.items() if value not in (None, [])),
    ]


def _is_remark(node: object) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Pass) or (isinstance(node, ast.AnnAssign) and node.value is None)
