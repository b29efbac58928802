"""`witchcore sweep` and `witchcore study`."""

from pathlib import Path

import pytest

import witchcore as wc


@pytest.mark.parametrize(
    "vary",
    [
        "players=5,6 trading=no,yes cards.deck.witch=10..20:10",
        "players=5..6 --vary trading=false true --vary cards.deck.witch=10, 20",
    ],
)
def test_a_sweep_has_the_rows_of_the_library(run, vary):
    grid = {"players": [5, 6], "trading": [False, True], "cards.deck.witch": [10, 20]}
    found = wc.sweep(wc.SchokoHexe(), grid, bots="heuristic", games=20, seed=1)
    words = f"sweep schoko_hexe --vary {vary} --bots heuristic --games 20 --seed 1"
    assert run(f"{words} --json --csv rows.csv").json == found.to_dict()
    assert Path("rows.csv").read_text() == found.to_csv()
    assert "no winner" in run(words).out


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("2,3", "takes KEY=VALUES"),
        ("players=", "no values for players"),
        ("players=2-4", "a range is written as"),
        ("players=4..2", "must rise"),
        ("players=two", "with players='two'"),
        ("players=2 players=3", "twice"),
        ("cards.deck.witch=1.5", "with cards.deck.witch='1.5'"),
        ("seats=2", "no 'seats' to vary"),
    ],
)
def test_a_bad_grid_gets_one_line(run, vary, message):
    assert message in run(f"sweep schoko_hexe --vary {vary}").refusal


def test_a_stopped_sweep_shows_and_saves_its_rows(run):
    bot = (
        "def bot(view):\n    if view.game.players == 3:\n        raise KeyboardInterrupt\n    return 'stop'\n"
    )
    Path("bot.py").write_text(bot)
    result = run("sweep schoko_hexe --vary players=2,3 --bots bot.py:bot --games 3 --csv rows.csv")
    assert result.status == 130
    assert "1 of 2, are in rows.csv" in result.err
    assert "no winner" in result.out
    assert len(Path("rows.csv").read_text().splitlines()) == 2


def test_a_study_prints_its_findings_and_saves_its_page(run):
    found = wc.study(wc.SchokoHexe(), bots="heuristic", games=50, seed=1)
    words = "study schoko_hexe --bots heuristic --games 50 --seed 1 --html a.html"
    assert found.worth.finding in " ".join(run(words).out.split())
    assert run(f"{words} --json").json == found.to_dict()
    assert Path("a.html").read_text(encoding="utf-8") == found.to_html()
    Path("a.html").write_text("mine")
    assert "choose another name" in run(words).refusal


def test_simulate_shows_turns_and_moves(run):
    out = run("simulate witchs_brew --games 5 --moves").out
    assert "Sets in a game: mean" in out
    assert "claim" in out
