"""The running copies of one command, which the seats of one bot take and give back."""

import codecs
import contextlib
import os
import sys
import time
import weakref
from collections.abc import Sequence
from contextvars import ContextVar
from typing import TextIO

from witchcore._base.errors import HostError
from witchcore._base.text import printable
from witchcore.bots.programs.program import Program, ProgramError, SilenceError

#: The time that a new program has to begin reading, and its extra time for the first answer.
READY_SECONDS = 10.0
FIRST_ANSWER_SECONDS = 5.0
LOG_BYTES = 1 << 16
# Enough for a table on every core, and few enough that a wide `VecEnv` cannot exhaust the machine.
MAX_PROGRAMS = max(128, 6 * (os.cpu_count() or 1))
# The descriptors that a program holds at most, and those left for starting one and for the host's own files.
_FILES_EACH = 5
_FILES_KEPT_FREE = 24

#: Takes the programs' standard error in place of ours, while it is set.
log_to: ContextVar[TextIO | None] = ContextVar("log_to", default=None)

_POOLS: weakref.WeakValueDictionary[int, "Pool"] = weakref.WeakValueDictionary()


def room_for_programs() -> int:
    """Count how many more programs fit the limit on open files."""
    import resource  # Windows has none.

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if limit == resource.RLIM_INFINITY:
        return sys.maxsize
    try:
        in_use = len(os.listdir("/dev/fd"))
    except OSError:
        return 0
    return max(0, limit - in_use - _FILES_KEPT_FREE) // _FILES_EACH


class Pool:
    """Starts `command` as often as it is needed at once. Its programs end when the last user has left.

    Threads share a pool without a lock, which a finalizer might find held: each change is one list or set
    operation.
    """

    def __init__(self, command: Sequence[str], name: str) -> None:
        self._command, self._name = command, name
        self._idle: list[Program] = []
        self._users: set[int] = set()
        self._started: weakref.WeakSet[Program] = weakref.WeakSet()
        self._begin_anew()
        _POOLS[id(self)] = self

    def _begin_anew(self) -> None:
        self._time_to_start: tuple[float, float] | None = None
        self._logged = 0
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def take(self, user: object) -> Program:
        """Give a program that serves nobody else. `user` must call `leave` when it needs no more."""
        self._users.add(id(user))
        with contextlib.suppress(IndexError):
            while not (program := self._idle.pop()).kill.alive:
                pass
            return program
        if len(self._started) >= MAX_PROGRAMS:
            raise HostError(f"it would run more than {MAX_PROGRAMS} times at once: use fewer lanes")
        self._make_room()
        try:
            program = Program(self._command, self._log)
        except OSError as error:
            raise HostError(error.strerror) from error
        self._started.add(program)
        return program

    @staticmethod
    def _make_room() -> None:
        """End idle programs, of any bot, until another fits. They start again when they are needed."""
        for pool in filter(None, (reference() for reference in _POOLS.valuerefs())):
            with contextlib.suppress(IndexError):
                while pool._idle and not room_for_programs():
                    program = pool._idle.pop(0)
                    program.hang_up()
                    if program.kill.alive:
                        program.await_exit(time.monotonic())
                    pool.discard(program)

    def give_back(self, program: Program) -> None:
        """Keep `program` for another game."""
        self._idle.append(program)

    def discard(self, program: Program) -> None:
        """End `program` at once."""
        self._started.discard(program)
        program.kill()

    def leave(self, user: object) -> None:
        """Take note that `user` is done. After the last, each program has a moment to exit by itself."""
        if id(user) not in self._users:
            return
        self._users.discard(id(user))
        if self._users:
            return
        programs = []
        with contextlib.suppress(IndexError):
            while True:
                programs.append(self._idle.pop())
        try:
            for program in programs:
                program.hang_up()
            since = time.monotonic()
            for program in programs:
                if program.kill.alive:
                    program.await_exit(since)
        finally:
            for program in programs:
                self.discard(program)
            self._begin_anew()

    def ask(self, program: Program, preface: bytes, question: bytes, seconds: float) -> bytes:
        """Give the answer to `question`, for which the program has `seconds` once it has started."""
        try:
            if not program.has_answered:
                return self._ask_first(program, preface, question, seconds)
            deadline = time.monotonic() + seconds
            program.send(preface + question, deadline)
            return program.receive(deadline)
        except SilenceError as error:
            raise ProgramError(f"{error} within the timeout of {seconds:g} s") from None

    def _ask_first(self, program: Program, preface: bytes, question: bytes, seconds: float) -> bytes:
        """Ask a program that may still be starting, which it has done once it reads the question.

        The first start shows how long one takes, so a program that hangs costs the full allowance only once.
        """
        to_read, to_answer = self._time_to_start or (READY_SECONDS, FIRST_ANSWER_SECONDS)
        began, has_read = time.monotonic(), False
        for message in filter(None, (preface, question)):
            program.send(message, max(began + to_read, time.monotonic()) + seconds)
            has_read = program.has_read(began + to_read)
        ready = time.monotonic()
        if not (program.hand_over_input() or has_read):
            self._time_to_start = self._time_to_start or (0, 0)
            raise ProgramError("closed its input")
        # The margin is for a machine that is busier at the next start.
        to_read = min(READY_SECONDS, 2 + 4 * (ready - began)) if has_read else 0
        try:
            answer = program.receive(ready + to_answer + seconds)
        except SilenceError:
            self._time_to_start = self._time_to_start or (to_read, 0)
            raise
        if self._time_to_start is None:
            self._time_to_start = (to_read or READY_SECONDS, min(to_answer, 2 * (time.monotonic() - ready)))
        return answer

    def _log(self, data: bytes) -> None:
        """Pass the programs' standard error on as plain text, up to a limit that restarts do not lift."""
        room, self._logged = LOG_BYTES - self._logged, self._logged + len(data)
        if room < 0:
            return
        lines = self._decoder.decode(data[:room]).replace("\r\n", "\n").expandtabs().split("\n")
        if len(data) > room:
            lines += [f"witchcore: the rest of the standard error of {self._name} is left out", ""]
        # Our own standard error may be closed or missing, which is no fault of the program's.
        with contextlib.suppress(OSError, ValueError, AttributeError):
            (log_to.get() or sys.stderr).write("\n".join(map(printable, lines)))
