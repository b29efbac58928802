"""The options and cards of Witch's Brew."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from witchcore.core.specs.options import Flag, Integer, Needs
from witchcore.core.specs.shapes import Boolean, List, Number, Table
from witchcore.core.specs.spec import Spec

COLORS = ("red", "white", "green")
METALS = ("copper", "iron", "silver")
COLLECTORS = ("cutpurse", "begging_monk")
MAX_STACK = 16

_NUMBER = Number(0, 15)
_COST = Table(dict.fromkeys(COLORS, _NUMBER), defaults=dict.fromkeys(COLORS, 0), sparse=True)
_CAULDRON = Table({"cost": _COST, "points": _NUMBER, "raven": Boolean()}, defaults={"raven": False})
_SHELF = Table({"threshold": _NUMBER, "points": _NUMBER, "raven": Boolean()}, defaults={"raven": False})


def _too_few_ravens(cards: Mapping[str, Any], options: Mapping[str, Any]) -> Iterator[str]:
    stacks = [*cards["cauldrons"].values(), *cards["shelves"].values()]
    if (ravens := sum(card["raven"] for stack in stacks for card in stack)) < (
        needed := options["ravens_to_end"]
    ):
        yield f"cauldrons and shelves: must have at least {needed} ravens to end a game, not {ravens}"


SPEC = Spec(
    name="witchs_brew",
    title="Witch's Brew",
    summary="Choose roles in secret, then claim each one's full power or take its safe favor.",
    turn_name="set",
    rules_version=1,
    options=(
        Integer("players", "the number of seats", 3, 5, default=4),
        Flag("barred_roles", "bar roles at random in each set, one for each player short of five"),
        Integer("max_sets", "the set after which a game is truncated", 1, 1000, default=100),
        Integer("ravens_to_end", "the ravens won in all that make a set the last", 1, 80, default=4),
    ),
    later_options=("ravens_to_end",),
    needs=(Needs("barred_roles", True, players=(3, 4)),),
    cards={
        "cauldrons": Table(
            dict.fromkeys(METALS, List(_CAULDRON, 0, MAX_STACK)),
            help=f"Stacks of up to {MAX_STACK} cards, top first. A cost is in red, white and green. Numbers "
            f"go from 0 to {_NUMBER.high}. With the shelves, at least ravens_to_end cards need a raven.",
        ),
        "shelves": Table(
            dict.fromkeys(COLLECTORS, List(_SHELF, 0, MAX_STACK)),
            help=f"Stacks of up to {MAX_STACK} cards, top first. The cutpurse's thresholds are in gold and "
            f"the begging monk's in ingredients. Numbers go from 0 to {_NUMBER.high}.",
        ),
    },
    card_file=Path(__file__).with_name("cards.toml"),
    card_faults=_too_few_ravens,
)
