"""Arguments that name files. A command declares them here, and they are all checked before it runs."""

import argparse
import os
from collections.abc import Callable
from typing import NamedTuple

from witchcore.cli.errors import UsageError
from witchcore.tools import check_output, descriptor_of, is_same_file, shown_path

EMPTY = "is empty; a shell empties the file after > before the command can read it"
#: A kind of output, as `check_output` takes it.
Kind = str | Callable[[str], str | None]


class _Output(NamedTuple):
    flag: str
    dest: str
    kind: Kind | None
    streams: bool


def add_input(parser: argparse._ActionsContainer, name: str, help: str) -> None:
    """Add a file that the command reads, and that no output may replace."""
    action = parser.add_argument(name, metavar="FILE", type=os.path.expanduser, help=help)
    parser.set_defaults(inputs=[*(parser.get_default("inputs") or ()), action.dest])


def add_output(
    parser: argparse._ActionsContainer, flag: str, kind: Kind | None, help: str, *, streams: bool = False
) -> None:
    """Add a file that the command writes. With `streams` it may be `-`, and is then given as an open file.

    Without a `kind`, the command itself checks what the file holds, and whether it is an input.
    """
    action = parser.add_argument(flag, metavar="FILE", type=os.path.expanduser, help=help)
    output = _Output(flag, action.dest, kind, streams)
    parser.set_defaults(outputs=[*(parser.get_default("outputs") or ()), output])


def check(args: argparse.Namespace) -> str | None:
    """Refuse any output that would lose a file. Give the name of the one that goes to standard output."""
    inputs = [path for dest in getattr(args, "inputs", ()) if (path := getattr(args, dest))]
    given: list[tuple[_Output, str]] = [
        (each, path)
        for each in getattr(args, "outputs", ())
        if (path := getattr(args, each.dest)) is not None
    ]
    for path in inputs:
        if _is_standard_output(path):
            fault = "is also standard output, and would be spoilt" if os.path.getsize(path) else EMPTY
            raise UsageError(f"{shown_path(path)}: {fault}; redirect to another name")
    streamed = None
    for place, (output, path) in enumerate(given):
        is_stream = output.streams and _is_stream(path)
        if not is_stream:
            _check_named(output.flag, path)
        elif getattr(args, "json", False):
            raise UsageError(f"--json and {output.flag} - cannot share standard output")
        if output.kind:
            check_output(path, output.kind, inputs=inputs)
        for other, other_path in given[:place]:
            if is_same_file(path, other_path):
                raise UsageError(f"{shown_path(path)}: {other.flag} and {output.flag} need a file each")
        if is_stream:
            streamed = output.dest
    return streamed


def _check_named(flag: str, path: str) -> None:
    """Refuse standard output, under any name, for a `flag` that needs a file of its own."""
    if _is_stream(path):
        raise UsageError(f"{flag} needs the name of a file, and cannot be {shown_path(path)}")
    if _is_standard_output(path):
        raise UsageError(f"{shown_path(path)}: {flag} and standard output need a file each")


def _is_stream(path: str) -> bool:
    return path == "-" or descriptor_of(path) == 1


def _is_standard_output(path: str) -> bool:
    return path != "-" and os.path.isfile(path) and os.path.samestat(os.stat(path), os.fstat(1))


def told_by_its_ending(path: str) -> None:
    """The kind of a file whose writer insists on an ending, such as `.png`, that says what it holds."""
