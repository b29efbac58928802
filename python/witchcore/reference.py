"""The games in plain Python: the readable statement of the rules, and a check on the core.

A reference game has the core's ids and names, so one history plays on both. It calls nothing in the
extension and draws from Python's `random`, so one seed gives different games on the two.
Each game is a `Rules` class, and a subclass of one is that game with house rules.
"""

from typing import Any

from witchcore._games import catalog
from witchcore._games.brew_and_fool.reference import BrewAndFool
from witchcore._games.schoko_hexe.reference import SchokoHexe
from witchcore._games.tricks_and_wits.reference import TricksAndWits
from witchcore._games.witchs_brew.reference import WitchsBrew
from witchcore.core.specs import Cards, resolve
from witchcore.rules.declaration import require_rules
from witchcore.rules.language import Rules
from witchcore.rules.reference import CHANCE, TERMINAL, Game, Playouts, State

__all__ = [
    "CHANCE",
    "TERMINAL",
    "BrewAndFool",
    "Game",
    "Playouts",
    "SchokoHexe",
    "State",
    "TricksAndWits",
    "WitchsBrew",
    "load",
]


def load(name: str | type[Rules], /, *, cards: Cards | None = None, **options: object) -> Game:
    """Return a game, or your own class, in plain Python. The arguments are those of `witchcore.load`."""
    kind: Any = catalog.find(name) if isinstance(name, str) else require_rules(name)
    setup = resolve(catalog.spec_of(kind), cards, options)
    rules = kind if issubclass(kind, Rules) else kind._parts().reference
    return Game(setup.name, rules, setup.options, setup.cards)
