"""Works out a comprehension over a pile for every card, and for every value of what else it reads.

`[card for card in hand if SUIT[card] == self.led]` then costs one lookup in play, whatever the test is.
Python itself runs the test. It sees the state through stand-ins, which tell what it reads.
"""

from __future__ import annotations

import ast
import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FunctionType, MethodType
from typing import Any, NamedTuple, NoReturn

from witchcore.rules.compiler.cards import ABSENT, Cards
from witchcore.rules.compiler.scalars import fault_of
from witchcore.rules.compiler.source import Comprehension
from witchcore.rules.compiler.values import Cell, Dynamic, Placed, Refusal, Register, Scalar, Value, Word

#: The most tests that are run for one comprehension.
_MAX_TRIALS = 12_000


class Probed(NamedTuple):
    """For each combination of the words in some registers: each kind's item, its fault, or `ABSENT`."""

    inputs: list[Scalar]
    rows: dict[tuple[Word, ...], list[Value]]


class _Needs(BaseException):
    """The test reads one more value."""


def probe(
    compiler: Cards, node: Comprehension, names: Mapping[str, Value], items: tuple[Value, ...]
) -> Probed | None:
    """Try a comprehension on each of a selection's items, if all that it reads has few enough values."""
    if "super" in names or any(getattr(each, "attr", "").startswith("__") for each in ast.walk(node)):
        return None  # These have a meaning only inside their class.
    prober = _Prober(compiler)
    while math.prod(len(each.cases) for each in prober.inputs.values()) * len(items) <= _MAX_TRIALS:
        try:
            combinations = itertools.product(*(each.cases for each in prober.inputs.values()))
            return Probed(
                [*prober.inputs.values()],
                {words: prober.row(node, names, items, words) for words in combinations},
            )
        except _Needs as needs:
            prober.inputs[needs.args[0].register] = needs.args[0]
        except Refusal:
            break
    return None


@functools.lru_cache(maxsize=256)
def _compiled(node: Comprehension) -> CodeType:
    """Give the code of a function that runs a comprehension on one item."""
    [loop] = node.generators
    item = ast.Tuple([node.key, node.value], ast.Load()) if isinstance(node, ast.DictComp) else node.elt
    tree = ast.parse("lambda _item_: [0 for _ in (_item_,)]", mode="eval")
    inner: Any = tree.body.body  # type: ignore[attr-defined]
    inner.elt, inner.generators[0].target, inner.generators[0].ifs = item, loop.target, loop.ifs
    return compile(ast.fix_missing_locations(tree), "<rules>", "eval")


class _Prober:
    def __init__(self, compiler: Cards) -> None:
        self.compiler = compiler
        self.inputs: dict[Register, Scalar] = {}
        self.words: dict[Register, Word] = {}

    def row(
        self,
        node: Comprehension,
        names: Mapping[str, Value],
        items: tuple[Value, ...],
        words: tuple[Word, ...],
    ) -> list[Value]:
        self.words = dict(zip(self.inputs, words, strict=True))
        run: Callable[[Value], list[Value]] = eval(
            _compiled(node), {name: self.seen(value) for name, value in names.items()}
        )
        row = []
        for item in items:
            try:
                [result] = (item is not ABSENT and run(item)) or [ABSENT]
            except (Refusal, RecursionError):
                raise
            except Exception as error:
                result = fault_of(error)
            if any(type(part) is _StandIn for part in _within(result)):
                raise Refusal
            row.append(result)
        return row

    def seen(self, value: Value) -> Any:
        """Give what Python is shown of a value."""
        compiler = self.compiler
        value = compiler.narrowed(compiler.fetch(value) if isinstance(value, Cell) else value)
        if isinstance(value, Scalar) and not value.is_wide:
            if value.register not in self.words:
                raise _Needs(value)
            if self.words[value.register] in value.cases:
                return self.seen(value.cases[self.words[value.register]])
        if compiler.is_plain(value):
            return value
        if isinstance(value, tuple):
            return tuple.__new__(tuple if isinstance(value, Placed) else type(value), map(self.seen, value))
        if isinstance(value, Dynamic) or compiler.grows(value):
            raise Refusal
        return _StandIn(self, value)


def _within(value: Value) -> Iterator[Value]:
    yield value
    if type(value) is not _StandIn and isinstance(value, tuple | list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _within(part)


class _StandIn:
    """A list, dict or object that changes in play."""

    def __init__(self, prober: _Prober, real: Any) -> None:
        object.__setattr__(self, "parts", (prober, real))

    def __getattribute__(self, name: str) -> Any:
        prober, real = object.__getattribute__(self, "parts")
        if name == "__class__":
            return type(real)
        declared = getattr(type(real), name, None)
        if isinstance(declared, property) and declared.fget:
            return declared.fget(self)
        if name in getattr(real, "__dict__", ()):
            box = prober.compiler.box_of(real)
            return prober.seen((box.cells if box else {}).get(name, vars(real)[name]))
        found = getattr(real, name, self)
        if (
            isinstance(found, MethodType)
            and found.__self__ is real
            and isinstance(found.__func__, FunctionType)
        ):
            return MethodType(found.__func__, self)
        if found is self or isinstance(real, list | dict | set):
            raise Refusal
        return found

    def __getitem__(self, key: Any) -> Any:
        prober, real = object.__getattribute__(self, "parts")
        if isinstance(key, slice):
            raise Refusal
        return prober.seen(prober.compiler.place(real, key))

    def __len__(self) -> int:
        return len(object.__getattribute__(self, "parts")[1])

    def __bool__(self) -> bool:
        return bool(object.__getattribute__(self, "parts")[1])

    def __iter__(self) -> Iterator[Any]:
        real = object.__getattribute__(self, "parts")[1]
        return iter(real) if isinstance(real, dict) else (self[index] for index in range(len(real)))

    def _refuse(self, *arguments: object) -> NoReturn:
        raise Refusal

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __str__ = __repr__ = __format__ = _refuse
    __add__ = __radd__ = __mul__ = __rmul__ = __or__ = __ror__ = __setattr__ = __setitem__ = _refuse
