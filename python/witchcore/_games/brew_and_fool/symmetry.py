"""The symmetry of Brew & Fool."""

from collections.abc import Sequence
from typing import Any

from witchcore.core.game import Game
from witchcore.rules.symmetry import Symmetry, Words, any_order, objects


def symmetry(game: Game[Any]) -> Symmetry:
    """The eight ingredients are alike."""
    kinds = objects(game.actions, "deposit")
    axes: dict[str, Sequence[Words]] = {name: [(), kinds] for name in ("cauldrons", "known", "played")}
    axes |= {name: [kinds] for name in ("discards", "deck_at_most")}
    return Symmetry((128, 96), any_order(kinds), axes, [(kinds, (12, 7))])
