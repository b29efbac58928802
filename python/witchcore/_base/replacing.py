"""Replacing a file all at once, and reporting what the system refuses."""

import errno
import functools
import gzip
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any, BinaryIO

from witchcore._base.checks import shown, shown_path
from witchcore._base.errors import RecordError
from witchcore._base.files import cause, descriptor_of

Write = Callable[[bytes], None]

#: How a rename is refused by a folder, across volumes, or over a file that is mounted on its own.
_REFUSALS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EXDEV, errno.EBUSY)


def checked_path(path: object) -> str:
    """Give `path` as a string that the system can be asked about."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a string or a path, not {shown(path)}")
    text = os.fsdecode(path)
    with suppress(UnicodeError):
        if text and b"\0" not in os.fsencode(text):
            return os.path.expanduser(text)
    raise RecordError(f"{shown(text)} is not a valid path")


@contextmanager
def reporting(path: str, done: str) -> Iterator[None]:
    """Turn an `OSError` into a `RecordError` which says that `path` cannot be `done`."""
    try:
        yield
    except OSError as error:
        raise RecordError(f"{shown_path(path)}: cannot be {done}: {cause(error)}") from error


@contextmanager
def replacing(path: str) -> Iterator[Write]:
    """Give a function that writes the new contents of `path`, which take effect if the block ends well.

    They are compressed if the name ends in `.gz`. An `OSError` of the block's own passes unchanged.
    """
    stack = ExitStack()
    try:
        with reporting(path, "written"):
            file: Any = stack.enter_context(_opened(path))
            if path.lower().endswith(".gz"):
                # Without a name and a time, the same contents give the same bytes.
                file = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        yield reporting(path, "written")(file.write)
        with reporting(path, "written"):
            stack.close()
    except BaseException:
        # On a full disk closing fails too, which must not hide the first error.
        with suppress(OSError):
            stack.__exit__(*sys.exc_info())
        raise


def _opened(path: str) -> AbstractContextManager[BinaryIO]:
    if (descriptor := descriptor_of(path)) is not None:
        # Opening it again would lose its place, and so what `>>` has kept.
        if sys.stdout and not sys.stdout.closed:
            sys.stdout.flush()
        return open(descriptor, "wb", closefd=False)
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        return _draft_of(os.path.realpath(path), None)
    if not stat.S_ISREG(mode):
        # A pipe or a device holds nothing to lose, and must not be swapped for a file.
        return open(path, "wb")
    # A rename would get round the file's protection, which this meets.
    os.close(os.open(path, os.O_WRONLY))
    return _draft_of(os.path.realpath(path), stat.S_IMODE(mode))


@contextmanager
def _draft_of(target: str, permissions: int | None) -> Iterator[BinaryIO]:
    """Give a file that takes the place of `target`. Those of `tempfile` would ignore the umask."""
    folder = os.path.dirname(target)
    if permissions is not None and not os.access(folder, os.W_OK):
        folder, permissions = tempfile.gettempdir(), 0o600
    draft = os.path.join(folder, f".witchcore-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb", opener=functools.partial(os.open, mode=permissions or 0o666)) as file:
            if permissions is not None:
                # This only gives back what the umask took, and some file systems have no permissions.
                with suppress(OSError):
                    os.chmod(draft, permissions)
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            os.replace(draft, target)
        except OSError as error:
            if error.errno not in _REFUSALS:
                raise
            # The draft may be the only whole copy until this is done.
            whole, draft = draft, ""
            _copy_over(whole, target)
            draft = whole
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _copy_over(draft: str, target: str) -> None:
    try:
        with open(draft, "rb") as source, open(target, "r+b") as file:
            shutil.copyfileobj(source, file)
            file.truncate()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, f"{cause(error)}; the new contents are kept in {draft}") from error
    except BaseException as stop:
        stop.add_note(f"The new contents of {target} are kept in {draft}")
        raise
