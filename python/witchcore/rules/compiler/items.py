"""Reads and writes the items of containers, by index or key."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from typing import Any

from witchcore.rules.compiler.cards import is_pile
from witchcore.rules.compiler.containers import Containers
from witchcore.rules.compiler.values import (
    Crash,
    Refusal,
    Scalar,
    Selection,
    Span,
    Stream,
    Union,
    Value,
    cases_of,
)
from witchcore.rules.setting_up import is_record


class Items(Containers):
    """An item of a container of fixed length is one lookup away. One that grows goes through `library.py`."""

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
        is_open = getattr(key, "is_wide", False) and isinstance(next(iter(cases_of(container))), Counter)
        if is_open or (self.sort(container) is dict and self.is_growing(key)):
            return self.library("dict_item", container, key)
        return self.fetch(self._keyed(self.place, container, key))

    def _way_to_index(self, container: Any) -> Hashable:
        return self.grows(container) and self.sort_of(container), isinstance(container, Counter)

    def _keyed(self, function: Callable[[Any, Any], Value], container: Value, key: Value) -> Value:
        key = self.narrowed(self.packed(key))
        is_single = (isinstance(key, Scalar) or self.identity(key)) and not self.is_growing(key)
        if not is_single or any(is_record(case) for case in cases_of(container)):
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

        def way(case: Value) -> Hashable:
            return self.sort_of(case), self._way_to_index(case)

        container = self.changeable(self.narrowed(container))
        if self.is_mixed(container, way):
            self.split(container, way, lambda case: self.set_item(case, key, value))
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
