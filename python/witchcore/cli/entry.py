"""From arguments to an exit status."""

import argparse
import contextlib
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from witchcore import RulesError, WitchcoreError, __version__
from witchcore.cli import files, flags, process
from witchcore.cli.commands import COMMANDS
from witchcore.cli.errors import UsageError
from witchcore.cli.screen import Screen
from witchcore.tools import Spec, nearest, printable, shown, shown_path

_BAD_INPUT = 2
# A shell reports a program that a signal ended as 128 and the signal's number. SIGPIPE is 13.
_SIGNALLED = 128
_PIPE_CLOSED = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see '{self.prog} --help'")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, by default on the process's arguments, and give its exit status."""
    process.prepare_streams()
    try:
        with process.stopping_at_signals(), warnings.catch_warnings():
            warnings.showwarning = _show_warning
            _run(list(sys.argv[1:] if arguments is None else arguments), owns_process=arguments is None)
    except KeyboardInterrupt as stop:
        # The notes say which bot was thinking.
        if notes := getattr(stop, "__notes__", ()):
            _complain(printable(f"stopped. {' '.join(notes)}"))
        return _SIGNALLED + (stop.number if isinstance(stop, process.Stopped) else signal.SIGINT)
    except (WitchcoreError, OSError, ModuleNotFoundError) as error:
        if process.is_closed_pipe(error) or process.is_closed_pipe(error.__cause__):
            return _PIPE_CLOSED
        _complain(_message(error))
        return _BAD_INPUT
    finally:
        process.drop_unwritten(sys.stdout)
        process.drop_unwritten(sys.stderr)
    return 0


def _complain(line: str) -> None:
    # The terminal may be gone.
    with contextlib.suppress(OSError):
        print(f"witchcore: {line}", file=sys.stderr)


def _show_warning(message: Warning | str, *_place: object, **_named: object) -> None:
    _complain(f"warning: {printable(str(message))}")


def _run(arguments: list[str], *, owns_process: bool) -> None:
    if arguments and not arguments[0].startswith("-") and arguments[0] not in COMMANDS:
        word = arguments[0]
        raise UsageError(
            f"there is no command {shown(word)}, only {', '.join(COMMANDS)}{nearest(word, COMMANDS)}"
        )
    try:
        args, unknown = _parse(arguments or ["--help"])
    finally:
        # Help that meets a closed pipe must fail here, and not while Python exits.
        sys.stdout.flush()
    if unknown:
        raise UsageError(
            f"unrecognized arguments: {' '.join(unknown)}; see 'witchcore {args.command} --help'"
        )
    streamed, as_json = files.check(args), getattr(args, "json", False)
    with process.reserved_output(for_good=owns_process) as output:
        if streamed:
            process.write_utf8(output)
            setattr(args, streamed, output)
        COMMANDS[args.command].run(args, Screen(sys.stderr if streamed and not as_json else output))


def _parse(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Parse with the built-in games' flags, or with those of the user's own game where one is named."""
    parser = _parser()
    if arguments[0] not in parser.get_default("take_a_game"):
        return parser.parse_known_args(arguments)
    if (spec := flags.game_spec(arguments[1] if arguments[1:] else None)) is None:
        args, unknown = parser.parse_known_args(arguments)
        # The value of a flag that is still unknown may have been taken for the game.
        spec = next(filter(None, map(flags.game_spec, [args.game, *unknown])), None)
    return (parser if spec is None or spec in flags.specs() else _parser(spec)).parse_known_args(arguments)


def _parser(own: Spec | None = None) -> argparse.ArgumentParser:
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
        flags.add_options(subparser, own)
    take_a_game = [name for name, each in subparsers.choices.items() if each.get_default("option_group")]
    parser.set_defaults(take_a_game=take_a_game)
    return parser


def _examples(examples: Sequence[str]) -> str:
    return "\n".join(["examples:", *(f"  witchcore {example}" for example in examples)])


def _message(error: Exception) -> str:
    message = str(error)
    if isinstance(error, OSError) and isinstance(error.filename, str):
        message = f"{shown_path(error.filename)}: {error.strerror}"
    message = ". ".join([message, *getattr(error, "__notes__", ())])
    # A fault in rules has its line, and the steps that lead to it, below its cause.
    return "\n".join(map(printable, message.split("\n") if isinstance(error, RulesError) else [message]))
