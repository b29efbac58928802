"""Where pickles of version 0.1 look for the reference rules of Brew & Fool."""

from witchcore._games.brew_and_fool.reference import BrewAndFool

__all__ = ["BrewAndFool"]
