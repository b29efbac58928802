"""The table of Schoko-Hexe under house rules."""

from typing import Any

from witchcore._games.schoko_hexe.table import Offer, SchokoHexeTable
from witchcore.rules.house import House, Sight, counts


def _table(rules: Any, sight: Sight) -> SchokoHexeTable:
    return SchokoHexeTable(
        deck=counts(rules.cards["deck"], rules.deck),
        safe=tuple(counts(rules.ingredients, pile) for pile in rules.safe),
        held=counts(rules.ingredients, rules.held),
        offer=rules.offer and Offer(*rules.offer),
    )


HOUSE = House(_table, routine=r"^held goes| from discards to held| from safe\S+ to safe")
