"""What the command shows of the bots' thinking, and the bots that it seats."""

import json
import re
import sys
from pathlib import Path

import witchcore as wc


def test_a_hint_has_figures(run):
    out = run("play witchs_brew --seed 1 --hints mcts:200", typed="hint\n").out
    best, first_row = re.search(r"Hint: (.*)\nmove +weight +value\n(.*)", out).groups()
    assert re.fullmatch(rf"{re.escape(best)} +\d+\.\d% +[+-]\d\.\d{{3}}", first_row)


def test_play_seats_the_network_where_one_is_shipped(run):
    assert "network bot" in run("play brew_and_fool").out
    assert "heuristic bot" in run("play brew_and_fool --hand 4").out


def test_a_replay_gives_a_verdict_on_each_choice(run):
    wc.write_records("game.json", [wc.play(wc.WitchsBrew(), "random", seed=1).record()])
    out = run("replay game.json --steps 6 --analyze mcts:50").out
    assert len(re.findall(r"seat 0  pick \w+\n +.*weight \d+\.\d%.*value [+-]\d", out)) == 5
    assert "; the best is pick" in out
    assert out == run("replay game.json --steps 6 --analyze mcts:50").out
    assert "cannot analyze" in run("replay game.json --analyze heuristic").refusal
    assert "only two-player" in run("replay game.json --analyze perfect").refusal


def test_a_seats_replay_analyzes_no_other_hand(run):
    wc.write_records("game.json", [wc.play(wc.WitchsBrew(), "random", seed=1).record()])
    steps = run("replay game.json --steps 21 --seat 2 --analyze network --json").json["steps"]
    assert [step["seat"] for step in steps if step["analysis"]] == [2] * 5
    assert len(steps[11]["analysis"]["moves"]) == 12


def test_a_replay_page_holds_the_analyses(run):
    wc.write_records("game.json", [wc.play(wc.SchokoHexe(), "random", seed=1).record()])
    assert run("replay game.json --html game.html --analyze network").status == 0
    assert Path("game.html").read_text("utf-8") == next(wc.read_records("game.json")).to_html(bot="network")


def test_a_network_file_is_a_bot_and_stays_in_a_save(run):
    wc.bots.Network().save("My.safetensors", wc.SchokoHexe())
    assert run("play schoko_hexe --bots network:My.safetensors --save game.json").status == 0
    assert json.loads(Path("game.json").read_text())["resume"]["seats"][1] == "network:My.safetensors"
    assert "network:My.safetensors bot" in run("play --resume game.json").out
    assert "witchcore train witchs_brew" in run("simulate witchs_brew --bots network:My.safetensors").refusal


def test_a_users_module_may_be_called_network(run):
    Path("network.py").write_text("def first(view):\n    return view.legal_actions()[0]\n")
    assert run("simulate schoko_hexe --games 2 --bots network:first").status == 0


def test_training_without_the_extra_says_how_to_install_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    # Another test may have trained in this process.
    monkeypatch.delitem(sys.modules, "witchcore.training.ppo", raising=False)
    monkeypatch.delattr("witchcore.training.ppo", raising=False)
    assert 'pip install ".[train]"' in run("train schoko_hexe --out my.safetensors").refusal
    assert not Path("my.safetensors").exists()
