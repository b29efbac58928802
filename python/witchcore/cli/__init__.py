"""The `witchcore` command."""

from witchcore.cli.entry import main

__all__ = ["main"]
