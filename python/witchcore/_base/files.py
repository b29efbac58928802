"""Files as people name them: a path, with or without `~`; `-` for a standard stream; or an open file."""

import errno
import os
import re
import sys
from collections.abc import Callable
from typing import IO, Any, TypeGuard

from witchcore._base.checks import shown, shown_path

Source = str | os.PathLike[str] | IO[str] | IO[bytes]

EMPTY = "is empty; a shell empties the file after > before the command can read it"

_PACKINGS = {
    "gzip": rb"\x1f\x8b",
    "xz": rb"\xfd7zXZ\0",
    "bzip2": rb"BZh[1-9]",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "lz4": rb"\x04\x22\x4d\x18",
    "lzma": rb"\x5d\0\0[^\0]|\x5d\0\0\0[^\0]\xff",
    "zip": rb"PK\x03\x04",
    "7z": rb"7z\xbc\xaf",
    "rar": rb"Rar!\x1a",
    "tar": rb"(?s).{257}ustar(\0|  \0)",
}


def is_file_object(value: object) -> TypeGuard[IO[Any]]:
    """Tell whether `value` is an open file, or acts as one."""
    return not isinstance(value, str | os.PathLike) and (hasattr(value, "read") or hasattr(value, "write"))


def is_dash(source: object) -> bool:
    """Tell whether `source` means a standard stream. `Path("-")` and `"./-"` are ordinary files."""
    return isinstance(source, str) and source == "-"


def name_of(source: Source, dash: str = "standard input") -> str:
    """Name a file for a message."""
    if isinstance(source, str | os.PathLike):
        return dash if is_dash(source) else shown_path(source)
    name = getattr(source, "name", None)
    return shown_path(name) if isinstance(name, str) else "the open file"


def input_stream(source: Source) -> IO[Any] | None:
    """Give the open file that `source` means, which stays its owner's to close, or `None` for a path."""
    if is_dash(source):
        return _open(getattr(sys.stdin, "buffer", sys.stdin))
    return _open(source) if is_file_object(source) else None


def output_stream(target: Source) -> IO[Any] | None:
    """Give the open file that `target` means, which stays its owner's to close, or `None` for a path."""
    if is_dash(target):
        return _open(sys.stdout)
    return _open(target) if is_file_object(target) else None


def descriptor_of(path: str) -> int | None:
    """Give the descriptor of this process that a path such as `/dev/stdout` leads to, if it leads to one."""
    for _ in range(16):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) in ("/dev/fd", f"/proc/{os.getpid()}/fd"):
            return int(name) if os.path.lexists(path) else None
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def cause(error: Exception) -> str:
    """Say in a few words why a file could not be read or written."""
    return getattr(error, "strerror", None) or str(error)


def packing(start: bytes) -> str | None:
    """Say what is wrong with a file that begins with `start`, if it is an archive or is compressed."""
    packer = next((name for name, magic in _PACKINGS.items() if re.match(magic, start)), None)
    return packer and f"is packed with {packer}; unpack it first"


def unique_keys(error: type[Exception]) -> Callable[[list[tuple[str, object]]], dict[str, object]]:
    """Make an `object_pairs_hook` for JSON that raises `error` for a repeated key."""

    def hook(pairs: list[tuple[str, object]]) -> dict[str, object]:
        fields: dict[str, object] = {}
        for key, value in pairs:
            if key in fields:
                raise error(f"the key {shown(key)} appears twice")
            fields[key] = value
        return fields

    return hook


def _open(file: IO[Any] | None) -> IO[Any]:
    if file is None or getattr(file, "closed", False):
        raise OSError(errno.EBADF, "it is closed")
    return file
