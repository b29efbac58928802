"""How a game declares its options and cards, and how they are checked before the core sees them.

This package is plain Python and never makes an engine, so the reference shares it.
"""

from witchcore.core.specs.card_writer import to_toml
from witchcore.core.specs.options import Choice, Flag, Integer, Needs, Option
from witchcore.core.specs.resolution import Cards, Setup, released_cards, resolve
from witchcore.core.specs.spec import Spec

__all__ = [
    "Cards",
    "Choice",
    "Flag",
    "Integer",
    "Needs",
    "Option",
    "Setup",
    "Spec",
    "released_cards",
    "resolve",
    "to_toml",
]
