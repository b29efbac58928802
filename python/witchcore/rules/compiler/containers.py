"""What all sorts of collection can do: be measured, looped over and built."""

import contextlib
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from typing import Any

from witchcore.rules.compiler.cards import Cards, is_pile
from witchcore.rules.compiler.flow import USUAL_LENGTH
from witchcore.rules.compiler.heap import MAX_CAPACITY, no_room
from witchcore.rules.compiler.scalars import BOOLS
from witchcore.rules.compiler.values import (
    Body,
    Box,
    Crash,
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
        if isinstance(value, Set):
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


def _has_own_truth(value: Value) -> bool:
    return hasattr(value, "__bool__") or hasattr(value, "__len__")
