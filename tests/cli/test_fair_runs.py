"""The commands repeat no deal for a user's bot, and name the bots that really played."""

from pathlib import Path

import pytest

import witchcore as wc
from witchcore import tools

BOTS = """
import witchcore as wc

built_in = wc.bots.Heuristic()

def first(view):
    return view.legal_actions()[0]
"""
CHANGED = "schoko_hexe --players 3 --games 2 --seed 1 --compare few.toml"


@pytest.fixture(autouse=True)
def _files(_empty_folder):
    Path("mine.py").write_text(BOTS)
    Path("few.toml").write_text("[deck]\nwitch = 5\n")


@pytest.mark.parametrize(
    ("words", "deals"),
    [
        ("a=heuristic", 4),
        ("heuristic --no-duplicate", 8),
        ("mine.py:first", 8),
        ("heuristic=mine.py:first --isolate", 8),
        ("mine.py:built_in", 4),
        ("mine.py:built_in --isolate", 4),
        ("mine.py:first --duplicate", 4),
    ],
)
def test_deals_repeat_only_among_built_in_bots_or_when_asked(run, words, deals):
    assert run(f"tournament schoko_hexe random {words} --games 8 --json").json["deals"] == deals


@pytest.mark.parametrize(("bot", "is_repeated"), [("heuristic", True), ("mine.py:first", False)])
def test_compare_gives_a_users_bot_new_deals(run, bot, is_repeated):
    printed = run(f"simulate {CHANGED} --bots {bot} --json").json
    assert (printed["seed"] == printed["compare"]["seed"]) == is_repeated


def test_compare_has_one_kind_of_bot_on_both_sides_and_names_it(run):
    expert, mcts = (run(f"simulate {CHANGED} --bots {bot} --json").json for bot in ("expert", "mcts"))
    assert expert["bots"] == expert["compare"]["bots"] == ["mcts"] * 3
    assert expert == mcts | {"games_per_second": expert["games_per_second"]}
    out = run(f"simulate {CHANGED} --bots expert --plot a.svg").out
    assert out.startswith("mcts plays for expert, with both sets of cards.")
    assert all("2 games by mcts bots" in text for text in (out, Path("a.svg").read_text()))


def test_a_bot_that_cannot_play_the_changed_cards_is_refused_before_any_game(run):
    assert "no network is shipped" in run(f"simulate {CHANGED} --bots network --records games.jsonl").refusal
    assert not Path("games.jsonl").exists()


def test_files_of_one_name_are_told_apart_in_sweeps_and_records(run):
    for folder in ("old", "new"):
        Path(folder).mkdir()
        Path(folder, "bot.py").write_text(BOTS)
    bots = "--bots old/bot.py:first new/bot.py:first --games 1"
    (row,) = run(f"sweep schoko_hexe --vary players=2 {bots} --json").json["rows"]
    assert row["bots"] == "old/bot.py:first, new/bot.py:first"
    run(f"simulate schoko_hexe {bots} --records games.jsonl")
    assert next(wc.read_records("games.jsonl")).players == ("old/bot.py:first", "new/bot.py:first")


def test_a_match_names_the_bot_that_plays_for_expert_and_a_table_does_not_offer_it(run):
    game = wc.WitchsBrew(players=3, max_sets=1, barred_roles=True, ravens_to_end=2)
    assert wc.Match(game, {"a": None, "b": "expert", "c": None}).players["b"] == "mcts"
    assert tools.opponents_for(game) == ["heuristic", "mcts", "random"]
    assert "expert" in tools.opponents_for(wc.WitchsBrew())
    out = run("play schoko_hexe --players 3 --cards few.toml --bots expert --seed 1 --save game.json").out
    assert "mcts bot" in out
    assert "expert" not in out
