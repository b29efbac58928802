"""From arguments to an exit status."""

import argparse
import contextlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from witchcore import __version__
from witchcore._checks import nearest, shown, shown_path
from witchcore._text import printable
from witchcore.cli.commands import COMMANDS
from witchcore.cli.errors import UsageError
from witchcore.cli.screen import Screen
from witchcore.errors import WitchcoreError

_BAD_INPUT = 2
# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see '{self.prog} --help'")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, by default on the process's arguments, and give its exit status."""
    for stream in (sys.stdin, sys.stdout):
        # A name that the terminal's encoding lacks is no reason to lose a result.
        if isinstance(stream, io.TextIOWrapper) and stream.errors == "strict":
            stream.reconfigure(errors="backslashreplace")
    try:
        _run(list(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (WitchcoreError, OSError) as error:
        print(f"witchcore: {_one_line(error)}", file=sys.stderr)
        return _BAD_INPUT
    return 0


def _run(arguments: list[str]) -> None:
    if arguments and not arguments[0].startswith("-") and arguments[0] not in COMMANDS:
        word = arguments[0]
        raise UsageError(
            f"there is no command {shown(word)}, only {', '.join(COMMANDS)}{nearest(word, COMMANDS)}"
        )
    try:
        args = _parser().parse_args(arguments or ["--help"])
    finally:
        # Help that meets a closed pipe must fail here, and not while Python exits.
        sys.stdout.flush()
    screen = Screen(sys.stdout)
    # Whatever a user's bot prints must not get into the JSON.
    with contextlib.redirect_stdout(sys.stderr if getattr(args, "json", False) else sys.stdout):
        COMMANDS[args.command].run(args, screen)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="witchcore",
        description="Play, study and balance card games.",
        epilog=_examples([command.EXAMPLES[0] for command in COMMANDS.values()]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"witchcore {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        subparser = subparsers.add_parser(
            name,
            help=command.SUMMARY,
            description=f"{command.SUMMARY[0].upper()}{command.SUMMARY[1:]}.",
            epilog=_examples(command.EXAMPLES),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.configure(subparser)
    return parser


def _examples(examples: Sequence[str]) -> str:
    return "\n".join(["examples:", *(f"  witchcore {example}" for example in examples)])


def _one_line(error: Exception) -> str:
    message = str(error)
    if isinstance(error, OSError) and isinstance(error.filename, str):
        message = f"{shown_path(error.filename)}: {error.strerror}"
    return printable(". ".join([message, *getattr(error, "__notes__", ())]))
