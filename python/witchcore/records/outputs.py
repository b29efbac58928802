"""The check, made before any work is done, that writing a file will lose nothing."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import closing, suppress

from witchcore._base.checks import shown, shown_path
from witchcore._base.errors import OptionError, RecordError
from witchcore._base.files import Source, descriptor_of, is_dash, is_file_object
from witchcore._base.replacing import checked_path
from witchcore.records.json_format import decode
from witchcore.records.reading import parsed_records, text_of
from witchcore.records.record import Record

#: A kind of output: the name of one of ours, or a function. Given a file that has something in it, that says
#: why it must stay, or gives `None`.
Kind = str | Callable[[str], str | None]

# How each kind of file that we write begins, except for records.
_BEGINNINGS = {
    "a page of a game or study": rb'(?s).{,1000}name="generator" content="witchcore"',
    "a page of standings": rb'(?s).{,1000}name="generator" content="witchcore standings"',
    "a sheet of standings": rb'.*"name","best_rank"',
    "the sheet of a sweep": rb".*no_winner_rate_low",
}


def check_output(target: Source, kind: Kind, *, inputs: Iterable[Source] = ()) -> None:
    """Refuse a `target` that cannot be written, is one of `inputs`, or holds something of another `kind`."""
    if not (callable(kind) or kind in ("records", *_BEGINNINGS)):
        raise OptionError(f"there is no kind of output {shown(kind)}")
    if (path := _path(target)) is None:
        return
    folder = os.path.dirname(path) or "."
    if os.path.isdir(path):
        fault = "cannot be written: it is not the name of a file"
    elif not os.path.isdir(folder):
        fault = f"cannot be written: there is no folder {shown_path(folder)}"
    elif not os.access(path if os.path.exists(path) else folder, os.W_OK):
        fault = "cannot be written: Permission denied"
    elif any(is_same_file(path, each) for each in inputs):
        fault = "is also an input, and would be lost; choose another name"
    else:
        return check_contents(target, kind)
    raise RecordError(f"{shown_path(path)}: {fault}")


def check_contents(target: Source, kind: Kind) -> None:
    """Refuse a `target` that holds something of another `kind`."""
    path = _path(target)
    if (
        path
        and os.path.isfile(path)
        and os.path.getsize(path)
        and (fault := _fault(os.path.abspath(path), kind))
    ):
        raise RecordError(f"{shown_path(path)}: {fault}")


def is_same_file(one: Source, other: Source) -> bool:
    """Tell whether two paths lead to one file, by any links, or would once it is made."""
    if any(is_dash(each) or is_file_object(each) for each in (one, other)):
        return False
    first, second = checked_path(one), checked_path(other)
    if os.path.exists(first) and os.path.exists(second):
        return os.path.isfile(first) and os.path.samefile(first, second)
    first, second = os.path.realpath(first), os.path.realpath(second)
    # The usual file systems of macOS and Windows ignore case.
    return first == second or (sys.platform in ("darwin", "win32") and first.lower() == second.lower())


def _path(target: Source) -> str | None:
    """Give the path that writing to `target` would replace, or `None` for a stream."""
    if is_dash(target) or is_file_object(target):
        return None
    return path if descriptor_of(path := checked_path(target)) is None else None


def _fault(path: str, kind: Kind) -> str | None:
    if callable(kind):
        return kind(path)
    if kind == "records":
        return _no_records(path)
    with open(path, "rb") as file:
        is_alike = re.match(_BEGINNINGS[kind], file.read(2**20))
    return None if is_alike else f"exists and is not {kind}; choose another name"


def _no_records(path: str) -> str | None:
    """Records may replace other records, but no save that is still in play."""
    with suppress(RecordError), closing(parsed_records(path)) as found:
        _, fields = next(found, ("", {"format_version": None}))
        if "resume" in fields and "rules" in fields:
            # Only its class could tell whether it is over.
            return "holds a saved game; --resume it, or choose another name"
        if "resume" in fields and not Record(*decode(fields)).replay(chance="manual").is_terminal:
            return "holds an unfinished game; --resume it, or choose another name"
        if "format_version" in fields:
            return None
    # The leftovers of a run that was cut off can be replaced too.
    with suppress(RecordError), text_of(path) as chunks:
        if (start := next(chunks, "")).startswith('{"format_version"') and '"resume"' not in start:
            return None
    return "exists and is not a file of records; choose another name"
