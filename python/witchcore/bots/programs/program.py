"""One running program."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from contextvars import ContextVar

from witchcore._base.checks import shown
from witchcore._base.errors import HostError

#: Only the main thread gets Ctrl-C. Another that talks to programs is interrupted by setting its event here.
INTERRUPTION: ContextVar[threading.Event | None] = ContextVar("INTERRUPTION", default=None)

MAX_LINE = 4096
_KEEPER = os.path.join(os.path.dirname(__file__), "keeper.py")
_GLANCE_SECONDS = 0.05
_EXIT_SECONDS = 0.5
_F_SETNOSIGPIPE = 73


class ProgramError(Exception):
    """A program broke the rules of the conversation. The message goes after its name."""


class SilenceError(ProgramError):
    """A program's time ran out."""


class Program:
    """Runs `command` under a keeper, and passes what it writes to standard error on to `log`."""

    def __init__(self, command: Sequence[str], log: Callable[[bytes], None]) -> None:
        with contextlib.ExitStack() as ours, contextlib.ExitStack() as theirs:
            self._lifeline, far_end = socket.socketpair()
            ours.enter_context(self._lifeline)
            theirs.enter_context(far_end)
            reader, self._input = os.pipe()
            # Until it has started we keep the program's end too, since only there does unread input show.
            self._unread = ours.enter_context(open(reader, "rb", buffering=0))
            self._writer = ours.enter_context(open(self._input, "wb", buffering=0))
            # In a session of its own, Ctrl-C does not reach it, and so is not mistaken for its crash.
            self._keeper = keeper = subprocess.Popen(
                [sys.executable, "-I", "-S", _KEEPER, str(far_end.fileno()), *command],
                bufsize=0,
                stdin=reader,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
            )
            assert keeper.stdout and keeper.stderr  # noqa: PT018
            self._output = ours.enter_context(keeper.stdout).fileno()
            self._errors = ours.enter_context(keeper.stderr).fileno()
            self._files = ours.pop_all()
        #: Ends it with all its descendants. That also happens when it is collected, and when Python exits.
        self.kill = weakref.finalize(self, _end, keeper, self._files)
        if sys.platform == "darwin":
            import fcntl

            # There, SIGPIPE goes to any thread that has not blocked it.
            fcntl.fcntl(self._input, _F_SETNOSIGPIPE, 1)
        self._lifeline.setblocking(False)
        os.set_blocking(self._input, False)
        self._poll = select.poll()
        for descriptor in (self._output, self._errors):
            self._poll.register(descriptor, select.POLLIN)
        self._log, self._last_words = log, b""
        self.has_answered = False
        _RUNNING.add(self)

    def send(self, data: bytes, deadline: float) -> None:
        """Write `data`. The program must have nothing to say until it has all of it."""
        self._expect_silence(0)
        while True:
            try:
                data = data[_write(self._input, data) :]
            except BlockingIOError:
                pass
            except BrokenPipeError:
                raise self._gone("closed its input") from None
            if not data:
                return
            if time.monotonic() > deadline:
                raise SilenceError("did not read its input")
            self._expect_silence(0.001)

    def has_read(self, deadline: float) -> bool:
        """Wait until the program has read all that was sent, or has something to say, or until `deadline`."""
        if self._unread.closed:
            return True
        unread = select.poll()
        unread.register(self._unread, select.POLLIN)
        while unread.poll(0) and not self._has_output(0.001):
            if time.monotonic() > deadline:
                return False
        return True

    def hand_over_input(self) -> bool:
        """Leave the program the only reader of its input, and tell whether it has kept that open."""
        self._unread.close()
        pipe = select.poll()
        # macOS reports a closed pipe only to those who ask for some event.
        pipe.register(self._input, select.POLLOUT)
        return not any(events & (select.POLLERR | select.POLLHUP) for _, events in pipe.poll(0))

    def receive(self, deadline: float) -> bytes:
        """Give the one line that the program answers, without its end."""
        line = b""
        while True:
            # Looking comes before the clock, so that a delay on our side is never held against the program.
            is_late = (left := deadline - time.monotonic()) <= 0
            if self._has_output(0 if is_late else min(_GLANCE_SECONDS, left)):
                line += self._read()
                answer, ended, rest = line.partition(b"\n")
                if len(answer) > MAX_LINE:
                    raise ProgramError(f"wrote a line of more than {MAX_LINE:,} bytes")
                if rest:
                    raise ProgramError(f"wrote more than one line for a move: {_quoted(line)}")
                if ended:
                    self.has_answered = True
                    return answer
            if is_late:
                raise SilenceError(f"did not end its line {_quoted(line)}" if line else "did not answer")

    def hang_up(self) -> None:
        """Close the program's input, which tells it to exit."""
        self._writer.close()

    def await_exit(self, since: float) -> int | None:
        """Give the exit status, or `None` if the program is still running a moment after `since`."""
        with contextlib.suppress(KeyError):
            self._poll.unregister(self._output)
        while (status := self._keeper.poll()) is None and time.monotonic() < since + _EXIT_SECONDS:
            self._listen(0.001)
        self._listen(0)
        return status

    def _expect_silence(self, seconds: float) -> None:
        # A stray line would be taken for the next answer, and every answer after it would come a move late.
        if self._has_output(seconds):
            raise ProgramError(f"wrote {_quoted(self._read())} when no move was asked of it")

    def _has_output(self, seconds: float) -> bool:
        if (interruption := INTERRUPTION.get()) and interruption.is_set():
            raise KeyboardInterrupt
        return self._listen(seconds)

    def _listen(self, seconds: float) -> bool:
        """Wait for either stream, pass standard error on, and tell whether standard output can be read."""
        has_output = False
        for descriptor, _ in self._poll.poll(seconds * 1000):
            if descriptor == self._output:
                has_output = True
            elif words := os.read(descriptor, 1 << 16):
                self._last_words = (self._last_words + words)[-300:]
                self._log(words)
            else:
                self._poll.unregister(descriptor)
        return has_output

    def _read(self) -> bytes:
        if data := os.read(self._output, MAX_LINE + 1):
            return data
        raise self._gone("closed its output")

    def _gone(self, otherwise: str) -> ProgramError | HostError:
        if (status := self.await_exit(time.monotonic())) is None:
            return ProgramError(otherwise)
        how = f"exited with status {status}"
        if status - 128 in set(signal.Signals):
            how = f"was ended by {signal.Signals(status - 128).name}"
        last_lines = self._last_words.decode(errors="replace").strip().splitlines()[-1:]
        with contextlib.suppress(BlockingIOError):
            if not self._lifeline.recv(1, socket.MSG_PEEK):
                return HostError(last_lines[0] if last_lines else f"its keeper {how}")
        return ProgramError(": ".join([how, *last_lines]))

    def _disown(self) -> None:
        self.kill.detach()
        self._keeper.returncode = 0
        self._files.close()


def _write(pipe: int, data: bytes) -> int:
    """Write without a SIGPIPE, which ends a host that has put that signal back to its default."""
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
    try:
        return os.write(pipe, data)
    except BrokenPipeError:
        if signal.SIGPIPE in signal.sigpending():
            signal.sigwait([signal.SIGPIPE])
        raise
    finally:
        if signal.SIGPIPE not in blocked:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPIPE])


def _quoted(data: bytes) -> str:
    return shown(data.decode(errors="replace"))


def _end(keeper: subprocess.Popen[bytes], files: contextlib.ExitStack) -> None:
    keeper.terminate()
    files.close()
    with contextlib.suppress(subprocess.TimeoutExpired):
        keeper.wait(10)


_RUNNING: weakref.WeakSet[Program] = weakref.WeakSet()


def _leave_to_the_parent() -> None:
    """After a fork, let go of the parent's programs. This process starts its own if it needs any."""
    for program in _RUNNING:
        program._disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_the_parent)
