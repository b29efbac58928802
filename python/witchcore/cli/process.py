"""The command's own process: its standard streams, its signals, and the shell that started it."""

import errno
import io
import os
import re
import shlex
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from types import FrameType
from typing import TextIO

# Windows has no SIGHUP.
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Stopped(KeyboardInterrupt):
    """A signal asked the command to end. It unwinds as Ctrl-C does, so drafts go and games are saved."""

    def __init__(self, number: int) -> None:
        self.number = number


def prepare_streams() -> None:
    """Make the standard streams safe to use, however the command was started."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # This also takes the free descriptor, which the next file to be opened would otherwise get.
            stream = open(os.devnull, mode)  # noqa: SIM115
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)
    for stream in (sys.stdin, sys.stdout):
        # A name that the terminal's encoding lacks is no reason to lose a result.
        if isinstance(stream, io.TextIOWrapper) and stream.errors == "strict":
            stream.reconfigure(errors="backslashreplace")


def write_utf8(stream: TextIO) -> None:
    """Have `stream` take a file's own bytes. On Windows, a pipe would otherwise get a code page."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8", newline="\n")


def is_closed_pipe(error: BaseException | None) -> bool:
    """Tell whether `error` says that our reader has gone. Windows calls that an invalid argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def quoted(word: str) -> str:
    """Quote `word` for the shell, in characters that a terminal only shows."""
    if sys.platform == "win32":
        # Only double quotes mean the same to cmd and to PowerShell.
        return word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"'
    if word.isprintable():
        return shlex.quote(word)
    escaped = (
        chr(byte) if 32 <= byte < 127 and byte not in b"'\\" else f"\\{byte:03o}"
        for byte in os.fsencode(word)
    )
    return f"$'{''.join(escaped)}'"


def drop_unwritten(stream: TextIO) -> None:
    """Give up on what `stream` refuses, since Python flushes once more as it exits, and would complain."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def reserved_output(*, for_good: bool) -> Iterator[TextIO]:
    """Give standard output to the caller alone. What bots and their children print goes to standard error.

    With `for_good`, so does what they print as the process exits, such as the buffer of C's `printf`.
    """
    ours = sys.stdout
    is_replaced = ours is not sys.__stdout__
    with redirect_stdout(sys.stderr):
        if is_replaced:
            # Whoever called `main` has replaced the stream, so children do not write to it.
            yield ours
            return
        ours.flush()
        with open(os.dup(1), "w", encoding=ours.encoding, errors=ours.errors) as reserved:
            os.dup2(2, 1)
            try:
                yield reserved
            finally:
                drop_unwritten(ours)
                drop_unwritten(reserved)
                if not for_good:
                    os.dup2(reserved.fileno(), 1)


@contextmanager
def stopping_at_signals() -> Iterator[None]:
    """Raise `Stopped` at the first SIGTERM or SIGHUP. One that is ignored, as under nohup, stays so."""
    has_stopped = False

    def stop(number: int, _frame: FrameType | None) -> None:
        nonlocal has_stopped
        # A closing terminal sends SIGHUP twice, and the second must not cut the clearing up short.
        if not has_stopped:
            has_stopped = True
            raise Stopped(number)

    is_main = threading.current_thread() is threading.main_thread()
    numbers = [each for each in _ENDINGS if is_main and signal.getsignal(each) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
