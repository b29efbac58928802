import io
import json
import os
import pty
import subprocess
import sys
from typing import NamedTuple

import pytest

from witchcore.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line that bad input gets."""
        assert (self.status, self.err.count("\n")) == (2, 1), self.err
        assert self.err.startswith("witchcore: ")
        return self.err


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    for name, value in {"COLUMNS": "120", "TERM": "xterm", "TMPDIR": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    for name in ("NO_COLOR", "FORCE_COLOR", "PYTHONUNBUFFERED"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def run(capsys, monkeypatch):
    """Run the command in this process, on words with spaces between and any further arguments."""

    def run(words, *more, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        try:
            status = main([*words.split(), *more])
        except SystemExit as exit:
            status = exit.code
        return Result(status, *capsys.readouterr())

    return run


class Terminal:
    """The command in a process of its own, on a pseudo-terminal."""

    def __init__(self, words):
        self._ours, theirs = pty.openpty()
        command = [sys.executable, "-m", "witchcore", *words.split()]
        self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)

    def type(self, line):
        os.write(self._ours, f"{line}\n".encode())

    def read(self, until=None):
        """Give the output up to some text, or else to the end."""
        shown = b""
        while until is None or until.encode() not in shown:
            try:
                more = os.read(self._ours, 4096)
            except OSError:
                more = b""
            if not more:
                assert until is None, shown
                break
            shown += more
        return shown.decode(errors="replace")

    def hang_up(self):
        """Take the terminal away, as closing its window does."""
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self._ours)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)


@pytest.fixture
def terminal(request):
    def start(words):
        started = Terminal(words)
        request.addfinalizer(started.close)
        return started

    return start
