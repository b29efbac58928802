"""The shapes that card data can have. Each checks a value and gives it in its one canonical form.

Reading follows the shape and not the data, so data of any depth or size costs no more than real cards do.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from witchcore._base.checks import as_int, is_bool, nearest, shown
from witchcore._base.errors import CardFileError
from witchcore.core.specs.spelling import folded

#: The way from the top of the cards to a value: keys, and places in lists counted from 1.
Key = tuple[str | int, ...]


class Shape(Protocol):
    """What a value in a card file must look like."""

    def read(self, value: object, key: Key) -> Any:
        """Give a plain, canonical copy of `value`, or raise a `CardFileError` that names `key`."""


@dataclass(frozen=True)
class Number:
    """A whole number from `low` to `high`."""

    low: int
    high: int

    def read(self, value: object, key: Key) -> int:
        """Give a plain int."""
        number = as_int(value)
        if number is None or not self.low <= number <= self.high:
            raise _fault(key, f"must be a whole number from {self.low} to {self.high}, not {shown(value)}")
        return number


class Boolean:
    """True or false."""

    def read(self, value: object, key: Key) -> bool:
        """Give a plain bool."""
        if not is_bool(value):
            raise _fault(key, f"must be true or false, not {shown(value)}")
        return bool(value)


class Text:
    """Any string."""

    def read(self, value: object, key: Key) -> str:
        """Give the string."""
        if not isinstance(value, str):
            raise _fault(key, f"must be a string, not {shown(value)}")
        return value


@dataclass(frozen=True)
class Word:
    """One of a few names, in any spelling."""

    names: tuple[str, ...]

    def read(self, value: object, key: Key) -> str:
        """Give the name as `names` spells it."""
        return _known_name(value, self.names, key)


@dataclass(frozen=True)
class List:
    """From `shortest` to `longest` entries of one shape."""

    entry: Shape
    shortest: int
    longest: int
    #: For a list whose order means nothing: what tells its entries apart, and sorts them.
    identity: Callable[[Any], Any] | None = None

    def read(self, value: object, key: Key) -> list[Any]:
        """Give a list, from a list or a tuple."""
        if not isinstance(value, list | tuple):
            raise _fault(key, f"must be a list, not {shown(value)}")
        if not self.shortest <= len(value) <= self.longest:
            length = self.longest if self.shortest == self.longest else f"{self.shortest} to {self.longest}"
            raise _fault(key, f"must have {length} entries, not {len(value)}")
        entries = [self.entry.read(entry, (*key, place)) for place, entry in enumerate(value, 1)]
        if self.identity is not None:
            identities = [self.identity(entry) for entry in entries]
            for place, identity in enumerate(identities, 1):
                if (first := identities.index(identity) + 1) != place:
                    raise _fault(key, f"{identity!r} is in both entry {first} and entry {place}")
            entries.sort(key=self.identity)
        return entries


@dataclass(frozen=True)
class Table:
    """Named values, each of its own shape. A name may have any spelling, but only one."""

    fields: Mapping[str, Shape]
    #: The values of fields that may be left out.
    defaults: Mapping[str, object] = field(default_factory=dict)
    #: Whether fields at their default are left out of the canonical form.
    sparse: bool = False
    #: What a person who edits this table needs to know.
    help: str = ""

    def read(self, value: object, key: Key) -> dict[str, Any]:
        """Give a dict in the order of `fields`, from any mapping."""
        given = {**self.defaults, **self.given(value, key)}
        for name in self.fields:
            if name not in given:
                raise _fault(key, f"{name!r} is missing")
        table = {name: shape.read(given[name], (*key, name)) for name, shape in self.fields.items()}
        if self.sparse:
            return {name: entry for name, entry in table.items() if entry != self.defaults.get(name)}
        return table

    def given(self, value: object, key: Key) -> dict[str, object]:
        """Give the values that the mapping holds, still unchecked, under the names in `fields`."""
        if not isinstance(value, Mapping):
            raise _fault(key, f"must be a table, not {shown(value)}")
        spellings: dict[str, object] = {}
        for spelling in value:
            name = _known_name(spelling, self.fields, key)
            if name in spellings:
                raise _fault(key, f"{shown(spellings[name])} and {shown(spelling)} both mean {name!r}")
            spellings[name] = spelling
        return {name: value[spelling] for name, spelling in spellings.items()}


def _known_name(spelling: object, names: Collection[str], key: Key) -> str:
    hint = ""
    if type(spelling) is int and spelling.bit_length() < 64 and str(spelling) in names:
        return str(spelling)
    if isinstance(spelling, str):
        for name in [spelling] if spelling in names else names:
            if folded(spelling) == folded(name):
                return str(name)
        hint = nearest(spelling, names)
    raise _fault(key, f"{shown(spelling)} is not one of {', '.join(names)}{hint}")


def _fault(key: Key, cause: str) -> CardFileError:
    # ("shelves", "cutpurse", 2, "points") reads "shelves.cutpurse, entry 2, points".
    place = ".".join(f", entry {part}, " if isinstance(part, int) else part for part in key)
    place = place.replace(".,", ",").replace(" .", " ").removesuffix(", ")
    return CardFileError(f"{place}: {cause}" if place else cause)
