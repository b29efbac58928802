"""What differs on macOS and Windows, as far as Linux can show it."""

import errno
import os
import subprocess
import sys

import pytest

import witchcore as wc
from support.manual import ROOT
from witchcore.cli import main, process


def test_only_the_code_for_programs_uses_what_windows_lacks():
    command = [sys.executable, "-m", "mypy", "--platform=win32", "--cache-dir=.mypy_cache/win32"]
    lines = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.splitlines()
    folders = {os.path.dirname(line.partition(":")[0]) for line in lines if ": error: " in line}
    assert folders == {"python/witchcore/bots/programs"}, lines


@pytest.mark.parametrize(
    "words", ["exec:missing", "entries", "entries/bot.py --isolate", "entries/bot.py --timeout 2", "bot.exe"]
)
def test_windows_refuses_programs_with_the_cause(words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "entries").mkdir()
    (tmp_path / "entries" / "bot.py").write_text("def bot(view): return view.legal_actions()[0]")
    (tmp_path / "bot.exe").touch(0o700)
    monkeypatch.setattr(sys, "platform", "win32")
    assert main(["tournament", "schoko_hexe", "random", *words.split()]) == 2
    assert "needs Linux or macOS" in capsys.readouterr().err


@pytest.mark.parametrize(("system", "is_one"), [("linux", False), ("darwin", True), ("win32", True)])
def test_new_files_that_differ_only_in_case(system, is_one, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", system)
    assert wc.tools.is_same_file(tmp_path / "Games", tmp_path / "games") == is_one


def test_the_shells_and_pipes_of_windows(monkeypatch):
    invalid = OSError(errno.EINVAL, "Invalid argument")
    assert not process.is_closed_pipe(invalid)
    monkeypatch.setattr(sys, "platform", "win32")
    assert process.is_closed_pipe(invalid)
    assert not process.is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "what?.json"))
    assert [*map(process.quoted, [r"C:\games\a.json", r"C:\my games\a.json"])] == [
        r"C:\games\a.json",
        r'"C:\my games\a.json"',
    ]


def test_a_page_on_standard_output_is_utf_8_whatever_the_code_page(tmp_path):
    record = wc.play(wc.SchokoHexe(), "random", seed=1).record()
    wc.write_records(path := tmp_path / "game.jsonl", [record])
    command = [sys.executable, "-m", "witchcore", "replay", path, "--html", "-"]
    page = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    ).stdout
    assert not page.isascii()
    assert page == record.to_html().encode()
