"""The symmetry of Tricks & Wits."""

import itertools
from collections.abc import Sequence
from typing import Any

from witchcore.core.game import Game
from witchcore.rules.symmetry import Symmetry, Words, any_order, objects, rotating


def symmetry(game: Game[Any]) -> Symmetry:
    """The rows are alike, as are the places in a row or stash, and the three kinds that pair up."""
    if game.options["talk"]:
        # A claim holds its slot as a number, which no reordering of the inputs can rename.
        return Symmetry((192, 128))
    slots, junk = objects(game.actions, "center", "stash"), ["broom", "mop", "vacuum"]
    places = {place: list(group) for place, group in itertools.groupby(slots, lambda slot: slot[:-1])}
    renamings = [renaming for words in (junk, *places.values()) for renaming in any_order(words)]
    for rows in ("ab", "abc"):
        renamings.append(rotating(rows, *zip(*(places[row] for row in rows), strict=True)))
    axes: dict[str, Sequence[Words]] = {"marked": [slots], "chosen": [slots]}
    axes |= {"removed": [junk], "leaving": [junk]}
    axes["cards"] = [slots, ["book", "special", "trick", *junk]]
    return Symmetry((192, 128), renamings, axes, [(slots, (5, 3)), (junk, (1, 0))])
