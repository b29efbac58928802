"""What each field of an observation of Tricks & Wits holds, for `docs/observations.md`."""

ORDERS = (
    "Kinds are in the order book, special, trick, broom, mop, vacuum, and verbs in the order mark, peek, "
    "reveal,\nshuffle, push, swap, take. Slots are in the order of the `center` and `stash` actions."
)

MEANINGS = {
    "cards": "by slot, a flag for each kind that its card may be. An empty slot has none",
    "marked": "by slot, a flag if its card has a token",
    "chosen": "which slot the action in progress has chosen",
    "removed": "a flag for each of the pairs of broom, mop and vacuum that has left the game",
    "round": "the current round",
    "witches": "by seat, a flag if it plays for the Witches",
    "hand": "a flag for each of the action cards 1 to 36 that the viewer holds",
    "played": "by seat, the number that it has played in this round, or 0 if the viewer has seen none",
    "spent": "a flag for each action card known to be in the discards",
    "turn": "which seat's turn it is",
    "verb": "a flag for the verb being carried out, or for each verb of the action about to be chosen",
    "second_action": "a flag for each verb of a second action that is still to come in this turn",
    "rolls": "the rolls that wait, and the rolls that Tricks have started in this turn",
    "saying": "which kind has been named in a claim that still lacks its card",
    "claims": "by seat, the kind and the slot of its last claim, each from 1, or 0 for none",
    "leaving": "which of the pairs of broom, mop and vacuum will leave the game when the rolls are over",
}
