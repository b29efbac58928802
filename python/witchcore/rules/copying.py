"""Copies what `setup` made, so that each plain game starts afresh without running it again."""

import dataclasses
import enum
import types
from collections.abc import Callable
from typing import Any

from witchcore.rules.language import Pile, Rules
from witchcore.rules.setting_up import Beginning


class _TangledError(Exception):
    """The state holds something that only `setup` can make again, such as a closure."""


def copier(beginning: Beginning) -> Callable[[], Rules] | None:
    """Give a function that makes fresh rules, if the state is all lists, dicts, sets and piles.

    This is `copy.deepcopy` with its looking done once, which would take longer than a short game.
    """
    shallow: list[Callable[[], Any]] = []
    links: list[tuple[int, Any, int]] = []
    numbers: dict[int, int] = {}

    def number(value: Any) -> int:
        if id(value) not in numbers:
            if not isinstance(value, list | dict | set | Pile):
                raise _TangledError
            holder = numbers[id(value)] = len(shallow)
            shallow.append((lambda: _copy_of_pile(value)) if isinstance(value, Pile) else value.copy)
            parts = (
                value.items()
                if isinstance(value, dict)
                else enumerate(value)
                if isinstance(value, list)
                else ()
            )
            links.extend([(holder, key, number(part)) for key, part in parts if not _is_constant(part)])
        return numbers[id(value)]

    rules_type, settings = type(beginning.rules), vars(beginning.rules)
    try:
        number(beginning.state)
    except _TangledError:
        return None

    def fresh() -> Rules:
        copies = [copy() for copy in shallow]
        for holder, key, part in links:
            copies[holder][key] = copies[part]
        rules = object.__new__(rules_type)
        vars(rules).update(settings, **copies[0])
        return rules

    return fresh


def _is_constant(value: Any) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_constant, value))
    if isinstance(value, types.FunctionType):
        return not value.__closure__
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        is_frozen = value.__dataclass_params__.frozen  # type: ignore[attr-defined]
        return is_frozen and all(
            _is_constant(getattr(value, each.name)) for each in dataclasses.fields(value)
        )
    return isinstance(value, int | float | str | None | range | type | enum.Enum)


def _copy_of_pile(pile: Pile) -> Pile:
    copy = object.__new__(type(pile))
    copy._counts, copy._size, copy._order = pile._counts.copy(), pile._size, pile._order
    copy._name, copy._number, copy.seen_by = pile._name, pile._number, pile.seen_by
    return copy
