"""Python's built-in functions, where an argument depends on the state."""

import ast
import builtins
import functools
import itertools
import operator
from collections import Counter
from typing import Any

from witchcore.rules.compiler import library
from witchcore.rules.compiler.calls import Calls
from witchcore.rules.compiler.containers import LONG, SHORT
from witchcore.rules.compiler.values import (
    Body,
    Crash,
    Refusal,
    Scalar,
    Span,
    Union,
    Value,
    cases_of,
    class_of,
    is_number,
    placed,
)
from witchcore.rules.language import Pile


class BuiltIns(Calls):
    """Most of these only pick the quickest way, and leave the loop to `library.py`."""

    def begin(self) -> None:
        """Begin a pass over the rules."""
        super().begin()
        self.built_ins = {
            len: self.length,
            bool: lambda value=False: self.truth(value),
            int: self._int,
            range: self._range,
            isinstance: self._isinstance,
            getattr: self._getattr,
            list: lambda items=(): self._new(list, items),
            tuple: lambda items=(): self._new(tuple, items),
            set: lambda items=(): self._new(set, items),
            dict: self._dict,
            dict.fromkeys: functools.partial(self.library, "dict_fromkeys"),
            Counter: self._counter,
            any: self._any,
            all: self._all,
            sum: self._sum,
            min: functools.partial(self._extreme, "min_"),
            max: functools.partial(self._extreme, "max_"),
            enumerate: self._enumerate,
            zip: self._zip,
            reversed: self._reversed,
            **{
                function: functools.partial(self._in_order, f"{function.__name__}_")
                for function in (iter, itertools.chain, itertools.combinations, itertools.pairwise)
            },
            **{
                function: functools.partial(self.library, f"{function.__name__}_")
                for function in (abs, divmod, filter, map, next, sorted)
            },
            library.item_at: self.item_at,
            library.put_at: self.put_at,
            library.push: self.push,
            library.drop_last: self.drop_last,
        }

    def _int(self, value: Value = 0) -> Value:
        return (
            self.numeric(value)
            if getattr(value, "is_wide", False)
            else self._for_each_case(builtins.int, [value], {})
        )

    def _range(self, first: Value, second: Value = None, step: Value = 1) -> Value:
        start, stop = (0, first) if second is None else (first, second)
        start, stop = self.numeric(start), self.numeric(stop)
        if getattr(step, "is_wide", False):
            raise Refusal("the step of a range must be one of a few constants. Count in a `while` loop.")
        return self.split(
            step, lambda case: case, lambda case: Span(start, stop, self.tabulate(range, 0, 1, case).step)
        )

    def _isinstance(self, value: Value, classes: Any) -> Value:
        value = self.narrowed(value)
        tag = value.tag if isinstance(value, Union) else value
        return self.classify(tag, lambda case: issubclass(class_of(case), classes))

    def _getattr(self, owner: Value, name: Value) -> Value:
        return self.split(name, lambda case: case, lambda case: self.attribute(owner, case))

    def _new(self, kind: type, items: Value) -> Value:
        if kind is not set:
            self.require_order(items)
        return (kind is list and self.sifted(items, "items")) or self.listed(items, kind)

    def _dict(self, items: Value = (), /, **more: Value) -> Value:
        def feed(body: Body, unroll: int) -> None:
            def feed_pairs(pairs: Value) -> None:
                if self.sort(pairs) in (dict, "growing dict"):
                    self.each_pair(pairs, body, unroll)
                else:
                    self.each(pairs, lambda pair: body(self.unpack(pair, [ast.Name("")] * 2)), unroll)

            self.split(items, self.sort_of, feed_pairs)
            for pair in more.items():
                body(pair)

        return self.collect(dict, feed)

    def _counter(self, items: Value) -> Value:
        selection = self.sifted(items, "items")
        return (
            self.library("counted", items) if selection is None else self.library("counted_cards", selection)
        )

    def _any(self, items: Value) -> Value:
        selection = self.sifted(items, "true")
        return self.library("any_", items) if selection is None else self.has_any(selection)

    def _all(self, items: Value) -> Value:
        selection = self.sifted(items, "false")
        return self.library("all_", items) if selection is None else self.negation(self.has_any(selection))

    def _sum(self, items: Value, start: Value = 0) -> Value:
        selection = self.sifted(items, "ones")
        return (
            self.library("sum_", items, start)
            if selection is None
            else self.operate(operator.add, start, self.how_many(selection))
        )

    def _extreme(self, name: str, first: Value, *others: Value, **keywords: Value) -> Value:
        return self.library(name, (first, *others) if others else first, **keywords)

    def _in_order(self, name: str, *arguments: Value, **keywords: Value) -> Value:
        for argument in arguments:
            self.require_order(argument)
        return self.library(name, *arguments, **keywords)

    def _short_places(self, items: Value) -> tuple[Value, ...] | None:
        self.require_order(items)
        return self.fixed_places(items, SHORT if isinstance(items, Scalar) else LONG)

    def _enumerate(self, items: Value, start: Value = 0) -> Value:
        if not is_number(start) or (places := self._short_places(items)) is None:
            return self.library("enumerate_", items, start)
        return self.stream(placed(map(placed, enumerate(places, start))))

    def _zip(self, *lists: Value, strict: bool = False) -> Value:
        places: list[Any] = [self._short_places(items) for items in lists]
        if None not in places:
            return self.stream(placed(map(placed, self.tabulate(lambda: [*zip(*places, strict=strict)]))))
        return self.library("zip_", tuple(map(self._indexable, lists)), strict)

    def _reversed(self, items: Value) -> Value:
        def is_unordered(value: Value) -> bool:
            return any(isinstance(case, Pile | set | frozenset) for case in cases_of(value))

        def ordered(case: Value) -> Value:
            if is_unordered(case):
                raise Crash("TypeError: a pile or a set has no order to reverse. Sort it instead.")
            return case

        if is_unordered(items):
            items = self.split(items, is_unordered, ordered)
        places = self._short_places(items)
        return (
            self.library("reversed_", self._indexable(items))
            if places is None
            else self.stream(placed(places[::-1]))
        )

    def _indexable(self, items: Value) -> Value:
        is_indexable = all(isinstance(case, list | tuple | range | str) for case in cases_of(items))
        return items if is_indexable else self.listed(items)
