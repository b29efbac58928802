"""Each bot's file has its own neighbours, and a path may hold any sign."""

import sys
from pathlib import Path

import pytest

import witchcore as wc

MOVE = "def bot(view):\n    {}\n    return view.legal_actions()[{}]\n"
BATCHED = """
import witchcore as wc

@wc.bots.Batched
def bot(observations, masks):
    import tuning
    return [mask.nonzero()[0][tuning.PICK] for mask in masks]
"""
COMPILED = """
import numba, tuning, witchcore as wc

@wc.bots.Compiled
def bot(observation, mask, rng):
    return mask.nonzero()[0][tuning.pick()]
"""
STORED = """
from __future__ import annotations
import dataclasses, pickle, typing

@dataclasses.dataclass
class bot:
    name: typing.ClassVar[str] = __spec__.name

    def __call__(self, view):
        # As a training script has saved it: a tuning.Settings.
        settings = pickle.loads(b"ctuning\\nSettings\\n)R.")
        return view.legal_actions()[pickle.loads(pickle.dumps((self, settings)))[1].pick]
"""
FORMS = {
    "at the top": "import tuning\n" + MOVE.format("pass", "tuning.PICK"),
    "late": MOVE.format("from tuning import PICK", "PICK"),
    "computed": MOVE.format("import importlib", "importlib.import_module('tun' + 'ing').PICK"),
    "package": MOVE.format("import kit.inner", "kit.inner.PICK"),
    "plain folder": MOVE.format("from lib import numbers", "numbers.PICK"),
    "own path": "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/lib')\n"
    + MOVE.format("import limits", "limits.PICK"),
    "named as a library": MOVE.format("import colorsys", "colorsys.PICK"),
    "pickle and dataclass": STORED,
    "batched": BATCHED,
    "compiled": COMPILED,
}


def write(folder, source, pick):
    tuning = f"PICK = {pick}\nclass Settings:\n    pick = PICK\n"
    if source is COMPILED:
        tuning += "import numba\n@numba.njit\ndef pick():\n    return PICK\n"
    files = dict.fromkeys(["tuning", "colorsys", "kit/values", "lib/numbers", "lib/limits"], tuning)
    for name, text in (
        files | {"bot": source, "kit/__init__": "", "kit/inner": "from .values import *"}
    ).items():
        (path := Path(folder, f"{name}.py")).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def picker(pick):
    return lambda view: view.legal_actions()[pick]


@pytest.mark.parametrize("source", FORMS.values(), ids=FORMS)
def test_two_versions_of_a_bot_have_their_own_modules(run, source):
    write("old", source, 0)
    write("new", source, -1)
    path = list(sys.path)
    printed = run(
        "simulate brew_and_fool --games 20 --seed 1 --json --bots old/bot.py:bot new/bot.py:bot random random"
    ).json
    expected = wc.simulate(
        wc.BrewAndFool(), 20, bots=[picker(0), picker(-1), "random", "random"], seed=1
    ).to_dict()
    assert printed.items() >= (expected | {"bots": printed["bots"]}).items()
    assert sys.path == path
    assert not {"tuning", "kit", "bot"} & sys.modules.keys()


def test_two_files_in_one_folder_do_not_share_a_module_either(run):
    Path("tuning.py").write_text("")
    for name, pick in (("a", 0), ("b", -1)):
        Path(f"{name}.py").write_text(
            f"import tuning\ntuning.PICK = {pick}\n" + MOVE.format("", "tuning.PICK")
        )
    words = "tournament brew_and_fool a.py:bot b.py:bot --games 10 --seed 1 --threads 1 --json"
    assert run(words).json == run(f"{words} --isolate --timeout 30").json


@pytest.mark.parametrize("bot", ["Mcts(5)", "Expert(3, network=wc.bots.Network())"])
def test_isolation_leaves_the_games_of_a_built_in_bot_alone(run, bot):
    Path("named.py").write_text(f"import witchcore as wc\nbot = wc.bots.{bot}")
    words = "tournament schoko_hexe named.py:bot random --games 6 --seed 1 --json --records"
    assert run(f"{words} here.jsonl").json == run(f"{words} apart.jsonl --isolate --timeout 30").json
    assert Path("here.jsonl").read_text() == Path("apart.jsonl").read_text()


def test_an_isolated_built_in_bot_that_cannot_play_has_faults_like_any_other(run):
    Path("named.py").write_text("import witchcore as wc\nbot = wc.bots.Perfect()")
    words = (
        "tournament brew_and_fool named.py:bot random --games 2 --seed 1 --json --isolate --on-error random"
    )
    assert run(words).json["faults"]["named.py:bot"] > 0


@pytest.mark.parametrize("folder", ["lr=0.1", "12:30", "lr=0.1,wd=0", "network:a", "mcts:1"])
def test_a_path_may_hold_any_sign(run, folder):
    Path(folder).mkdir()
    wc.bots.Network().save(f"{folder}/n.safetensors", wc.SchokoHexe())
    Path(folder, "bot.PY").write_text(MOVE.format("", 0))
    bots = [f"network:{folder}/n.safetensors", f"{folder}/bot.PY:bot"]
    printed = run("tournament schoko_hexe --games 6 --json", *bots, f"mine={bots[0]}", f"b={bots[1]}").json
    assert set(printed["entrants"]) == {*bots, "mine", "b"}
    assert run("simulate schoko_hexe --games 2 --json --bots", ",".join(bots)).json["bots"] == bots


def test_a_missing_network_is_reported_under_its_whole_path(run):
    assert "lr=0.1/n.safetensors" in run("tournament schoko_hexe random network:lr=0.1/n.safetensors").refusal
