"""Where pickles of version 0.1 look for the reference rules of Witch's Brew."""

from witchcore._games.witchs_brew.reference import WitchsBrew

__all__ = ["WitchsBrew"]
