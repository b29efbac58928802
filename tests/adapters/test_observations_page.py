"""The page of observation layouts keeps up with the code."""

import runpy
from pathlib import Path

import witchcore as wc

GENERATOR = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "observations.py"))
PAGE = GENERATOR["PAGE"].read_text(encoding="utf-8")


def test_the_page_is_current():
    assert GENERATOR["page"]() == PAGE, "run: python docs/observations.py"


def test_every_field_has_a_meaning_on_the_page(game):
    section = PAGE.partition(f"## {game.title}\n")[2].partition("\n## ")[0]
    rows = [line.split("|") for line in section.splitlines() if line.startswith("| `")]
    explained = {name.strip(" `") for _, name, *_, meaning, _ in rows if meaning.strip()}
    assert set(game.observation_layout) <= {*explained, *GENERATOR["COMMON"]}


def test_no_meaning_outlives_its_field():
    for game in wc.games():
        meanings = GENERATOR["WORDS"][game]["meanings"]
        assert [name for name, meaning in meanings.items() if meaning not in PAGE] == []
