"""The games in plain Python: the readable statement of the rules, and a check on the core.

A reference game has the core's ids and names, so one history plays on both. It calls nothing in the
extension and draws from Python's `random`, so one seed gives different games on the two.
"""

from witchcore._games import catalog
from witchcore.core.specs import Cards, resolve
from witchcore.rules.reference import CHANCE, TERMINAL, Game, Playouts, State

__all__ = ["CHANCE", "TERMINAL", "Game", "Playouts", "State", "load"]


def load(name: str, /, *, cards: Cards | None = None, **options: object) -> Game:
    """Return the reference version of a game. The arguments are those of `witchcore.load`."""
    kind = catalog.find(name)
    setup, rules = resolve(kind._spec, cards, options), kind._parts().reference
    assert rules is not None
    return Game(setup.name, rules, setup.options, setup.cards)
