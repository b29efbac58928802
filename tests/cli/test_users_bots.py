"""Bots named as `file.py:name` or `module:name`."""

import runpy
from pathlib import Path

import pytest

import witchcore as wc

SOURCE = """\
import random
import witchcore as wc

def first(view):
    return view.legal_names()[0]

def chatty(view):
    print("thinking")
    return view.legal_actions()[0]

def broken(view):
    return 1 / 0

class Moody:
    def reset(self, seed):
        self.rng = random.Random(seed)

    def __call__(self, view):
        return self.rng.choice(view.legal_actions())

moody = Moody()
search = wc.bots.Mcts(5)
silent = lambda view: None
cheat = lambda view: "card milk"
leaving = lambda view: exit(0)
number = 3
"""


@pytest.fixture(autouse=True)
def bots(_empty_folder):
    Path("my_bots.py").write_text(SOURCE)
    return runpy.run_path("my_bots.py")


@pytest.mark.parametrize(
    "name", ["my_bots.py:first", "my_bots:first", "my_bots.py:moody", "my_bots.py:Moody", "my_bots.py:search"]
)
def test_a_bot_plays_as_it_does_in_python(run, bots, name):
    report = wc.simulate(wc.load("schoko_hexe"), 40, bots=bots[name.split(":")[1].lower()], seed=1)
    printed = run(f"simulate schoko_hexe --games 40 --seed 1 --json --bots {name}").json
    assert printed.items() >= {**report.to_dict(), "bots": printed["bots"]}.items()


def test_a_bot_imports_what_lies_beside_it(run):
    Path("folder").mkdir()
    Path("folder/beside_the_bot.py").write_text(SOURCE)
    Path("folder/random.py").write_text("from beside_the_bot import moody")
    assert run("simulate schoko_hexe --games 3 --json --bots folder/random.py:moody").json["games"] == 3


def test_what_a_bot_prints_stays_out_of_the_json(run):
    result = run("simulate schoko_hexe --games 3 --json --bots my_bots.py:chatty")
    assert result.json["games"] == 3
    assert "thinking" in result.err


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("broken", "ZeroDivisionError: division by zero (my_bots.py, line 12)"),
        ("silent", "None"),
        ("cheat", "'card milk'"),
        ("leaving", "SystemExit"),
    ],
)
def test_a_failing_bot_is_named_with_its_seat_seed_and_game(run, name, cause):
    line = run(f"simulate schoko_hexe --seed 7 --bots random my_bots.py:{name}").refusal
    assert f"my_bots.py:{name}" in line
    assert cause in line
    assert "seat 1, with seed 7, in game 0" in line


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("my_bots.py", "several bots, first, chatty"),
        ("my_bots.py:frist", "did you mean 'first'"),
        ("my_bots.py:number", "must be a function"),
        ("none.py:first", "none.py: No such file"),
        ("no_such_module:first", "No module named 'no_such_module'"),
        ("typo.py:first", "SyntaxError"),
        ("random:5", "there is no bot"),
    ],
)
def test_a_bot_that_cannot_be_loaded(run, name, message):
    Path("typo.py").write_text("def first(view)\n")
    assert message in run(f"simulate schoko_hexe --bots {name}").refusal


def test_a_save_never_names_code(run):
    out = run("play schoko_hexe --save game.json --bots my_bots.py:first").out
    assert out.endswith("witchcore play --resume game.json --bots my_bots.py:first\n")
    assert "my_bots" not in Path("game.json").read_text()
    assert "name it again with --bots" in run("play --resume game.json").refusal
    assert run("play --resume game.json --bots my_bots.py:first").status == 0


def test_a_bot_that_fails_in_play_leaves_the_game_saved(run):
    result = run("play witchs_brew --seed 7 --save game.json --bots my_bots.py:broken", typed="1 2 3 4 5\n")
    assert "The bot in seat 1 failed" in result.refusal
    assert len(next(wc.read_records("game.json")).replay().table.hands[0]) == 5
