"""What each game accepts, by the game's name: its options and cards, checked and completed."""

from collections.abc import Mapping
from types import MappingProxyType

from witchcore._games import catalog
from witchcore.core import specs
from witchcore.core.specs import Cards, Choice, Flag, Integer, Needs, Option, Setup, Spec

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

#: Every game by its name, in the order in which they are listed to users.
SPECS: Mapping[str, Spec] = MappingProxyType({name: catalog.find(name)._spec for name in catalog.games()})


def find(name: str) -> Spec:
    """Give the game of that name or title, whatever its case, spaces and punctuation."""
    return catalog.find(name)._spec


def resolve(name: str, /, cards: Cards | None = None, **options: object) -> Setup:
    """Check a game's options and cards, and fill in all that they leave out."""
    return specs.resolve(find(name), cards, options)


def to_toml(setup: Setup) -> str:
    """Give a commented card file that reads back to the cards of `setup`."""
    return specs.to_toml(SPECS[setup.name], setup)
