"""Where version 0.1 kept what all tables share."""

from witchcore._kit.table import Counts, Table

__all__ = ["Counts", "Table"]
