"""What all sorts of collection can do: be looped over, measured, indexed, built and compared."""

import contextlib
import enum
import operator
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from witchcore.rules.compiler.cards import Cards, is_pile
from witchcore.rules.compiler.flow import USUAL_LENGTH
from witchcore.rules.compiler.heap import MAX_CAPACITY, no_room
from witchcore.rules.compiler.scalars import BOOLS
from witchcore.rules.compiler.values import (
    Body,
    Box,
    Crash,
    Dynamic,
    GrowingTuple,
    Placed,
    Refusal,
    Scalar,
    Selection,
    Span,
    Stream,
    Union,
    Value,
    cases_of,
    is_atom,
    is_number,
    placed,
)
from witchcore.rules.language import Pile
from witchcore.rules.setting_up import Beginning, is_record

#: How many rounds of a loop are written out, in a call such as `sum`, and to keep a list's length fixed.
SHORT = 8
LONG = 1024


class _Varies(Exception):
    """Only play will tell which items a container has."""


class Containers(Cards, ABC):
    """Loops that are more than a few instructions are written in Python, in `library.py`."""

    def __init__(self, beginning: Beginning) -> None:
        super().__init__(beginning)
        self._varying: set[Hashable] = set()

    def begin(self) -> None:
        """Begin a pass over the rules."""
        super().begin()
        #: How many primitives have been compiled that can move a card.
        self.moves = 0
        #: The containers that are being built, and get just the room that they need.
        self.collecting: list[Any] = []

    @abstractmethod
    def library(self, name: str, *arguments: Value, **keywords: Value) -> Value:
        """Compile a call of a function in `library.py`."""

    def sort_of(self, value: Value) -> Hashable:
        """Give what decides how a value is handled. Cases of one sort can be handled together."""
        if isinstance(value, Mapping):
            return "growing dict" if self.grows(value) else dict
        if isinstance(value, tuple | GrowingTuple):
            return tuple
        if isinstance(value, set | frozenset):
            return set
        if isinstance(value, Pile):
            return Pile
        if isinstance(value, list | Selection):
            return list
        return Iterable if isinstance(value, Iterable | Span | Stream) else None

    def sort(self, value: Value) -> Hashable:
        """Give the one sort of all of a value's cases."""
        return self.sort_of(next(iter(cases_of(value))))

    def is_simple(self, value: Value) -> bool:
        """Tell whether Python may be given each of a value's cases."""
        return not isinstance(value, Union) and all(map(self.is_plain, cases_of(value)))

    def is_growing(self, value: Value) -> bool:
        """Tell whether any of a value's cases changes its length."""
        return any(map(self.grows, cases_of(value)))

    # Length and truth

    def length(self, value: Value) -> Value:
        """Compile `len`."""
        value = self.narrowed(value)
        if self.is_mixed(value, lambda case: isinstance(case, Pile)):
            return self.split(value, lambda case: isinstance(case, Pile), self.length)
        if is_pile(value):
            return self.size(value)
        if isinstance(value, Selection):
            return self.how_many(value)
        if isinstance(value, Span | Stream):
            return self.library("length", value)
        return self.fetch(self.tabulate(self.length_place, value))

    def truth(self, value: Value) -> Value:
        """Compile `bool`."""
        value = self.narrowed(value)
        if type(value) is bool:
            return value
        if isinstance(value, Selection):
            return self.has_any(value)

        def has_varying_length(case: Value) -> Hashable:
            return Pile if isinstance(case, Pile) else self.grows(case) or isinstance(case, Span)

        if self.is_mixed(value, has_varying_length):
            return self.split(value, has_varying_length, self.truth)
        if has_varying_length(next(iter(cases_of(value)))):
            return self.comparison("Less", 0, self.length(value))
        if isinstance(value, Scalar) and value.is_wide:
            if not value.cases:
                return self.negation(self.comparison("Equal", value, 0))
            entries = {0: 0} | {word: int(bool(case)) for word, case in value.cases.items()}
            return self.scalar(self.look_up(value.register, entries, 1), BOOLS)
        if isinstance(value, Stream) or any(
            is_record(case) and _has_own_truth(case) for case in cases_of(value)
        ):
            raise Refusal("the truth of this cannot be tested. Compare its len() with 0, or use any().")
        return self.tabulate(bool, value)

    # Loops

    def each(self, value: Value, body: Body, unroll: int = SHORT) -> None:
        """Compile `body` for each item. It is written out for each, if there are at most `unroll`."""
        value = self.narrowed(value)
        if self.is_mixed(value, self.sort_of):
            self.split(value, self.sort_of, lambda case: self.each(case, body, unroll))
        elif isinstance(value, Stream):
            value.feed(body, unroll)
        elif is_pile(value) or isinstance(value, Selection):
            self._each_of_pile(self.selection(value), body)
        elif isinstance(value, Span) or (isinstance(value, range) and len(value[: unroll + 1]) > unroll):
            self._each_number(value, body)
        elif self.sort(value) in (dict, "growing dict"):
            self.view(value, "keys").feed(body, unroll)
        elif (places := self.fixed_places(value, unroll)) is not None:
            for place in places:
                body(self.fetch(place))
        else:
            self._each_by_index(value, body)

    def fixed_places(self, value: Value, most: int = LONG) -> tuple[Value, ...] | None:
        """Give the places of the items that a loop gets, if their number is fixed, and at most `most`."""
        value = self.narrowed(value)
        if isinstance(value, Stream):
            return value.places if value.places is not None and len(value.places) <= most else None
        if (
            isinstance(value, Span | Selection)
            or self.is_mixed(value, self.sort_of)
            or is_pile(value)
            or self.is_growing(value)
        ):
            return None
        if self.sort(value) is None:
            raise Crash(f"TypeError: {next(iter(cases_of(value)))!r:.60} cannot be looped over.")
        if isinstance(value, range) and len(value[: most + 1]) > most:
            return None
        places = {
            id(case): tuple(case) if isinstance(case, Mapping) else self._items(case)
            for case in cases_of(value)
        }
        count, *others = {len(each) for each in places.values()}
        if others or count > most:
            return None
        if not isinstance(value, Scalar):
            return places[id(value)]
        return tuple(
            self.tabulate(lambda case, index: places[id(case)][index], value, index) for index in range(count)
        )

    def _items(self, container: Any) -> tuple[Value, ...]:
        if (
            isinstance(container, set | frozenset)
            and not self.grows(container)
            and not all(map(is_number, container))
        ):
            return tuple(sorted(container, key=repr))
        return self.places(container)

    def _each_by_index(self, value: Value, body: Body) -> None:
        places = {id(case): self._items(case) for case in cases_of(value)}

        def goes_on(index: Value) -> Value:
            return self.comparison("Less", index, self.length(value))

        def place(container: Any, index: int) -> Value:
            # A shorter container never gets this far, so its last item can stand in.
            return (places[id(container)] or next(filter(None, places.values())))[
                min(index, len(places[id(container)]) - 1)
            ]

        if most := max(map(len, places.values())):
            self.count(
                0, 1, range(most), goes_on, lambda index: body(self.fetch(self.tabulate(place, value, index)))
            )

    def _each_number(self, span: Span | range, body: Body) -> None:
        start, stop, step = self.numeric(span.start), self.numeric(span.stop), span.step
        numbers: range | None = None
        if not any(isinstance(end, Scalar) and end.is_wide for end in (start, stop)):
            first, last = (min, max) if step > 0 else (max, min)
            stride = step if not isinstance(start, Scalar) else step // abs(step)
            numbers = range(first(cases_of(start)), last(cases_of(stop)), stride)
            if not numbers:
                return

        def goes_on(number: Value) -> Value:
            return self.comparison("Less", *((number, stop) if step > 0 else (stop, number)))

        self.count(start, step, numbers, goes_on, body)

    def _each_of_pile(self, selection: Selection, body: Body) -> None:
        """A loop gets the cards that the pile had when it began, so one that moves cards needs a copy of
        them.
        """
        site, moves = self.site("pile"), self.moves
        if site in self._varying:
            self._each_by_index(self.listed(selection), body)
            return
        try:
            self.each_card(selection, body)
        finally:
            if self.moves != moves:
                self._varying.add(site)
                self.revise()

    def view(self, mapping: Value, name: str) -> Stream:
        """Compile `keys`, `values` or `items`."""

        def part(pair: Value) -> Value:
            return pair if name == "items" else pair[name == "values"]

        def noted(pair: Value) -> Value:
            if self.region is not None:
                self.pairs_read.append((pair[0], pair[1], mapping))
            return part(pair)

        if self.is_growing(mapping):
            return Stream(lambda body, _: self._each_by_index(mapping, lambda pair: body(noted(pair))))
        return self.stream(self.tabulate(lambda case: placed(map(part, self.places(case))), mapping))

    def stream(self, items: Value) -> Stream:
        """Give an iterator over a tuple of places, or over one of several."""
        return Stream(lambda body, unroll: self.each(items, body, unroll), self.fixed_places(items))

    def require_order(self, value: Value) -> None:
        """Refuse a set, where its order would matter."""
        for case in () if self.scope.is_library else cases_of(value):
            if isinstance(case, set | frozenset) and (self.grows(case) or not all(map(is_number, case))):
                raise Refusal(
                    "a set has no fixed order, so games would not repeat. Write sorted(...), or use a list."
                )

    # Building

    def collect(self, kind: type, feed: Callable[[Body, int], None]) -> Value:
        """Give a new container of all that `feed` gives: pairs, for a dict."""
        site = self.site("collect")
        if site not in self._varying:
            go_back = self.checkpoint()
            with contextlib.suppress(_Varies):
                return self._collect_fixed(kind, feed)
            go_back()
            self._varying.add(site)
        return self.make_growing(
            GrowingTuple if kind is tuple else kind, lambda box: self._collect_into(box, feed)
        )

    def _collect_into(self, box: Box, feed: Callable[[Body, int], None]) -> None:
        rounds, most = self.rounds, 0
        keys: list[Value] = []

        def keep(item: Value) -> None:
            nonlocal most
            most += max(self.rounds // rounds, 1)
            self.let_grow(box, min(most, MAX_CAPACITY))
            keys.append(item[0] if isinstance(box.owner, dict) else item)
            if isinstance(box.owner, dict):
                self.note_pair(item[0], item[1], box.owner)
            if isinstance(box.owner, list) or (
                self.rounds == rounds and self.is_plain(keys) and keys.count(keys[-1]) == 1
            ):
                self.push(box.owner, item)
            elif isinstance(box.owner, dict):
                self.library("dict_put", box.owner, *item)
            else:
                self.library("set_add", box.owner, item)

        self.collecting.append(box.owner)
        try:
            # A key that is a constant needs no search for an earlier one.
            feed(keep, SHORT if isinstance(box.owner, list) else USUAL_LENGTH)
        finally:
            self.collecting.pop()

    def _collect_fixed(self, kind: type, feed: Callable[[Body, int], None]) -> Value:
        items, depth = [], self.depth

        def keep(item: Value) -> None:
            key = item[0] if kind is dict else item
            if self.depth != depth or (kind in (dict, set) and not self.is_plain(key)):
                raise _Varies
            items.append(item)

        feed(keep, LONG)
        container = self.tabulate(kind, items)
        return container if kind is tuple else self.make(container)

    def listed(self, value: Value, kind: type = list) -> Value:
        """Give a new list of a value's items."""
        return self.collect(kind, lambda body, unroll: self.each(value, body, unroll))

    def settled(self, value: Value) -> Value:
        """Give a value that stays what it is when cards move."""
        if isinstance(value, Union) and any(isinstance(case, Selection) for case in cases_of(value)):
            return self.split(value, type, self.settled)
        return self.listed(value) if isinstance(value, Selection) else value

    def kept(self, value: Value) -> Value:
        """Give a value for a variable. No card moves within a region, so a selection will do there."""
        return value if self.region and self.region.key not in self._varying else self.settled(value)

    def changeable(self, container: Value) -> Value:
        """Give a container that is about to be changed, which a selection cannot be."""
        is_selection = any(isinstance(case, Selection) for case in cases_of(container))
        if is_selection and self.region and self.region.key not in self._varying:
            self._varying.add(self.region.key)
            self.revise()
        return self.settled(container)

    def lasting(self, value: Value) -> Value:
        """As `settled`, and with a list in place of an iterator."""
        return self.listed(value) if isinstance(value, Stream) else self.settled(value)

    def push(self, container: Value, item: Value) -> None:
        """Add an item at the end of a container's list of items."""
        if self.let_all_grow(container):
            length = self.length(container)
            self.store(
                self._growing_place(container, length),
                Placed(item) if self.sort(container) == "growing dict" else item,
            )
            self.store(self.tabulate(self.length_place, container), self.arithmetic(operator.add, length, 1))

    def drop_last(self, container: Value) -> None:
        """Take away the last of a container's items."""
        if self.let_all_grow(container):
            length = self.arithmetic(operator.sub, self.length(container), 1)
            self.erase(self._growing_place(container, length))
            self.store(self.tabulate(self.length_place, container), length)

    def let_all_grow(self, container: Value) -> bool:
        """Let each of a value's cases change its length, and tell whether they can in this pass already."""
        cases = [case for case in cases_of(container) if not any(case is each for each in self.collecting)]
        return all([self.growing(case) for case in cases])  # noqa: C419

    def _growing_place(self, container: Value, index: Value) -> Value:
        places = {id(case): self.places(case) for case in cases_of(container)}
        most = min(map(len, places.values()))
        return self.tabulate(
            lambda case, at: places[id(case)][at], container, index, window=range(most), beyond=no_room(most)
        )

    def item_at(self, container: Value, index: Value) -> Value:
        """Read a container's list of items at an index that is within its length."""
        places = {id(case): self._items(case) for case in cases_of(container)}
        window = range(max(map(len, places.values())))
        return self.fetch(
            self.tabulate(lambda case, at: places[id(case)][at], container, index, window=window or [0])
        )

    def put_at(self, container: Value, index: Value, item: Value) -> None:
        """Write a container's list of items at an index that is within its length."""
        if self.let_all_grow(container):
            self.store(
                self._growing_place(container, index),
                Placed(item) if self.sort(container) == "growing dict" else item,
            )

    # Items

    def packed(self, value: Value) -> Value:
        """Give a tuple that has scalars in it as one scalar."""
        if isinstance(value, Union):
            return self.split(value, type, self.packed)
        if not isinstance(value, tuple) or self.identity(value) is not None:
            return value
        parts = [self.packed(part) for part in value]
        if not all(isinstance(part, Scalar) or self.identity(part) is not None for part in parts):
            raise Refusal(
                "this tuple is too involved to stand as one value. Keep only numbers and constants in it."
            )
        return self.tabulate(lambda *items: tuple.__new__(type(value), items), *parts)

    def subscript(self, container: Value, key: Value) -> Value:
        """Compile `container[key]`."""
        container = self.narrowed(container)
        if isinstance(container, Union) or self.is_mixed(container, self._way_to_index):
            return self.split(container, self._way_to_index, lambda case: self.subscript(case, key))
        if isinstance(container, Selection | Span):
            container = self.listed(container)
        if isinstance(container, Stream) or is_pile(container):
            raise Refusal(
                "a pile or an iterator has no order to index. Use min() or max(), or make a list of it."
            )
        if self.is_growing(container):
            if self.sort(container) is set:
                raise Crash("TypeError: a set cannot be indexed.")
            return self.library(
                "dict_item" if self.sort(container) == "growing dict" else "list_item", container, key
            )
        return self.fetch(self._keyed(self.place, container, key))

    def _way_to_index(self, container: Any) -> Hashable:
        return self.grows(container) and self.sort_of(container)

    def _keyed(self, function: Callable[[Any, Any], Value], container: Value, key: Value) -> Value:
        key = self.narrowed(self.packed(key))
        if any(is_record(case) for case in cases_of(container)) or not (
            isinstance(key, Scalar) or self.identity(key)
        ):
            raise Refusal("only a list, tuple, dict or string can be indexed, by a number or a constant.")
        window: set[int] = set()
        if isinstance(key, Scalar) and key.is_wide:
            for case in cases_of(container):
                if isinstance(case, Mapping):
                    window.update(int(each) for each in case if isinstance(each, int))
                elif self.sort_of(case) is not None:
                    window.update(range(-len(case), len(case)))
        error = (
            "KeyError: {value}." if self.sort(container) is dict else "IndexError: there is no item {value}."
        )
        return self.tabulate(
            function,
            container,
            key,
            window=sorted(window) or [0],
            beyond=f"{error} Test for that case first.",
        )

    def set_item(self, container: Value, key: Value, value: Value) -> None:
        """Compile `container[key] = value`."""
        container = self.changeable(self.narrowed(container))
        if isinstance(container, Union) or self.is_mixed(container, self._way_to_index):
            self.split(container, self._way_to_index, lambda case: self.set_item(case, key, value))
        elif self.sort(container) not in (list, dict, "growing dict"):
            raise Crash("TypeError: only the items of a list or a dict can be set.")
        elif self.sort(container) is list and self.is_growing(container):
            self.library("list_put", container, key, value)
        elif self.is_growing(container) or (self.sort(container) is dict and self._adds_key(container, key)):
            if self.let_all_grow(container):
                self.note_pair(key, value, container)
                self.library("dict_put", container, key, value)
        else:
            self.store(self._keyed(self.writable, container, key), value)

    def _adds_key(self, mapping: Value, key: Value) -> bool:
        """Tell whether a dict is meant to grow. One that has any key that it could be given is not."""
        if (isinstance(key, Scalar) and key.is_wide) or not self.is_simple(key):
            return any(isinstance(case, Counter) or not case for case in cases_of(mapping))
        if any(isinstance(case, Counter) for case in cases_of(mapping)):
            return any(
                each not in case for case in cases_of(mapping) for each in cases_of(key) if each is not None
            )
        return not any(each in case for case in cases_of(mapping) for each in cases_of(key))

    # Comparing

    def equal(self, left: Value, right: Value) -> Value:
        """Compile `==`."""
        left, right = self.narrowed(left), self.narrowed(right)
        if any(is_record(case) and not is_atom(case) for value in (left, right) for case in cases_of(value)):
            raise Refusal("objects that change cannot be compared. Compare their attributes.")
        for one, other in ((left, right), (right, left)):
            if isinstance(one, Union):
                return self.split(one, type, lambda case: self.equal(case, other))  # noqa: B023
        if all(is_atom(case) for value in (left, right) for case in cases_of(value)):
            return self.identical(left, right, operator.eq)
        if self.is_simple(left) and self.is_simple(right):
            for one, other in ((left, right), (right, left)):
                if isinstance(one, Scalar) and one.is_wide:
                    return self._equal_to_wide(one, other)
            return self.tabulate(operator.eq, left, right)
        for one, other in ((left, right), (right, left)):
            if self.is_mixed(one, self.sort_of):
                return self.split(one, self.sort_of, lambda case: self.equal(case, other))  # noqa: B023
        sorts = {dict if sort == "growing dict" else sort for sort in (self.sort(left), self.sort(right))}
        if len(sorts) > 1:
            return False
        names: dict[Hashable, str] = {
            list: "equal_sequences",
            tuple: "equal_sequences",
            set: "equal_sets",
            dict: "equal_dicts",
        }
        if (name := names.get(sorts.pop())) is None:
            raise Refusal("these cannot be compared. Make a list of each first.")
        return self.library(name, self.settled(left), self.settled(right))

    def _equal_to_wide(self, wide: Scalar, other: Value) -> Value:
        def is_numeric(case: Value) -> bool:
            return isinstance(case, int)

        def equals(case: Value) -> Value:
            return all(map(is_numeric, cases_of(case))) and self.comparison("Equal", wide, self.numeric(case))

        if wide.cases:
            return self.split(wide, is_number, lambda case: self.equal(case, other))
        return self.split(other, is_numeric, equals)

    def identical(
        self, left: Value, right: Value, function: Callable[[Any, Any], bool] = operator.is_
    ) -> Value:
        """Compile `is`, or `==` of values that are equal only if they have one word."""
        left, right = self.narrowed(left), self.narrowed(right)
        if function is operator.is_:
            if not any(all(map(self._has_identity, cases_of(value))) for value in (left, right)):
                raise Refusal(
                    "`is` works on None, True, False, enums, piles and the state's lists. Write == here."
                )
            left, right = (value.tag if isinstance(value, Union) else value for value in (left, right))
        scalars = [value for value in (left, right) if isinstance(value, Scalar)]
        if any(not isinstance(value, Scalar) and self.identity(value) is None for value in (left, right)):
            return False
        if not any(value.is_wide for value in scalars) and len({value.register for value in scalars}) < 2:
            return self.tabulate(function, left, right)
        if (
            function is operator.is_
            and any(type(case) is int for value in (left, right) for case in cases_of(value))
            and any(type(case) is bool for value in (left, right) for case in cases_of(value))
        ):
            raise Refusal("this may be a number, which `is` would not tell from a bool. Write == here.")
        return self.comparison("Equal", left, right)

    def _has_identity(self, value: Value) -> bool:
        is_singleton = value is None or isinstance(value, bool | enum.Enum | Pile) or type(value) is object
        return is_singleton or id(value) in self.state

    def less(self, left: Value, right: Value, *, or_equal: bool) -> Value:
        """Compile `<` or `<=`."""
        left, right = self.narrowed(left), self.narrowed(right)
        if self.is_simple(left) and self.is_simple(right):
            if self.is_for_python(left, right):
                return self.tabulate(operator.le if or_equal else operator.lt, left, right)
            left, right = self.numeric(left), self.numeric(right)
            return (
                self.negation(self.comparison("Less", right, left))
                if or_equal
                else self.comparison("Less", left, right)
            )
        if self.is_mixed(left, self.sort_of):
            return self.split(left, self.sort_of, lambda case: self.less(case, right, or_equal=or_equal))
        if self.is_mixed(right, self.sort_of):
            return self.split(right, self.sort_of, lambda case: self.less(left, case, or_equal=or_equal))
        if self.sort(left) != self.sort(right) or self.sort(left) not in (list, tuple, set):
            raise Crash("TypeError: these two values have no order. Test for None first.")
        return self.library(
            "is_subset" if self.sort(left) is set else "precedes",
            self.settled(left),
            self.settled(right),
            or_equal,
        )

    def contains(self, container: Value, item: Value) -> Value:
        """Compile `item in container`."""
        container, item = self.narrowed(container), self.narrowed(item)
        if self.is_mixed(container, self.sort_of):
            return self.split(container, self.sort_of, lambda case: self.contains(case, item))
        is_single = not isinstance(item, Dynamic | tuple | list) or isinstance(item, Scalar)
        if is_pile(container) or (isinstance(container, Selection) and is_single):
            return self.has_any(self.equal_to(self.selection(container), self.packed(item)))
        is_wide = isinstance(item, Scalar) and item.is_wide
        if (
            isinstance(container, Span | range)
            and container.step == 1
            and (is_wide or isinstance(container, Span))
        ):
            return self.library("is_within", item, container.start, container.stop)
        if self.sort(container) is dict:
            container = self.tabulate(dict.fromkeys, container)
        if self.is_simple(container) and self.is_simple(item):
            if not is_wide:
                return self.tabulate(operator.contains, container, item)
            if not isinstance(container, Scalar) and self.sort(container) in (list, tuple, set, dict):
                numbers = {int(each): 1 for each in container if isinstance(each, int)}
                entries = numbers | {word: int(case in container) for word, case in item.cases.items()}
                return self.scalar(self.look_up(item.register, entries, 0), BOOLS)
        return self.library("contains", container, item)


def _has_own_truth(value: Value) -> bool:
    return hasattr(value, "__bool__") or hasattr(value, "__len__")
