"""Replacing a file all at once, and reporting what the system refuses."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import BinaryIO

from witchcore._checks import shown, shown_path
from witchcore.errors import RecordError

Write = Callable[[bytes], None]


def checked_path(path: object) -> str:
    """Give `path` as a string that the system can be asked about."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a string or a path, not {shown(path)}")
    text = os.fsdecode(path)
    with suppress(UnicodeError):
        if text and b"\0" not in os.fsencode(text):
            return text
    raise RecordError(f"{shown(text)} is not a valid path")


@contextmanager
def reporting(path: str, done: str) -> Iterator[None]:
    """Turn an `OSError` into a `RecordError` which says that `path` cannot be `done`."""
    try:
        yield
    except OSError as error:
        raise RecordError(f"{shown_path(path)}: cannot be {done}: {error.strerror}") from error


def replacing(path: str) -> AbstractContextManager[Write]:
    """Give a function that writes the new contents of `path`, which take effect if the block ends well."""
    with reporting(path, "written"):
        try:
            mode = os.stat(path).st_mode
        except FileNotFoundError:
            return _through_draft(path, None)
        if not stat.S_ISREG(mode):
            # A pipe or a device holds nothing to lose, and must not be swapped for a file.
            return _writing(path, open(path, "wb"))
        if not os.access(path, os.W_OK):
            # Renaming would get round the protection.
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        return _through_draft(path, stat.S_IMODE(mode))


@contextmanager
def _through_draft(path: str, permissions: int | None) -> Iterator[Write]:
    # The draft lies beside the file that a link points to, since only a rename on one volume is atomic.
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".witchcore-{os.urandom(8).hex()}.tmp")
    try:
        with reporting(path, "written"):
            file = open(draft, "xb")  # noqa: SIM115 (_writing closes it)
        with _writing(path, file) as write:
            if permissions is not None:
                with reporting(path, "written"):
                    os.chmod(draft, permissions)
            yield write
            with reporting(path, "written"):
                file.flush()
                os.fsync(file.fileno())
        with reporting(path, "written"):
            os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


@contextmanager
def _writing(path: str, file: BinaryIO) -> Iterator[Write]:
    """Report the failures of `file` and close it. An `OSError` of the caller's own passes unchanged."""

    def write(data: bytes) -> None:
        with reporting(path, "written"):
            file.write(data)

    try:
        yield write
    except BaseException:
        with suppress(OSError):
            file.close()
        raise
    with reporting(path, "written"):
        file.close()
