"""The symmetry of Schoko-Hexe."""

from typing import Any

from witchcore.core.game import Game
from witchcore.rules.symmetry import Symmetry, any_order


def symmetry(game: Game[Any]) -> Symmetry:
    """The ingredients are alike, since an observation says how many of each are left."""
    kinds = ["cocoa", "sugar", "milk", "vanilla", "raisins", "hazelnuts"]
    axes = {name: [kinds] for name in ("deck", "held", "offer_give", "offer_get")} | {"safe": [(), kinds]}
    return Symmetry((96, 64), any_order(kinds), axes, [(kinds, (14, 6))])
