"""Where pickles of version 0.1 look for the table of Witch's Brew."""

from witchcore._games.witchs_brew.table import Cauldron, Shelf, WitchsBrewTable

__all__ = ["Cauldron", "Shelf", "WitchsBrewTable"]
