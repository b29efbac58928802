"""The options and cards of Brew & Fool."""

from pathlib import Path

from witchcore.core.specs.deck import deck, deck_faults
from witchcore.core.specs.options import Choice, Integer
from witchcore.core.specs.spec import Spec

INGREDIENTS = ("amber", "brimstone", "coral", "dew", "ember", "fern", "garnet", "hemlock")
SPELLS = ("steal", "spoil", "scry", "conjure")

SPEC = Spec(
    name="brew_and_fool",
    title="Brew & Fool",
    summary="Supply the Royal Alchemist or bluff at the risk of a fine, while your own cauldron fills.",
    turn_name="round",
    rules_version=1,
    options=(
        Integer("players", "the number of seats", 3, 6, default=4),
        Choice("emblem", "how each round's Royal is chosen", ("lot", "rotate"), default="lot"),
        Integer("hand", "the cards that each seat starts with", 0, 10, default=5),
        Integer("draws", "the cards that each seat draws in a round", 1, 5, default=2),
        Integer("deposits", "the ingredients that a seat may deposit in a round", 1, 10, default=2),
        Integer("max_rounds", "the round after which a game is truncated", 1, 1000, default=200),
        Integer("alike_to_win", "the ingredients of one kind with which a cauldron wins", 2, 30, default=7),
    ),
    later_options=("alike_to_win",),
    cards={"deck": deck(INGREDIENTS, SPELLS)},
    card_file=Path(__file__).with_name("cards.toml"),
    card_faults=deck_faults,
)
