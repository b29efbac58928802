"""Where pickles of version 0.1 look for the reference rules of Schoko-Hexe."""

from witchcore._games.schoko_hexe.reference import SchokoHexe

__all__ = ["SchokoHexe"]
