"""The symmetry of Witch's Brew."""

from collections.abc import Sequence
from typing import Any

from witchcore.core.game import Game
from witchcore.rules.symmetry import Symmetry, Words, objects, rotating


def symmetry(game: Game[Any]) -> Symmetry:
    """Turning the three colors turns their roles, spells and stacks with them."""
    colors, metals = ["red", "white", "green"], ["copper", "iron", "silver"]
    roles, spells = objects(game.actions, "pick"), objects(game.outcomes, "spell")
    turn_of_colors = rotating(
        ["white", "red", "green"],
        ["snake_hunter", "wolf_keeper", "herb_collector"],
        ["serpens", "lupus", "herba"],
        metals,
        ["wizard", "witch", "druid"],
        ["magus", "strix", "sanatio"],
    )
    axes: dict[str, Sequence[Words]] = {"goods": [(), colors], "cauldrons": [metals, ["left", *colors]]}
    axes |= {name: [roles] for name in ("hand", "barred", "role")}
    axes |= {name: [(), roles] for name in ("played", "passed")}
    axes |= {name: [spells] for name in ("spell", "spells_seen")}
    return Symmetry((192, 128), [turn_of_colors], axes, [(colors, (48, 30))])
