"""What each field of an observation of Brew & Fool holds, for `docs/observations.md`."""

ORDERS = "Kinds are ordered as the `play` actions: eight ingredients, four spells, `sabotage`."

MEANINGS = {
    "royal": "which seat is the Royal",
    "round": "the current round, from 1",
    "cauldrons": "by seat, its count of each ingredient",
    "hand_sizes": "by seat, how many cards it holds",
    "known": "by seat and kind, the cards that it is sure to hold. Row 0 is the viewer's whole hand",
    "played": "by seat, which kind it has played in this round, if the viewer knows",
    "discards": "the discards, by kind",
    "deck_size": "the cards in the deck",
    "deck_at_most": "by kind, the most that the deck can hold",
    "casting": "by seat, a flag if its spell is still to be resolved",
    "target": "which seat the current spell is aimed at",
}
