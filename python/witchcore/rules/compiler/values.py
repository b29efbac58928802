"""What an expression is worth while the rules are compiled.

Whatever is known at that time is the Python object itself. The classes here stand for what is known only in
play. A tuple, list or dict may hold them.
"""

from __future__ import annotations

import ast
import enum
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, TypeAlias

Value: TypeAlias = Any
Register: TypeAlias = int
#: What a register holds: a number, a set of kinds, or a symbol, which stands for any other constant.
Word: TypeAlias = int

#: Compiles what is done with one item.
Body: TypeAlias = Callable[[Value], None]

#: What a call gives whose result has been used up inside it.
DELIVERED = object()

FIRST_SYMBOL = 2**64
NUMBERS = range(-(2**63), 2**63)


class Unreachable(Exception):
    """Play never gets past this point."""


class Crash(Unreachable):
    """Python would raise here. That is a fault only if play does get here."""


class Refusal(Exception):
    """The rules are outside the subset."""


class Limit(Exception):
    """The rules are too large, which no later pass can change."""


class Dynamic:
    """Something that only play will tell."""

    __slots__ = ()


@dataclass(eq=False, slots=True)
class Scalar(Dynamic):
    """One of some constants, by the word in a register. Most operations just relabel the cases."""

    register: Register
    cases: Mapping[Word, Value]
    #: Whether every other word is the number itself.
    is_wide: bool = False


@dataclass(frozen=True)
class Form:
    """The outline of a value that has parts, such as a pair."""

    type: type
    #: The length, or the keys.
    outline: Hashable
    #: Where a list or a dict was made.
    site: Hashable = None


@dataclass(eq=False, slots=True)
class Union(Dynamic):
    """A value of more than one outline, such as a pair or `None`.

    Those cases of the tag that are forms have parts.
    """

    tag: Scalar
    alternatives: dict[Word, Value]


@dataclass(eq=False, slots=True)
class Layout:
    """Registers, and all that they may hold.

    It has one for a variable, and one for each item of a growing list.
    """

    registers: list[Register]
    cases: dict[Word, Value] = field(default_factory=dict)
    is_wide: bool = False
    parts: dict[Word, list[Layout]] = field(default_factory=dict)
    #: The passes in which it took on new numbers.
    growths: set[int] = field(default_factory=set)

    def all_cases(self) -> list[Value]:
        """List its cases and those of its parts."""
        parts = (part for parts in self.parts.values() for part in parts)
        return [*self.cases.values(), *(case for part in parts for case in part.all_cases())]

    def all_registers(self, index: int | None = None) -> list[Register]:
        """List its registers and those of its parts, for one item or for all."""
        own = self.registers if index is None else self.registers[index : index + 1]
        return [
            *own,
            *(each for parts in self.parts.values() for part in parts for each in part.all_registers(index)),
        ]


@dataclass(eq=False, slots=True)
class Cell(Dynamic):
    """A place that can change, and has not been read yet."""

    layout: Layout
    index: int = 0
    #: The box that it belongs to, and what it holds at the start of a game.
    box: Any = None
    first: Value = None


@dataclass(eq=False)
class Box:
    """The cells of a list, dict, set or object that changes in play."""

    owner: Any
    is_state: bool
    cells: dict[Any, Cell] = field(default_factory=dict)
    #: For one that grows: its length, and its items, which for a dict are pairs.
    length: Cell | None = None
    items: list[Cell] = field(default_factory=list)
    #: The passes in which it needed more room.
    enlargements: set[int] = field(default_factory=set)
    #: The region in which it was last made.
    region: object = None


class Placed(tuple[Any, ...], Dynamic):
    """A tuple whose items may be cells, to be read when it is."""

    __slots__ = ()


def placed(items: Iterable[Value]) -> tuple[Value, ...]:
    """Give a tuple of items that may be places."""
    items = tuple(items)
    return Placed(items) if any(isinstance(item, Dynamic) for item in items) else items


class GrowingTuple(list[Any]):
    """Stands for a tuple whose length only play will tell."""


@dataclass(eq=False, slots=True)
class Selection(Dynamic):
    """Those cards of a pile whose kinds are in a register, each replaced with the item for its kind."""

    pile: Value
    kinds: Register
    items: tuple[Value, ...]


@dataclass(eq=False, slots=True)
class Span(Dynamic):
    """A range."""

    start: Value
    stop: Value
    step: int


@dataclass(eq=False, slots=True)
class Stream(Dynamic):
    """An iterator. Nothing stores it: the code that uses each item is compiled where the item is made."""

    #: Takes that code, and how many rounds of a loop may be written out.
    feed: Callable[[Body, int], None]
    #: Its items, which may be cells, if their number is fixed.
    places: tuple[Value, ...] | None = None
    #: The generator expression that it is, with its scope and the value of its first iterable.
    source: tuple[Any, Scope, Value] | None = None
    #: The values that it reads as it goes.
    inputs: Sequence[Value] = ()


@dataclass(eq=False, slots=True)
class Method(Dynamic):
    """A method that has not been called yet."""

    receiver: Value
    name: str
    #: The class after which `super()` looks for it.
    after: type | None = None


@dataclass(eq=False, slots=True)
class Closure(Dynamic):
    """A lambda or an inner function."""

    node: ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef
    scope: Scope
    defaults: dict[str, Value]


@dataclass(frozen=True)
class Unusable:
    """What a variable holds where reading it is an error."""

    cause: str


@dataclass(eq=False)
class Scope:
    """One call of a function, or one comprehension."""

    number: int
    names: frozenset[str]
    #: The function whose globals it sees.
    function: FunctionType
    parent: Scope | None = None
    #: The region in which it began.
    region: object = None
    #: Whether it is the compiler's own code, and not the user's.
    is_library: bool = False
    returns: Any = None
    yields: Body | None = None
    #: Takes the expression of each `return`, where the caller has no need of its value.
    delivers: Callable[[ast.expr], None] | None = None
    #: How many rounds of its loops may be written out.
    unroll: int = 1
    #: Where `break` and `continue` go, for each loop around the present statement.
    loops: list[Any] = field(default_factory=list)


_STAND_INS: dict[type, type] = {Selection: list, Span: range, GrowingTuple: tuple, Placed: tuple}


def class_of(case: Value) -> type:
    """Give the class that a case has in Python."""
    kind = case.type if isinstance(case, Form) else type(case)
    return _STAND_INS.get(kind, kind)


def is_number(value: Value) -> bool:
    """Tell whether a value is a plain whole number or a bool."""
    return type(value) is int or type(value) is bool


def cases_of(value: Value) -> Iterable[Value]:
    """Give the constants that a value can be. A wide number counts as 0."""
    if isinstance(value, Union):
        return [value.alternatives.get(word, case) for word, case in value.tag.cases.items()] + [
            0
        ] * value.tag.is_wide
    if isinstance(value, Scalar):
        return [*value.cases.values(), 0] if value.is_wide else value.cases.values()
    return (value,)


def is_atom(value: Value) -> bool:
    """Tell whether a constant is equal to no constant with another word."""
    kind = type(value)
    if kind in (int, bool, str) or value is None:
        return True
    if isinstance(value, enum.Enum):
        return not isinstance(value, int | str | tuple | float)
    return not isinstance(value, Dynamic) and not any("__eq__" in vars(each) for each in kind.__mro__[:-1])
