"""The `[deck]` table, for the games whose cards are counts of ingredients and of other kinds."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from witchcore.core.specs.shapes import Number, Table

# The core counts a deck in one byte.
MAX_CARDS = 255


def deck(ingredients: Iterable[str], others: Iterable[str]) -> Table:
    """Give the shape of a deck with at least one of each ingredient, and any number of the others."""
    return Table(
        dict.fromkeys(ingredients, Number(1, MAX_CARDS)) | dict.fromkeys(others, Number(0, MAX_CARDS)),
        help=f"How many cards of each kind: 1 or more of every ingredient, and up to {MAX_CARDS} in all.",
    )


def deck_faults(cards: Mapping[str, Any], options: Mapping[str, Any]) -> Iterator[str]:
    """Find a deck that is too large."""
    if (size := sum(cards["deck"].values())) > MAX_CARDS:
        yield f"deck: must have at most {MAX_CARDS} cards, not {size}"
