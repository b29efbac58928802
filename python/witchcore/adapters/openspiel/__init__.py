"""The games as OpenSpiel games, with explicit chance and perfect-recall information states."""

import functools

from witchcore import games, load
from witchcore.tools import needs_extra

with needs_extra("openspiel", __name__):
    import pyspiel

    from witchcore.adapters.openspiel.game import SpielGame, game_type
    from witchcore.adapters.openspiel.state import SpielState

__all__ = ["SpielGame", "SpielState", "register"]

# Pickles then name this module, and the files behind it stay free to move.
SpielGame.__module__ = SpielState.__module__ = __name__


def register() -> None:
    """Let `pyspiel.load_game` find each game as `witchcore_` and its name. Importing this module calls it.

    A game's parameters are its options, and `cards`, the path of a card file.
    """
    for name in games():
        loader = functools.partial(SpielGame, name)
        # OpenSpiel lets go of its loaders after Python has shut down, and freeing one then would abort the
        # process. A loader that refers to itself is not freed by that.
        vars(loader)["itself"] = loader
        pyspiel.register_game(game_type(load(name)), loader)


# A pickled state imports this module and then loads its game by name, perhaps in a new process.
register()
