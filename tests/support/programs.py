"""Small programs for `Process` bots, which note their process ids and what they are sent."""

import json
import os
import sys
import textwrap
import time

TEMPLATE = """\
import json, os, sys, time

PIDS, MESSAGES = {pids!r}, {messages!r}

def note(text, path=PIDS):
    with open(path, "a") as file:
        file.write(f"{{text}}\\n")

def is_first():
    return len(open(PIDS).readlines()) == 1

def answer():
    os.write(1, message["legal"][0].encode() + b"\\r\\n")

note(os.getpid())
{before}
moves = 0
for line in sys.stdin:
    note(line.strip(), MESSAGES)
    message = json.loads(line)
    if message["type"] == "move":
        moves += 1
{move}
"""


class Scripts:
    def __init__(self, folder):
        self._folder, self._count = folder, 0
        self.pid_file, self._message_file = folder / "pids", folder / "messages"
        self.pid_file.touch()
        self._message_file.touch()

    def command(self, move, before=""):
        """Give the command of a program that runs `before` as it starts, and `move` at each move."""
        self._count += 1
        path = self._folder / f"program_{self._count}.py"
        files = {"pids": str(self.pid_file), "messages": str(self._message_file)}
        path.write_text(TEMPLATE.format(**files, before=before, move=textwrap.indent(move, " " * 8)))
        return [sys.executable, "-I", "-S", str(path)]

    def messages(self):
        return [json.loads(line) for line in self._message_file.read_text().split("\n")[:-1]]

    def pids(self):
        return list(map(int, self.pid_file.read_text().split()))

    def survivors(self, patience=0):
        """Give the noted processes that still exist, after waiting up to `patience` seconds for none to."""
        deadline = time.monotonic() + patience
        while (left := list(filter(_exists, self.pids()))) and time.monotonic() < deadline:
            time.sleep(0.02)
        return left


def _exists(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True
