"""Argument checks, and the pieces of error messages, that the whole package shares."""

import difflib
import numbers
import os
import reprlib
import sys
from collections.abc import Iterable
from typing import Any

from witchcore._base import machine
from witchcore._base.errors import OptionError, RecordError
from witchcore._base.exports import pickled_from
from witchcore._core import Engine
from witchcore._core import as_int as as_int
from witchcore._core import integer as integer
from witchcore._core import seed as seed

MAX_SEED = 2**64 - 1


def is_bool(value: object) -> bool:
    """Tell whether `value` is a bool, Python's or numpy's."""
    # Importing numpy is slow, and none of its bools can exist until someone else has.
    return isinstance(value, (bool, getattr(sys.modules.get("numpy"), "bool_", bool)))


def nearest(word: str, choices: Iterable[str]) -> str:
    """Give a message's ending that suggests the choice most like `word`, or "" if none is close."""
    # difflib's time grows with the word, and no name is this long.
    matches = difflib.get_close_matches(word[:100].lower(), choices, n=1)
    return f"; did you mean {matches[0]!r}?" if matches else ""


def shown(value: object) -> str:
    """Give a short repr on one line, quickly, however large or tangled `value` is."""
    text = _SafeRepr().repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def shown_path(path: str | os.PathLike[str]) -> str:
    """Give a path for a message: as it is if it is an ordinary one, and otherwise as `shown` does."""
    text = os.fsdecode(path)
    return text if text.strip() and len(text) <= 500 and text.isprintable() else shown(text)


class _SafeRepr(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 2
        self.maxstring = 60

    def repr_int(self, x: int, level: int) -> str:
        # Python refuses to print an int of thousands of digits.
        return repr(x) if x.bit_length() <= 128 else "<a huge number>"

    def repr_instance(self, x: object, level: int) -> str:
        if isinstance(x, str):
            return self.repr_str(x[:1000], level)
        if isinstance(x, bytes):
            return repr(x[:80])
        if (number := as_int(x)) is not None:
            return self.repr_int(number, level)
        is_float = isinstance(x, numbers.Real) and not isinstance(x, numbers.Rational)
        if x is None or is_bool(x) or is_float:
            return str(x)
        # An unknown class's own repr may be slow, huge or many lines.
        return f"<{type(x).__name__}>"


@pickled_from("witchcore._stored")
class OutOfRangeError(OptionError, IndexError):
    """No game or lane has that index."""


def require_game(game: Any) -> None:
    """Refuse anything but a `Game`."""
    if not isinstance(getattr(game, "_engine", None), Engine):
        raise TypeError(f"game must be a Game, such as witchcore.load() gives, not {shown(game)}")


def threads(value: object) -> int:
    """Give a number of threads: one for each core that we may use by default, and never more."""
    cores = machine.cores()
    return cores if value is None else min(cores, at_least("threads", value, 1))


def at_least(name: str, value: object, low: int) -> int:
    """Give an integer argument that has no upper limit of its own."""
    return integer(name, value, low, None)


def index(name: str, value: object, count: int) -> int:
    """Give an index below `count`. A negative one counts from the end."""
    number = as_int(value)
    if number is None:
        raise TypeError(f"the {name} must be an integer, not {shown(value)}")
    if not -count <= number < count:
        raise OutOfRangeError(f"there is no {name} {shown(number)} among {count}")
    return number % count


def require_memory(what: str, size: int, advice: str = "") -> None:
    """Refuse what cannot fit. The system may promise more memory than it has, and kill the process later."""
    if size > (available := machine.memory()):
        sizes = f"{size / 2**30:,.1f} GB, which is more than this machine has ({available / 2**30:,.1f} GB)"
        raise MemoryError(f"{what} would take {sizes}{advice}")


def check_version(what: str, found: int, current: int) -> None:
    """Refuse a version that this witchcore does not know. It reads all of them from 1 to `current`."""
    if found > current:
        raise RecordError(f"{what} {shown(found)} is newer than this witchcore's {current}; upgrade it")
    if found < 1:
        raise RecordError(f"{what} {shown(found)} is older than the first, which is 1")
