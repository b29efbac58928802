"""Every call that the extension makes into Python. Importing this module hands them over, once."""

import sys
from typing import Any

from witchcore._checks import as_int, integer, seed, shown
from witchcore._core import connect, restore_state, restore_view
from witchcore._describe import as_dict, drawn
from witchcore._frozen import Decision, FrozenMap
from witchcore.errors import IllegalActionError, OptionError, RecordError
from witchcore.pictures import svg
from witchcore.records import Record
from witchcore.runs.playouts import play_out

__all__ = [
    "Decision",
    "FrozenMap",
    "IllegalActionError",
    "OptionError",
    "Record",
    "RecordError",
    "as_dict",
    "as_int",
    "drawn",
    "integer",
    "new_object",
    "play_out",
    "record_class",
    "restore_state",
    "restore_view",
    "seed",
    "set_attribute",
    "shown",
    "svg",
]

# A frozen dataclass's own `__init__` and `__setattr__` would be too slow, or refuse.
new_object, set_attribute = object.__new__, object.__setattr__


def record_class(table_class: type, name: str) -> Any:
    """Give the named tuple class that lives beside a game's table."""
    return getattr(sys.modules[table_class.__module__], name)


connect(sys.modules[__name__])
