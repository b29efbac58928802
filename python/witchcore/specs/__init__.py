"""What each game accepts: its options and cards, checked and completed before the core sees them.

This package is plain Python and never calls the extension, so the reference and the command share it.
"""

from witchcore.specs.card_writer import to_toml
from witchcore.specs.games import SPECS
from witchcore.specs.options import Choice, Flag, Integer, Needs, Option
from witchcore.specs.resolution import Cards, Setup, find, resolve
from witchcore.specs.spec import Spec

__all__ = [
    "SPECS",
    "Cards",
    "Choice",
    "Flag",
    "Integer",
    "Needs",
    "Option",
    "Setup",
    "Spec",
    "find",
    "resolve",
    "to_toml",
]
