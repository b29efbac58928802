"""Replacing a file all at once, and reporting what the system refuses."""

import errno
import os
import shutil
import stat
import sys
import tempfile
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import BinaryIO

from witchcore._checks import shown, shown_path
from witchcore._files import cause, descriptor_of
from witchcore.errors import RecordError

Write = Callable[[bytes], None]

# zlib's way to ask for the gzip container.
_GZIP = 16 + zlib.MAX_WBITS
#: How the system refuses a change to a folder, or a rename over a file that is mounted on its own.
_REFUSALS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY)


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

    They are compressed if the name ends in `.gz`.
    """
    with _replacing(path) as write:
        if path.lower().endswith(".gz"):
            packer = zlib.compressobj(wbits=_GZIP)
            yield lambda data: write(packer.compress(data))
            write(packer.flush())
        else:
            yield write


def _replacing(path: str) -> AbstractContextManager[Write]:
    with reporting(path, "written"):
        if (descriptor := descriptor_of(path)) is not None:
            # Opening it again would lose its place, and so what `>>` has kept.
            if sys.stdout and not sys.stdout.closed:
                sys.stdout.flush()
            return _writing(path, open(descriptor, "wb", closefd=False))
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
    target, name = os.path.realpath(path), f".witchcore-{os.urandom(8).hex()}.tmp"
    draft = beside = os.path.join(os.path.dirname(target), name)
    try:
        with reporting(path, "written"):
            try:
                file = _create(draft, permissions)
            except OSError as error:
                if permissions is None or error.errno not in _REFUSALS:
                    raise
                draft = os.path.join(tempfile.gettempdir(), name)
                file = _create(draft, 0o600)
        with _writing(path, file) as write:
            yield write
            with reporting(path, "written"):
                file.flush()
                os.fsync(file.fileno())
        with reporting(path, "written"):
            if draft != beside or not _renamed(draft, target):
                # From here on, the draft may be the only whole copy.
                whole, draft = draft, ""
                _copy_over(whole, target)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _create(path: str, permissions: int | None) -> BinaryIO:
    mode = 0o666 if permissions is None else permissions
    file = open(path, "xb", opener=lambda path, flags: os.open(path, flags, mode))  # noqa: SIM115
    if permissions is not None:
        # This only gives back what the umask took, and some file systems have no permissions to set.
        with suppress(OSError):
            os.chmod(path, permissions)
    return file


def _renamed(draft: str, target: str) -> bool:
    try:
        os.replace(draft, target)
    except OSError as error:
        if error.errno not in _REFUSALS:
            raise
        return False
    return True


def _copy_over(draft: str, target: str) -> None:
    """Write in place, where the folder allows nothing else, and remove the draft only once that is done."""
    try:
        with open(draft, "rb") as source, open(target, "r+b") as file:
            shutil.copyfileobj(source, file)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, f"{cause(error)}; the new contents are kept in {draft}") from error
    except BaseException:
        warnings.warn(f"{target} was being written; its new contents are kept in {draft}", stacklevel=1)
        raise
    os.unlink(draft)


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
