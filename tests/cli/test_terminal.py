"""Terminals, pipes and signals."""

import os
import re
import signal
import subprocess
import sys

import pytest

import witchcore as wc

CLEAR = "\x1b[2J\x1b[3J"


def python(*arguments, **how):
    return subprocess.run([sys.executable, *arguments], text=True, stderr=subprocess.PIPE, timeout=60, **how)


def test_games_imports_nothing_heavy():
    imports = python("-X", "importtime", "-m", "witchcore", "games", stdout=subprocess.PIPE).stderr
    packages = set(re.findall(r"\| +(\w+)", imports))
    assert "witchcore" in packages
    assert not packages & {"rich", "matplotlib", "distributed"}


@pytest.mark.parametrize(
    ("package", "flag", "extra"), [("matplotlib", "--plot", "plot"), ("distributed", "--scheduler", "dask")]
)
def test_a_missing_extra_is_named(package, flag, extra):
    program = f"import sys; sys.modules['{package}'] = None; from witchcore.cli import main; sys.exit(main())"
    result = python("-c", program, "simulate", "schoko_hexe", flag, "a.png")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert f'pip install ".[{extra}]"' in result.stderr


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_unless_no_color(terminal, monkeypatch, no_color):
    monkeypatch.setenv("NO_COLOR", no_color)
    assert ("\x1b[" in terminal("play schoko_hexe").read(until="seat 0> ")) == (not no_color)


@pytest.mark.parametrize(
    "words",
    ["games", "simulate tricks_and_wits --games 9", "cards witchs_brew", "play witchs_brew --save game.json"],
)
def test_a_narrow_terminal_loses_no_words(run, monkeypatch, words):
    monkeypatch.setenv("COLUMNS", "32")
    out = run(words, typed="help\n").out.split("Saved.")[0]
    assert max(map(len, out.splitlines())) <= 32
    assert "…" not in out


@pytest.mark.parametrize("words", ["cards witchs_brew", "--help"])
def test_a_closed_pipe_is_quiet(words):
    reader, writer = os.pipe()
    os.close(reader)
    result = python("-m", "witchcore", *words.split(), stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, "")


@pytest.mark.parametrize(
    "words",
    [
        "tournament schoko_hexe random heuristic --games 2 --html out.html --csv out.csv",
        "simulate schoko_hexe --games 2 --plot out.svg",
    ],
)
def test_a_closed_pipe_costs_no_file(words):
    reader, writer = os.pipe()
    os.close(reader)
    result = python("-m", "witchcore", *words.split(), stdout=writer)
    os.close(writer)
    assert result.returncode == 141
    assert all(os.path.getsize(word) for word in words.split() if word.startswith("out."))


def test_an_ascii_terminal_escapes_a_name(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    result = python(
        "-m", "witchcore", "tournament", "schoko_hexe", "é=random", "random", stdout=subprocess.PIPE
    )
    assert "\\xe9" in result.stdout


def test_long_work_shows_a_bar_and_stops_at_ctrl_c(terminal):
    session = terminal("simulate schoko_hexe --games 1e15 --threads 1")
    session.read(until="Playing")
    session.process.send_signal(signal.SIGINT)
    assert "Traceback" not in session.read()
    assert session.process.wait() == 130


def test_ctrl_c_in_a_game_loses_nothing(terminal):
    session = terminal("play witchs_brew")
    session.read(until="seat 0> ")
    session.type("druid")
    session.read(until="seat 0> ")
    session.process.send_signal(signal.SIGINT)
    path = session.read().split("--resume")[1].strip()
    assert session.process.wait() == 130
    assert next(wc.read_records(path)).steps[-1] == "pick druid"


def test_the_screen_is_cleared_between_people(terminal, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    session = terminal("play tricks_and_wits --players 2 --humans 2 --seed 1")
    hands = wc.load("tricks_and_wits", players=2).new_state(1).table.hands
    first, second = (f"hand: {', '.join(map(str, hand))}" for hand in hands)
    assert "hand:" not in session.read(until="is looking. ")
    session.type("")
    shown = session.read(until="seat 0> ")
    assert (first in shown, second in shown) == (True, False)
    session.type("1")
    session.read(until="hide your cards. ")
    session.type("")
    between = session.read(until="is looking. ")
    assert between.split(CLEAR)[1].startswith("Pass the keyboard to seat 1 (Witches).")
    assert "hand:" not in between
    session.type("")
    shown = session.read(until="seat 1> ")
    assert (first in shown, second in shown) == (False, True)
    assert f"played: {hands[0][0]}" not in shown
