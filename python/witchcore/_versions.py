"""The versions that stored data carries."""

from witchcore._checks import shown
from witchcore.errors import RecordError


def check_version(what: str, found: int, current: int) -> None:
    """Refuse a version that this witchcore does not know. It reads all of them from 1 to `current`."""
    if found > current:
        raise RecordError(f"{what} {shown(found)} is newer than this witchcore's {current}; upgrade it")
    if found < 1:
        raise RecordError(f"{what} {shown(found)} is older than the first, which is 1")
