"""`tournament GAME FOLDER`, on a folder as a class hands it in, and `replay --player`."""

import csv
import sys
from pathlib import Path

import pytest

import witchcore as wc
from witchcore.bots import networks
from witchcore.bots.programs import pool

STOPS = "def play(view):\n    return 'stop' if sum(view.table.held.values()) >= LIMIT else 'draw'\n"
ENTRIES = {
    "README.md": "Hand in your bots here.",
    "__MACOSX/._Zoë Ng.py": "\0\5",
    "Zoë Ng.py": "print('hello')\nLIMIT = 2\n" + STOPS,
    "ben/ben/mine.py": "from tuning import LIMIT\n" + STOPS,
    "ben/ben/tuning.py": "LIMIT = int(open('data/limit.txt').read())",
    "ben/ben/data/limit.txt": "3",
    "raises.py": "def play(view):\n    return 1 / 0",
    "typo.py": "def play(view)",
    "wide.py": STOPS.encode("utf-16"),
    "late.zip": b"PK\x03\x04",
}


def hand_in(entries):
    for name, text in entries.items():
        path = Path("class", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        path.chmod(0o755)


def test_a_class_is_graded_and_published(run):
    hand_in(ENTRIES)
    outputs = "--records games.jsonl --html page.html --csv grades.csv"
    found = run(f"tournament schoko_hexe class --games 60 --seed 1 --timeout 30 --json {outputs}").json
    assert set(found["entrants"]) == {"Zoë Ng", "ben", "raises"}
    assert found["deals"] == found["games"]
    assert found["faults"] == {"Zoë Ng": 0, "ben": 0, "raises": found["entrants"]["raises"]["games"]}
    assert found["rank"]["raises"] == [3, 3]
    causes = {"typo": "SyntaxError", "wide": "saved as UTF-16", "late": "unpack it first"}
    assert set(found["not_started"]) == set(causes)
    page = Path("page.html").read_text()
    assert all(cause in found["not_started"][name] and cause in page for name, cause in causes.items())
    rows = list(csv.DictReader(Path("grades.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == [*found["entrants"], *found["not_started"]]
    assert all(0 < float(row["seconds"]) < 1 for row in rows[:2])

    records = list(wc.read_records("games.jsonl"))
    lost = [number for number, record in enumerate(records) if record.outcome("Zoë Ng") == "lost"]
    # The accent is typed apart from its letter.
    loss = run("replay games.jsonl --lost --game 1 --json --player", "Zoe\u0308 Ng").json
    assert (loss["found"], loss["players"]) == (lost, list(records[lost[1]].players))
    assert [step["text"] for step in loss["steps"]] == list(records[lost[1]].steps)
    shown = run("replay games.jsonl --player raises --lost").out
    assert ": raises\n" in shown
    assert shown.endswith(" forfeited.\n")
    assert "did you mean 'ben'" in run("replay games.jsonl --player benn").refusal
    assert "counts them from 0 to" in run("replay games.jsonl --player ben --game 999").refusal
    assert "needs --player" in run("replay games.jsonl --lost").refusal


def test_an_entry_that_always_hangs_is_last_and_is_not_waited_for(run, monkeypatch):
    monkeypatch.setattr(pool, "FIRST_ANSWER_SECONDS", 0.3)
    monkeypatch.setattr("witchcore.arena.admission._TRIAL_GAMES", 2)
    hand_in({"hangs.py": "def play(view):\n    open('asked', 'a').write('.')\n    while True: pass"})
    found = run("tournament schoko_hexe class random --timeout 0.2 --json").json
    assert (found["games"], found["rank"]["hangs"]) == (1000, [2, 2])
    assert "within the timeout of 0.2 s" in found["first_faults"]["hangs"]
    assert len(Path("class/asked").read_text()) <= 2


def test_programs_and_built_in_bots_can_be_handed_in(run):
    answers = "for line in open(0):\n    if '\"move\"' in line: print(open('move').read(), flush=True)"
    hand_in(
        {
            "cy/run": f"#!{sys.executable}\n{answers}",
            "cy/move": "draw",
            "dies": "#!/bin/sh\necho 'no compiler' >&2",
            "exits.py": "import os\nos._exit(3)",
            "other.safetensors": (
                Path(networks.__file__).parent / "brew_and_fool-4.safetensors"
            ).read_bytes(),
            "search.py": "import witchcore as wc\nmine = wc.bots.Mcts(5)",
        }
    )
    result = run("tournament schoko_hexe class --games 4 --seed 1 --timeout 30")
    assert "4 games on 4 deals" in result.out
    assert "dies could not start" in result.out
    assert "other could not start" in result.out
    assert "exited with status 3, as it was loaded" in " ".join(result.out.split())
    assert "no compiler" in result.out
    assert "fault" not in result.out


@pytest.mark.parametrize(
    ("entries", "words", "message"),
    [
        ({"README": ""}, "class", "holds no entry"),
        ({"a.pdf": "", "b.zip": ""}, "class", "too few entrants can start. a: class/a.pdf is no Python file"),
        ({"a.py": ""}, "class random --html class/b/c.html", "there is no folder"),
        ({"a.py": STOPS}, "class random --csv class/a.py", "not a sheet of standings"),
        ({}, "clas/ random", "clas: No such file"),
    ],
)
def test_bad_input(run, entries, words, message):
    hand_in(entries)
    assert message in run(f"tournament schoko_hexe {words}").refusal


def test_an_older_record_has_no_players(run):
    wc.write_records("old.jsonl", [wc.play(wc.SchokoHexe(), "random").record()])
    assert "no names of players" in run("replay old.jsonl --player ada").refusal
