"""What each field of an observation of Witch's Brew holds, for `docs/observations.md`."""

ORDERS = "Roles are in the order of the `pick` actions, and spells in that of `game.outcomes`."

MEANINGS = {
    "goods": "by seat, its red, white, green and gold",
    "points": "by seat, its points",
    "hand_sizes": "by seat, how many roles it holds",
    "hand": "a flag for each role that the viewer holds",
    "played": "by seat, a flag for each role that it has played in this set",
    "passed": "by seat, a flag for each role that it has passed on in this set",
    "cauldrons": (
        "for copper, iron and silver: the cards left, then the top one's cost in red, white and green, "
        "its points and a flag for its raven"
    ),
    "shelves": (
        "for the cutpurse and the begging monk: the cards left, then the top one's threshold, "
        "its points and a flag for its raven"
    ),
    "piles": "the sizes of the cutpurse's and the begging monk's piles",
    "ravens": "the ravens won so far",
    "spell": "which spell is in force",
    "spells_seen": "by spell, its place in the order of drawing, from 1, or 0 if it has not come up",
    "barred": "a flag for each role that cannot be picked in this set",
    "set_number": "the current set, from 1",
    "role": "which role this round is about",
    "leader": "which seat leads",
    "holder": "which seat holds this round's role",
    "eased": "by seat, a flag if its favor lowers its payment in this round",
}
