"""The four games in plain Python: the readable statement of the rules, and a check on the core.

A reference game has the core's ids and names, so one history plays on both. It calls nothing in the
extension and draws from Python's `random`, so one seed gives different games on the two.
"""

from witchcore.reference.base import CHANCE, TERMINAL, Game, Playouts, Position, State
from witchcore.reference.brew_and_fool import BrewAndFool
from witchcore.reference.schoko_hexe import SchokoHexe
from witchcore.reference.tricks_and_wits import TricksAndWits
from witchcore.reference.witchs_brew import WitchsBrew
from witchcore.specs import Cards, resolve

__all__ = ["CHANCE", "TERMINAL", "Game", "Playouts", "State", "load"]

_RULES: dict[str, type[Position]] = {
    "schoko_hexe": SchokoHexe,
    "witchs_brew": WitchsBrew,
    "tricks_and_wits": TricksAndWits,
    "brew_and_fool": BrewAndFool,
}


def load(name: str, /, *, cards: Cards | None = None, **options: object) -> Game:
    """Return the reference version of a game. The arguments are those of `witchcore.load`."""
    setup = resolve(name, cards=cards, **options)
    return Game(setup.name, _RULES[setup.name], setup.options, setup.cards)
