"""The table of a compiled game: a field for each attribute, and the items that its words and picture show."""

import ast
import contextlib
import dataclasses
import functools
import inspect
import itertools
import json
import operator
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from witchcore._base.exports import pickled_from
from witchcore._base.text import in_words, listed
from witchcore.core.table import Table


class Item(NamedTuple):
    """A pile or a value somewhere in a table."""

    label: str
    #: The field's name, and then indices and keys.
    path: Sequence[Any]
    #: Whose it is, or `None` if it lies in the middle.
    seat: int | None
    #: What the rules call the pile, as in `hands[0]`, or "" for a value.
    pile: str

    def of(self, table: Table) -> Any:
        """Give it as it is on a table. A pile is a tuple of cards, with `None` for each unknown one."""
        with contextlib.suppress(LookupError, TypeError):
            return functools.reduce(operator.getitem, self.path[1:], getattr(table, self.path[0]))
        return None

    def words(self, table: Table) -> str:
        """Spell it."""
        return (pile_words if self.pile else value_words)(self.of(table))


class OwnTable(Table):
    """Its fields are the attributes that `setup` made."""

    _items: ClassVar[Sequence[Item]]
    _arguments: ClassVar[tuple[str, int, str]]

    def lines(self) -> Iterator[tuple[str, str]]:
        """Describe the middle, and then each seat."""
        yield from ((item.label, item.words(self)) for item in self._items if item.seat is None)
        for seat in range(self._arguments[1]):
            items = [item for item in self._items if item.seat == seat]
            values = "; ".join(f"{item.label}: {item.words(self)}" for item in items if not item.pile)
            piles = [f"{item.label}: {item.words(self)}" for item in items if item.pile]
            yield from zip(
                itertools.chain([f"seat {seat}"], itertools.repeat("")),
                filter(None, [*piles, values]),
                strict=False,
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_own_table, (*self._arguments, vars(self))


@functools.cache
def table_type(title: str, players: int, layout: str) -> type[OwnTable]:
    """Give the class of a game's tables. `layout` is JSON, with the names of the fields and the items."""
    names, items = json.loads(layout)
    namespace = {
        "__annotations__": dict.fromkeys(names, Any),
        "_items": [Item(*item) for item in items],
        "_arguments": (title, players, layout),
    }
    return dataclasses.dataclass(frozen=True)(type(f"{title.replace(' ', '')}Table", (OwnTable,), namespace))


@pickled_from("witchcore._stored")
def restore_own_table(title: str, players: int, layout: str, values: Mapping[str, Any]) -> OwnTable:
    """Make a table from its pickle. Pickles name this function, so it keeps its name and arguments."""
    return table_type(title, players, layout)(**values)


def field_name(attribute: str) -> str:
    """Name the field of an attribute, which must not hide a method of the table."""
    return attribute + "_" * (attribute in ("lines", "to_dict"))


def pile_words(cards: Sequence[Any]) -> str:
    """Spell a pile, as in "ace, king x2 and 3 unseen"."""
    runs = [(card, len(list(run))) for card, run in itertools.groupby(cards) if card is not None]
    known = ", ".join(f"{card}" + f" x{count}" * (count > 1) for card, count in runs)
    return " and ".join(filter(None, [known, f"{cards.count(None)} unseen" * (None in cards)])) or "-"


def value_words(value: Any) -> str:
    """Spell any other value."""

    def inner(part: Any) -> str:
        return f"({value_words(part)})" if isinstance(part, tuple | dict) else value_words(part)

    if isinstance(value, dict):
        return listed(f"{key}={inner(part)}" for key, part in value.items())
    return listed(map(inner, value)) if isinstance(value, tuple) else in_words(value)


def items_of(rules: type, program: Mapping[str, Any]) -> list[Item]:
    """Find the piles and values of a program's table. Lists and dicts that never change are left out."""
    seats, by_seats = list(range(len(program["teams"]))), _sized_by_seats(rules)

    def within(shown: Any, label: str, path: tuple[Any, ...], seat: int | None) -> Iterator[Item]:
        parts, kinds = _parts(shown), {*_kinds(shown)}
        if kinds == {"Pile"} and "Pile" in shown:
            yield Item(
                "hand" if label == "hands" else label, path, seat, program["piles"][shown["Pile"]]["name"]
            )
        elif parts is not None and not kinds & {"Pile", "Held", "Growing"}:
            return
        elif parts and seat is None and list(parts) == seats and by_seats.get(path[0], True):
            for each, part in parts.items():
                yield from within(part, label, (*path, each), each)
        elif kinds == {"Held"} and parts is None and len(path) == 1 and by_seats.get(path[0]):
            # The rules replace this list whole, so the program does not fix its length.
            yield from (Item(label, (*path, each), each, "") for each in seats)
        elif parts and "Pile" in kinds:
            # A seat's own object, with piles and values, needs no name beside the seat's.
            prefix = (
                "" if seat is not None and len(path) == 2 and len(kinds) > 1 and "Pairs" in shown else label
            )
            for key, part in parts.items():
                yield from within(part, f"{prefix} {key}".replace("_", " ").strip(), (*path, key), seat)
        else:
            yield Item(label, path, seat, "")

    return [
        item
        for name, shown in program["table"]
        for item in within(shown, name.replace("_", " ").strip(), (name,), None)
    ]


def pile_paths(program: Mapping[str, Any]) -> Iterator[tuple[tuple[Any, ...], int]]:
    """Give the way to each pile of a program's table, with the pile's number."""
    queue: list[Any] = [((name,), shown) for name, shown in program["table"]]
    for path, shown in queue:
        if isinstance(shown, dict) and "Pile" in shown:
            yield path, shown["Pile"]
        queue += [((*path, key), part) for key, part in (_parts(shown) or {}).items()]


def _parts(shown: Any) -> dict[Any, Any] | None:
    """Give the parts of a list or a dict whose shape is fixed."""
    if isinstance(shown, dict) and "Tuple" in shown:
        return dict(enumerate(shown["Tuple"]))
    if isinstance(shown, dict) and "Pairs" in shown:
        keys = [None if key == "Absent" else next(iter(key.values())) for key in shown["Pairs"][::2]]
        return dict(zip(keys, shown["Pairs"][1::2], strict=True))
    return None


def _kinds(shown: Any) -> Iterator[str]:
    if (parts := _parts(shown)) is None:
        yield shown if isinstance(shown, str) else next(iter(shown))
    for part in (parts or {}).values():
        yield from _kinds(part)


def _sized_by_seats(rules: type) -> dict[str, bool]:
    """Tell whether `setup` gives an attribute a place for each seat, or for each of something else.

    The length alone would give four suits to four seats.
    """
    sized = {}
    for base in reversed(rules.__mro__):
        with contextlib.suppress(KeyError, OSError, TypeError, SyntaxError):
            for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(vars(base)["setup"])))):
                if isinstance(node, ast.Assign | ast.AnnAssign) and (size := _size(node.value)):
                    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                    sized[getattr(target, "attr", "")] = re.search(r"(?i)seat|player", size) is not None
    return sized


def _size(value: ast.expr | None) -> str:
    """Give what a list or dict is counted by. A bare number or letter, as in `[0] * 4`, says nothing."""
    match value:
        case ast.ListComp(generators=[first, *_]) | ast.DictComp(generators=[first, *_]):
            size = ast.unparse(first.iter)
        case ast.BinOp(left=ast.List(), op=ast.Mult(), right=count):
            size = ast.unparse(count)
        case _:
            return ""
    return "" if re.fullmatch(r"(range\()?(\d|[a-z])\)?", size) else size
