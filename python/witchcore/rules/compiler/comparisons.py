"""Compiles `==`, `is`, `<` and `in`."""

import enum
import operator
from collections.abc import Callable, Hashable
from typing import Any

from witchcore.rules.compiler.cards import is_pile
from witchcore.rules.compiler.items import Items
from witchcore.rules.compiler.scalars import BOOLS
from witchcore.rules.compiler.values import (
    Crash,
    Dynamic,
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
)
from witchcore.rules.language import Pile
from witchcore.rules.setting_up import is_record


class Comparisons(Items):
    """Single values are compared by their words, and containers item by item."""

    def operands(self, left: Value, right: Value) -> tuple[Value, Value]:
        """Give the two sides of an operator. A dict's keys are only an iterator here, and not a set."""
        if isinstance(left, Stream) or isinstance(right, Stream):
            raise Refusal(
                "an operator cannot take an iterator, or a dict's keys. Make a set or a list of it."
            )
        return self.narrowed(left), self.narrowed(right)

    def equal(self, left: Value, right: Value) -> Value:
        """Compile `==`."""
        left, right = self.operands(left, right)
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
        if any(isinstance(case, float) for case in cases_of(other)):
            raise Refusal("a float cannot be compared with this in play. Write a whole number.")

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
        left, right = self.operands(left, right)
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
        if {self.sort(left), self.sort(right)} <= {dict, "growing dict"}:
            return self.library("is_contained", left, right, or_equal)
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
        if is_wide and all(isinstance(case, str) for case in cases_of(container)):
            if not item.cases:
                raise Crash("TypeError: only a string can be in a string, and this is a number.")
            return self.split(item, is_number, lambda case: self.contains(container, case))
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
            is_table = not isinstance(container, Scalar) and self.sort(container) in (list, tuple, set, dict)
            if is_table and not any(isinstance(each, float) for each in container):
                numbers = {int(each): 1 for each in container if isinstance(each, int)}
                entries = numbers | {word: int(case in container) for word, case in item.cases.items()}
                return self.scalar(self.look_up(item.register, entries, 0), BOOLS)
        return self.library("contains", container, item)
