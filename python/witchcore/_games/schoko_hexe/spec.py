"""The options and cards of Schoko-Hexe."""

from pathlib import Path

from witchcore.core.specs.deck import deck, deck_faults
from witchcore.core.specs.options import Flag, Integer, Needs
from witchcore.core.specs.spec import Spec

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
    card_file=Path(__file__).with_name("cards.toml"),
    card_faults=deck_faults,
)
