"""What each field of an observation of Schoko-Hexe holds, for `docs/observations.md`."""

ORDERS = "Ingredients are in the order cocoa, sugar, milk, vanilla, raisins, hazelnuts."

MEANINGS = {
    "deck": "the cards left of each ingredient, then the witches",
    "safe": "by seat, its safe cards of each ingredient",
    "held": "the cards at risk in this turn, by ingredient",
    "offer_from": "which seat has made the pending offer",
    "offer_give": "which ingredient that seat would give",
    "offer_get": "which ingredient it would get",
}
