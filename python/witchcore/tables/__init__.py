"""What lies on the table in each game, as frozen values. `docs/games/` explains every field."""

from witchcore._games.brew_and_fool.table import BrewAndFoolTable
from witchcore._games.schoko_hexe.table import Offer, SchokoHexeTable
from witchcore._games.tricks_and_wits.table import Card, Claim, PairsLastTable, TricksAndWitsTable
from witchcore._games.witchs_brew.table import Cauldron, Shelf, WitchsBrewTable
from witchcore._kit.table import Table

# Version 0.1 had these modules as attributes.
from witchcore.tables import base, brew_and_fool, schoko_hexe, tricks_and_wits, witchs_brew  # noqa: F401

__all__ = [
    "BrewAndFoolTable",
    "Card",
    "Cauldron",
    "Claim",
    "Offer",
    "PairsLastTable",
    "SchokoHexeTable",
    "Shelf",
    "Table",
    "TricksAndWitsTable",
    "WitchsBrewTable",
]

# Pickles name a class by its module, so they get this public one, and the folders stay free to move.
for _name in __all__:
    globals()[_name].__module__ = __name__
