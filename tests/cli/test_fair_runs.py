"""The commands repeat no deal for a user's bot."""

from pathlib import Path

import pytest

BOTS = """
import witchcore as wc

built_in = wc.bots.Heuristic()

def first(view):
    return view.legal_actions()[0]
"""


@pytest.fixture(autouse=True)
def _files(_empty_folder):
    Path("mine.py").write_text(BOTS)


@pytest.mark.parametrize(
    ("words", "deals"),
    [
        ("a=heuristic", 4),
        ("heuristic --no-duplicate", 8),
        ("mine.py:first", 8),
        ("heuristic=mine.py:first --isolate", 8),
        ("mine.py:built_in", 4),
        ("mine.py:first --duplicate", 4),
    ],
)
def test_deals_repeat_only_among_built_in_bots_or_when_asked(run, words, deals):
    assert run(f"tournament schoko_hexe random {words} --games 8 --json").json["deals"] == deals
