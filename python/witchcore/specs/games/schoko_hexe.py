"""The options and cards of Schoko-Hexe."""

from witchcore.specs.deck import deck, deck_faults
from witchcore.specs.options import Flag, Integer, Needs
from witchcore.specs.spec import Spec

INGREDIENTS = ("cocoa", "sugar", "milk", "vanilla", "raisins", "hazelnuts")

SPEC = Spec(
    name="schoko_hexe",
    title="Schoko-Hexe",
    summary="Push your luck for six ingredients, and stop before a witch turns up.",
    rules_version=1,
    options=(
        Integer("players", "the number of seats", 2, 6, default=2),
        Flag("trading", "keep duplicates, and offer to swap one before each turn"),
    ),
    needs=(Needs("trading", True, players=(5, 6)),),
    cards={"deck": deck(INGREDIENTS, ["witch"])},
    card_faults=deck_faults,
)
