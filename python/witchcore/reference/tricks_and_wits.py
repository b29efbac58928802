"""Where pickles of version 0.1 look for the reference rules of Hocus Pocus: Tricks & Wits."""

from witchcore._games.tricks_and_wits.reference import TricksAndWits

__all__ = ["TricksAndWits"]
