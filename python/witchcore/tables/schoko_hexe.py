"""Where pickles of version 0.1 look for the table of Schoko-Hexe."""

from witchcore._games.schoko_hexe.table import Offer, SchokoHexeTable

__all__ = ["Offer", "SchokoHexeTable"]
