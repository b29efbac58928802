"""Where pickles of version 0.1 look for the table of Brew & Fool."""

from witchcore._games.brew_and_fool.table import BrewAndFoolTable

__all__ = ["BrewAndFoolTable"]
