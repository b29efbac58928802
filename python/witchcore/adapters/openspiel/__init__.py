"""The games as OpenSpiel games, with explicit chance and perfect-recall information states."""

import contextlib

from witchcore import RulesError, games, load
from witchcore.tools import needs_extra

with needs_extra("openspiel", __name__):
    from witchcore.adapters.openspiel.game import SpielGame, register_game
    from witchcore.adapters.openspiel.state import SpielState

__all__ = ["SpielGame", "SpielState", "register"]

# Pickles then name this module, and the files behind it stay free to move.
SpielGame.__module__ = SpielState.__module__ = __name__


def register() -> None:
    """Let `pyspiel.load_game` find each game as `witchcore_` and its name. Importing this module calls it.

    A game's parameters are its options, and `cards`, the path of a card file.
    """
    for name in games():
        # An installed game that does not load must not keep the others from it.
        with contextlib.suppress(RulesError):
            register_game(load(name))


# A pickled state imports this module and then loads its game by name, perhaps in a new process.
register()
