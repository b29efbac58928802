"""Checks of the arguments that runs, solutions and batches share."""

from typing import Any

from witchcore import _checks, _machine
from witchcore._core import Engine
from witchcore.errors import OptionError

_GAME_NUMBERS = 2**64


class OutOfRangeError(OptionError, IndexError):
    """No game or lane has that index."""


def require_game(game: Any) -> None:
    """Refuse anything but a `Game`."""
    if not isinstance(getattr(game, "_engine", None), Engine):
        raise TypeError(f"game must be a Game, such as witchcore.load() gives, not {_checks.shown(game)}")


def threads(value: object) -> int:
    """Give a number of threads: one for each core that we may use by default, and never more."""
    cores = _machine.cores()
    return cores if value is None else min(cores, at_least("threads", value, 1))


def at_least(name: str, value: object, low: int) -> int:
    """Give an integer argument that has no upper limit of its own."""
    number = _checks.as_int(value)
    if number is None:
        raise TypeError(f"{name} must be an integer, not {_checks.shown(value)}")
    if number < low:
        raise OptionError(f"{name} must be at least {low}, not {_checks.shown(number)}")
    return number


def game_numbers(start: object, n: object) -> range:
    """Give the numbers of `n` games from `start` on."""
    first = _checks.integer("start", start, 0, _GAME_NUMBERS)
    stop = first + at_least("n", n, 0)
    if stop > _GAME_NUMBERS:
        raise OptionError(f"start + n must be at most 2**64, not {_checks.shown(stop)}")
    return range(first, stop)


def index(name: str, value: object, count: int) -> int:
    """Give an index below `count`. A negative one counts from the end."""
    number = _checks.as_int(value)
    if number is None:
        raise TypeError(f"the {name} must be an integer, not {_checks.shown(value)}")
    if not -count <= number < count:
        raise OutOfRangeError(f"there is no {name} {_checks.shown(number)} among {count}")
    return number % count


def require_memory(what: str, size: int, advice: str = "") -> None:
    """Refuse what cannot fit. The system may promise more memory than it has, and kill the process later."""
    if size > (available := _machine.memory()):
        sizes = f"{size / 2**30:,.1f} GB, which is more than this machine has ({available / 2**30:,.1f} GB)"
        raise MemoryError(f"{what} would take {sizes}{advice}")
