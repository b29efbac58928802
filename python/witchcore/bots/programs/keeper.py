"""Runs a command, and ends it with all its descendants: `python keeper.py LIFELINE COMMAND...`.

That happens when the command exits, on SIGTERM, or when the socket `LIFELINE` closes, which it does however
our parent dies. A byte on that socket says that the machine has done its part, and that whatever goes wrong
is the command's doing. This is a script with few imports, since it starts once for each start of a bot.
"""

import contextlib
import errno
import os
import select
import signal
import sys

_PR_SET_CHILD_SUBREAPER = 36
# Only Linux has it.
_CHILDREN = f"/proc/self/task/{os.getpid()}/children"
_SHORTAGES = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE)


def main(lifeline: int, command: list[str]) -> int:
    """Give the command's exit status, as a shell would."""
    os.set_inheritable(lifeline, False)
    if os.path.exists(_CHILDREN):
        import ctypes

        # Orphans then become our children, even those that have left the command's process group.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    signals, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda *_: None)
    try:
        ignored_by_python = (signal.SIGPIPE, signal.SIGXFSZ)
        child = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigdef=ignored_by_python)
    except OSError as error:
        print(f"cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        if error.errno not in _SHORTAGES:
            os.write(lifeline, b"+")
        return 127
    try:
        os.write(lifeline, b"+")
        # Our parent must notice when the command closes one of these.
        os.closerange(0, 3)
        return _watch(child, lifeline, signals)
    finally:
        _end_all(child)


def _watch(child: int, lifeline: int, signals: int) -> int:
    poll = select.poll()
    for descriptor in (lifeline, signals):
        poll.register(descriptor, select.POLLIN)
    while lifeline not in dict(poll.poll()) and set(os.read(signals, 4096)) == {signal.SIGCHLD}:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == child:
                status = os.waitstatus_to_exitcode(ended[1])
                return status if status >= 0 else 128 - status
    return 128 + signal.SIGKILL


def _end_all(group: int) -> None:
    with contextlib.suppress(OSError):
        os.killpg(group, signal.SIGKILL)
    # Waiting raises once no child is left.
    with contextlib.suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for child in _children():
                    with contextlib.suppress(OSError):
                        os.kill(child, signal.SIGKILL)
                os.wait()


def _children() -> list[int]:
    """Give our children, where the system lists them."""
    try:
        with open(_CHILDREN, "rb") as file:
            return list(map(int, file.read().split()))
    except OSError:
        return []


if __name__ == "__main__":
    os._exit(main(int(sys.argv[1]), sys.argv[2:]))
