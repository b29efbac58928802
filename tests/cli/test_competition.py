"""`tournament` with bots that are not trusted: `exec:`, `--isolate` and `--on-error`."""

import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import witchcore as wc
from support.programs import Scripts
from witchcore.bots.programs import pool

STUDENTS = """\
import os, random, sys

print(os.getpid(), file=open("pids", "a"), flush=True)

def first(view):
    print("thinking", sys.stdin.read())
    return view.legal_actions()[0]

class Moody:
    def reset(self, seed):
        self.rng = random.Random(seed)

    def __call__(self, view):
        return self.rng.choice([view.sample(1).legal_names()[0], *view.legal_names()])

def raises(view):
    return 1 / 0

def loops(view):
    open("looping", "w").close()
    while True:
        pass

def prints(view):
    while True:
        print("spam" * 100)

def exits(view):
    os._exit(1)
"""


@pytest.fixture
def scripts(_empty_folder, tmp_path):
    Path("students.py").write_text(STUDENTS)
    return Scripts(tmp_path)


def test_eight_entrants_of_which_four_misbehave(run, scripts, monkeypatch):
    monkeypatch.setattr(pool, "FIRST_ANSWER_SECONDS", 0)
    # With so few cards, a game is a move or two.
    ingredients = dict.fromkeys(["cocoa", "sugar", "milk", "vanilla", "raisins", "hazelnuts"], 1)
    Path("deck.toml").write_text("\n".join(["[deck]", "witch = 1", *(f"{kind} = 1" for kind in ingredients)]))
    bad = ["raises", "loops", "prints", "exits"]
    bots = [f"{name}=students.py:{name}" for name in ["first", "Moody", *bad]]
    program = f"program=exec:{shlex.join(scripts.command('answer()'))}"
    flags = "--cards deck.toml --isolate --on-error random --timeout 3 --games 8 --seed 1 --json"
    result = run(f"tournament schoko_hexe {flags} heuristic {' '.join(bots)}", program)
    assert len(result.json["entrants"]) == 8
    assert {name for name, count in result.json["faults"].items() if count} == set(bad)
    assert (
        "ZeroDivisionError: division by zero (students.py, line 17)" in result.json["first_faults"]["raises"]
    )
    assert "thinking" in result.err
    assert not scripts.survivors()


def test_an_isolated_bot_plays_the_same_games_and_its_code_never_runs_here(run, scripts):
    Path("random.py").write_text("raise SystemExit('the wrong module')")
    words = "tournament brew_and_fool students.py:Moody random --games 4 --seed 1 --threads 1 --json"
    isolated = run(f"{words} --isolate --timeout 30").json
    assert not scripts.survivors()
    assert run(words).json == isolated


def test_a_file_that_cannot_be_loaded_is_a_fault_when_isolated(run):
    Path("typo.py").write_text("def bot(view)\n")
    words = "tournament schoko_hexe typo.py:bot random --games 2 --seed 1 --isolate"
    assert "typo.py:bot cannot be loaded: SyntaxError" in run(words).refusal
    assert "faults. The first: the bot typo.py:bot cannot be loaded" in run(f"{words} --on-error random").out


@pytest.mark.parametrize("flags", ["", "--isolate --timeout 1000"])
def test_ctrl_c_names_the_bot_that_was_thinking(scripts, flags):
    words = f"-m witchcore tournament schoko_hexe random stuck=students.py:loops {flags}"
    with subprocess.Popen([sys.executable, *words.split()], stderr=subprocess.PIPE, text=True) as command:
        while not Path("looping").exists():
            time.sleep(0.02)
        command.send_signal(signal.SIGINT)
        said = command.communicate()[1]
    assert (command.returncode, said.count("\n")) == (130, 1)
    assert "'stuck' was thinking" in said
    assert not scripts.survivors()


def test_a_command_keeps_its_commas_and_equals_signs_in_every_command(run, scripts):
    bot = f"exec:{shlex.join([*scripts.command('answer()'), 'a=1,2', 'b c.py'])}"
    assert (
        run("simulate schoko_hexe --games 2 --timeout 30 --json --bots", f"random,{bot}").json["bots"][1]
        == bot
    )
    assert bot in run("tournament schoko_hexe --games 2 --timeout 30 --json random", bot).json["entrants"]
    before = len(scripts.messages())
    assert run("play schoko_hexe --seed 1 --timeout 30 --bots", bot, typed="1\n" * 99).status == 0
    assert [scripts.messages()[place]["type"] for place in (before, -1)] == ["start", "end"]
    assert not scripts.survivors()


def test_the_flags_reach_the_tournament(run):
    how = {"games": 1000, "seed": 1, "until": "decided", "duplicate": False}
    standings = wc.tournament(wc.SchokoHexe(), {name: name for name in ("heuristic", "random")}, **how)
    flags = "--seed 1 --until decided --no-duplicate --records games.jsonl --json"
    assert run(f"tournament schoko_hexe heuristic random {flags}").json.items() >= standings.to_dict().items()
    assert len(list(wc.read_records("games.jsonl"))) == standings.games


def test_a_batched_bot_from_a_file_gets_whole_batches(run):
    Path("bulk.py").write_text(
        "import witchcore as wc\n"
        "bot = wc.bots.Batched(lambda _, masks: (print(len(masks)), masks.argmax(axis=1))[1])"
    )
    result = run("tournament schoko_hexe bulk.py:bot random --games 200 --seed 1 --json")
    assert max(map(int, result.err.split())) > 50


@pytest.mark.parametrize("words", ["tournament schoko_hexe random", "simulate schoko_hexe --bots random"])
def test_a_timeout_limits_a_python_bot_without_isolate(run, scripts, monkeypatch, words):
    monkeypatch.setattr(pool, "FIRST_ANSWER_SECONDS", 0)
    assert "within the timeout of 0.2 s" in run(f"{words} students.py:loops --games 2 --timeout 0.2").refusal


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["exec:"], "needs a command"),
        (["exec:'open"], "no closing quotation"),
        (["exec:no-such-program"], "no program 'no-such-program'"),
        (["exec:students.py"], "name its interpreter"),
        (["random", "--timeout", "nan"], "seconds above 0"),
        (["students.py:first", "--records", "students.py"], "not a file of records"),
    ],
)
def test_bad_input(run, scripts, arguments, message):
    assert message in run("tournament schoko_hexe random", *arguments).refusal
