"""What lies on the table in each game, as frozen values. `docs/games/` explains every field."""

from witchcore.tables.base import Table
from witchcore.tables.brew_and_fool import BrewAndFoolTable
from witchcore.tables.schoko_hexe import Offer, SchokoHexeTable
from witchcore.tables.tricks_and_wits import Card, Claim, TricksAndWitsTable
from witchcore.tables.witchs_brew import Cauldron, Shelf, WitchsBrewTable

__all__ = [
    "BrewAndFoolTable",
    "Card",
    "Cauldron",
    "Claim",
    "Offer",
    "SchokoHexeTable",
    "Shelf",
    "Table",
    "TricksAndWitsTable",
    "WitchsBrewTable",
]
