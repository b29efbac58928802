"""Programs written against a release must keep working: a line of `surface.txt` may only be extended."""

from pathlib import Path

import witchcore as wc
from compatibility import surface


def test_names_signatures_ids_layouts_and_seeded_games_are_as_pinned():
    assert surface.lines() == surface.PINNED.read_text().splitlines()


def test_the_extension_uses_the_stable_abi_of_python_3_11():
    assert ".abi3." in Path(wc._core.__file__).name
