"""The four games in plain Python: the readable statement of the rules, and a check on the core.

A reference game has the core's ids and names, so one history plays on both. It calls nothing in the
extension and draws from Python's `random`, so one seed gives different games on the two.
"""

from witchcore import catalog
from witchcore._kit.reference import CHANCE, TERMINAL, Game, Playouts, State
from witchcore._kit.specs import Cards, resolve

# Version 0.1 had these here.
from witchcore.reference.base import Position as Position
from witchcore.reference.brew_and_fool import BrewAndFool as BrewAndFool
from witchcore.reference.schoko_hexe import SchokoHexe as SchokoHexe
from witchcore.reference.tricks_and_wits import TricksAndWits as TricksAndWits
from witchcore.reference.witchs_brew import WitchsBrew as WitchsBrew

__all__ = ["CHANCE", "TERMINAL", "Game", "Playouts", "State", "load"]

# Pickles name a class by its module, so they get this public one.
Game.__module__ = Playouts.__module__ = State.__module__ = __name__


def load(name: str, /, *, cards: Cards | None = None, **options: object) -> Game:
    """Return the reference version of a game. The arguments are those of `witchcore.load`."""
    parts = catalog.find(name)
    setup = resolve(parts.spec, cards, options)
    return Game(setup.name, parts.reference, setup.options, setup.cards)
