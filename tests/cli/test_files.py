"""The command's files, streams and signals: nothing is lost, and nothing gets mixed."""

import argparse
import gzip
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import witchcore as wc
from witchcore.cli.flags import whole_number

COMMAND = [sys.executable, "-m", "witchcore"]
SIMULATE = "simulate schoko_hexe --games 3 --seed 1"
NOISY_BOT = """
import os
def bot(view):
    os.system("echo noise")
    print("more noise")
    return view.legal_actions()[0]
"""


def shell(line):
    line = line.replace("witchcore", shlex.join(COMMAND))
    return subprocess.run(line, shell=True, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (f"{SIMULATE} --cards deck.toml --records deck.toml", "is also an input"),
        (f"{SIMULATE} --compare deck.toml --records link", "is also an input"),
        (f"{SIMULATE} --cards deck.svg --plot deck.svg", "is also an input"),
        ("tournament schoko_hexe random random --cards deck.svg --plot deck.svg", "is also an input"),
        (f"{SIMULATE} --records deck.toml", "is not a file of records"),
        (f"{SIMULATE} --records list.json", "is not a file of records"),
        (f"{SIMULATE} --records save.json", "holds an unfinished game"),
        (f"{SIMULATE} --records new.png --plot new.png", "need a file each"),
        (f"{SIMULATE} --records - --json", "cannot share"),
        (f"{SIMULATE} --plot -", "cannot be -"),
        ("play schoko_hexe --cards deck.toml --save link", "is also an input"),
        ("play schoko_hexe --save -", "cannot be -"),
        ("play --resume -", "must be an ordinary file"),
    ],
)
def test_no_output_replaces_an_input_or_a_file_of_another_kind(run, words, message):
    for name in ("deck.toml", "deck.svg"):
        Path(name).write_text("[deck]\nwitch = 3")
    Path("list.json").write_text("[1, 2]")
    os.link("deck.toml", "link")
    run("play schoko_hexe --seed 1 --save save.json")
    before = contents()
    assert message in run(words).refusal
    assert contents() == before


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "~/a.jsonl"])
def test_records_replace_records(run, monkeypatch, tmp_path, name):
    monkeypatch.setenv("HOME", str(tmp_path))
    for games in ("5", "2"):
        assert run(f"simulate schoko_hexe --games {games} --records={name}").status == 0
    assert len(list(wc.read_records(name))) == 2
    assert run(f"replay {name} --game 1").status == 0


def test_a_save_may_be_compressed(run):
    run("play witchs_brew --save game.json.gz", typed="witch\n")
    run("play --resume game.json.gz", typed="druid\n")
    assert json.loads(gzip.decompress(Path("game.json.gz").read_bytes()))["steps"][-1] == "pick druid"


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_records_on_standard_output_are_appended_and_alone(name):
    Path("noisy.py").write_text(NOISY_BOT)
    wc.write_records("all.jsonl", [wc.Record(wc.SchokoHexe(), [])])
    done = shell(f"witchcore {SIMULATE} --bots noisy.py:bot --records {name} >> all.jsonl")
    assert "win rate" in done.stderr
    assert len(list(wc.read_records("all.jsonl"))) == 4


def test_records_and_cards_go_through_pipes():
    assert (
        "The game is over" in shell(f"witchcore {SIMULATE} --records - | witchcore replay - --game 2").stdout
    )
    done = shell("echo deck.witch=3 | witchcore cards schoko_hexe --cards - --json")
    assert json.loads(done.stdout)["cards"]["deck"]["witch"] == 3


@pytest.mark.parametrize("name", wc.games())
def test_cards_as_json_are_a_card_file(run, name):
    stored = next(Path(__file__).parents[1].glob(f"compatibility/v*/{name}.toml"))
    printed = run(f"cards {name} --json --cards", str(stored))
    Path("cards.json").write_text(printed.out)
    assert run(f"cards {name} --json --cards cards.json").json == printed.json


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cards schoko_hexe --cards mine --toml > mine", "mine: is empty; a shell empties"),
        ("cards schoko_hexe --cards - --toml < mine > mine", "standard input: is empty; a shell empties"),
        ("replay mine --json > mine", "mine: is empty; a shell empties"),
        ("cards schoko_hexe --cards mine --toml >> mine", "mine: is also standard output"),
        (f"{SIMULATE} --compare mine --records - >> mine", "mine: is also standard output"),
        (f"{SIMULATE} --records out > out", "need a file each"),
        ("play schoko_hexe --save out > out", "need a file each"),
    ],
)
def test_a_redirection_to_one_of_the_commands_files_is_refused(line, message):
    Path("mine").write_text("deck.witch = 3")
    done = shell(f"witchcore {line}")
    assert (done.returncode, message in done.stderr) == (2, True)
    assert Path("mine").read_text() == ("" if "is empty" in message else "deck.witch = 3")


@pytest.mark.parametrize("words", ["replay", "play --resume", f"{SIMULATE} --compare"])
def test_an_empty_input_is_refused_with_the_likely_cause(run, words):
    Path("empty").touch()
    assert "a shell empties" in run(f"{words} empty").refusal


@pytest.mark.parametrize(
    "words",
    [
        f"{SIMULATE} --json --bots",
        f"{SIMULATE} --bots",
        "tournament schoko_hexe --games 2 random",
        "play witchs_brew --seat 1 --bots",
    ],
)
def test_what_a_bot_and_its_children_print_stays_off_standard_output(words):
    Path("noisy.py").write_text(f"{NOISY_BOT}import atexit; atexit.register(print, 'last noise')")
    done = shell(f"witchcore {words} noisy.py:bot")
    assert (done.returncode, bool(done.stdout), "noise" in done.stdout) == (0, True, False)
    assert set(done.stderr.splitlines()) == {"noise", "more noise", "last noise"}


def test_names_reach_the_terminal_as_text_and_a_shell_reads_them_back(run):
    name = "a\x1b[2J'\\\né\x9b"
    Path(f"{name}.py").write_text("def bot(view): return view.legal_actions()[0]")
    out = run("play schoko_hexe --save", f"{name}.json", "--bots", f"{name}.py:bot").out
    assert out.replace("\n", "").isprintable()
    command = out.splitlines()[-1].removeprefix("Saved. To go on: ")
    words = subprocess.check_output(["bash", "-c", f"printf '%s\\0' {command}"]).decode().split("\0")
    assert words[2:-1] == ["--resume", f"{name}.json", "--bots", f"{name}.py:bot"]
    for words in (f"{SIMULATE} --bots", "tournament schoko_hexe --games 2 random", "replay", "cards"):
        _, out, err = run(words, f"{name}.py:bot")
        assert (out + err).replace("\n", "").isprintable()


def test_closed_streams_give_no_traceback_and_spoil_no_file():
    Path("noisy.py").write_text(NOISY_BOT)
    done = shell(f"witchcore {SIMULATE} --bots noisy.py:bot --records a.jsonl >&- <&-")
    assert (done.returncode, set(done.stderr.splitlines())) == (0, {"more noise"})
    assert len(list(wc.read_records("a.jsonl"))) == 3
    assert shell("witchcore --help >&-").stderr == ""
    assert shell("witchcore simulate schoko_hexe --records - | head -c 1").stderr.count("witchcore:") == 0


@pytest.mark.parametrize(("text", "number"), [("1.5e6", 1_500_000), ("2.50E+1", 25), ("1e+06", 10**6)])
def test_a_number_may_have_a_point_and_an_exponent(text, number):
    assert whole_number(text) == number


@pytest.mark.parametrize("text", ["1.5", "1.000", "1.25e1", "1e-3", "1.5e999"])
def test_a_fraction_is_no_whole_number(text):
    with pytest.raises(argparse.ArgumentTypeError):
        whole_number(text)


@pytest.fixture
def _hangs_up():
    """Under nohup, children would inherit an ignored SIGHUP."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)


@pytest.mark.usefixtures("_hangs_up")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_draft(terminal, number):
    session = terminal("simulate schoko_hexe --games 2e6 --records a.jsonl")
    while not any(path.stat().st_size for path in Path().iterdir()):
        assert session.process.poll() is None
        time.sleep(0.01)
    session.process.send_signal(number)
    assert "Traceback" not in session.read()
    assert (session.process.wait(), contents()) == (128 + number, {})


@pytest.mark.usefixtures("_hangs_up")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_saves_the_game(terminal, number):
    session = terminal("play witchs_brew")
    session.read(until="seat 0> ")
    session.type("druid")
    session.read(until="seat 0> ")
    if number == signal.SIGHUP:
        session.hang_up()
    session.process.send_signal(number)
    session.process.wait()
    (save,) = Path().glob("witchcore-*.json")
    assert next(wc.read_records(save)).steps[-1] == "pick druid"


# Python heeds a signal as a built-in function returns. This tries each such moment after the input's end.
LATE_SIGNAL = """
import io, itertools, os, signal, sys, tempfile
from witchcore.cli import main

class Closing(io.StringIO):
    def readline(self):
        if not (line := super().readline()):
            sys.setprofile(count_down)
        return line

def count_down(frame, event, _):
    if event == "c_return" and (frame.f_code.co_name == "_say_how_to_go_on" or next(returns) == moment):
        sys.setprofile(None)
        signal.raise_signal(signal.SIGTERM)

for moment in itertools.count():
    returns, sys.stdin, tempfile.tempdir = itertools.count(), Closing("druid\\n"), None
    os.environ["TMPDIR"] = os.path.abspath(str(moment))
    os.mkdir(str(moment))
    signal.alarm(60)
    assert main(["play", "witchs_brew", "--bots", "random", "--seed", "1"]) == 128 + signal.SIGTERM
    if next(returns) <= moment:
        break
"""


def test_a_signal_at_any_moment_of_saving_leaves_one_whole_save():
    subprocess.run([sys.executable, "-c", LATE_SIGNAL], stdout=subprocess.DEVNULL, check=True)
    folders = list(Path().iterdir())
    assert len(folders) > 20
    for folder in folders:
        (save,) = folder.iterdir()
        assert next(wc.read_records(save)).steps[-1] == "pick druid"
