"""The arguments of `State.edit`, as the JSON that the core reads."""

import json
from collections.abc import Collection, Mapping, Set

from witchcore._base.checks import as_int, is_bool, shown
from witchcore._base.errors import OptionError

# Far beyond any table, and small enough that a list that holds itself is refused at once.
_MAX_DEPTH, _MAX_VALUES = 8, 10_000


def fields_as_json(fields: Mapping[str, object]) -> str:
    """Give table fields as one JSON object. They may be made of any mappings, sequences, sets and arrays."""
    room = _MAX_VALUES

    def plain(value: object, field: str, depth: int) -> object:
        nonlocal room
        room -= 1
        if room < 0 or depth > _MAX_DEPTH:
            raise OptionError(f"{shown(field)} is too large for a table")
        if value is None or isinstance(value, str):
            return value
        if is_bool(value):
            return bool(value)
        if (number := as_int(value)) is not None:
            if number.bit_length() > 63:
                raise OptionError(f"{shown(field)} holds {shown(number)}, which is too large for a table")
            return number
        if isinstance(value, tuple) and hasattr(value, "_asdict"):
            value = value._asdict()
        if isinstance(value, Mapping):
            return {
                str(plain(key, field, depth + 1)): plain(item, field, depth + 1)
                for key, item in value.items()
            }
        # An array with no dimensions claims to be a collection.
        if (
            isinstance(value, Collection)
            and not isinstance(value, bytes)
            and getattr(value, "ndim", None) != 0
        ):
            items = [plain(item, field, depth + 1) for item in value]
            return sorted(items, key=str) if isinstance(value, Set) else items
        raise TypeError(
            f"{shown(field)} holds {shown(value)}, but a table has only integers, names and flags"
        )

    text = json.dumps({name: plain(value, name, 0) for name, value in fields.items()}, ensure_ascii=False)
    # A lone surrogate is part of no name, and would not reach the core.
    return text.encode(errors="replace").decode()
