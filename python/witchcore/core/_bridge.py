"""Every call that the extension makes into Python. Importing this module hands them over, once."""

import os
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witchcore._base import hooks
from witchcore._base.checks import as_int, integer, nearest, seed, shown
from witchcore._base.errors import IllegalActionError, OptionError, RecordError, RulesError
from witchcore._base.frozen import Decision, FrozenMap
from witchcore._core import connect, forget_seeds, restore_state, restore_view
from witchcore.core.describe import as_dict, drawn
from witchcore.core.editing import fields_as_json
from witchcore.core.playouts import Playouts, play_out

__all__ = [
    "Decision",
    "FrozenMap",
    "IllegalActionError",
    "OptionError",
    "Playouts",
    "Record",
    "RecordError",
    "RulesError",
    "as_dict",
    "as_int",
    "drawn",
    "empty_questions",
    "fields_as_json",
    "integer",
    "nearest",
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


class Record:
    """Makes a `witchcore.Record`, whose layer is loaded only then."""

    def __new__(cls, *arguments: Any) -> Any:
        """Give the real one."""
        return hooks.Record(*arguments)


def svg(position: Any) -> str:
    """Draw a state or a view."""
    return hooks.svg(position)


def empty_questions(rows: int, size: int, actions: int) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """Give arrays for observations and masks. Safe Rust could only make them by filling them first."""
    return np.empty((rows, size), np.uint8), np.empty((rows, actions), np.bool_)


def record_class(table_class: type, name: str) -> Any:
    """Give the named tuple class that lives beside a game's table."""
    return getattr(sys.modules[table_class.__module__], name)


connect(sys.modules[__name__])
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=forget_seeds)
