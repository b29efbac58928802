"""Where pickles of version 0.1 look for the table of Hocus Pocus: Tricks & Wits."""

from witchcore._games.tricks_and_wits.table import Card, Claim, TricksAndWitsTable

__all__ = ["Card", "Claim", "TricksAndWitsTable"]
