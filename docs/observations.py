"""Write `observations.md` from each game's `observation_layout`: `python docs/observations.py`."""

from collections.abc import Iterator
from pathlib import Path

import witchcore as wc

PAGE = Path(__file__).with_suffix(".md")

INTRODUCTION = """\
# Observations

<!-- Written by observations.py. Edit that file, and run it. -->

`view.observation()` and each row of a `VecEnv`'s `observations` is a flat uint8 array of what one seat knows.
`game.observation_layout` gives each field's place in it.

```python
import witchcore as wc

game = wc.load("schoko_hexe", players=3)
view = game.new_state(seed=1).view()
field = game.observation_layout["deck"]
deck = view.observation()[field.slice].reshape(field.shape)
assert deck.tolist() == list(view.table.deck.values())
```

- Seats are counted clockwise from the viewer. Row 0 of a field by seat is always the viewer's own.
- A *flag* is 0 or 1. A field that names *which* has at most one flag set, and none if nothing applies.
- Counts are not scaled, and stop at 255.
- The tables are for the options named above them. Other options change the shapes and move the fields, so
  read the positions from `observation_layout` in code."""

#: The fields with which every game's observation starts.
COMMON = {
    "to_move": "which seat is to move",
    "decision": "which of `game.decision_kinds` is pending",
    "remaining": "how many steps of that kind are left, this one included",
}

#: For each game, the options that add fields, each with a player count that allows it.
VARIANTS: dict[str, dict[str, int | bool]] = {
    "schoko_hexe": {"players": 5, "trading": True},
    "witchs_brew": {"players": 4, "barred_roles": True},
    "tricks_and_wits": {"players": 4, "talk": True},
}

#: The orders to which a game's meanings refer.
ORDERS = {
    "schoko_hexe": "Ingredients are in the order cocoa, sugar, milk, vanilla, raisins, hazelnuts.",
    "witchs_brew": "Roles are in the order of the `pick` actions, and spells in that of `game.outcomes`.",
    "tricks_and_wits": (
        "Kinds are in the order book, special, trick, broom, mop, vacuum, and verbs in the order mark, peek, "
        "reveal,\nshuffle, push, swap, take. Slots are in the order of the `center` and `stash` actions."
    ),
    "brew_and_fool": "Kinds are ordered as the `play` actions: eight ingredients, four spells, `sabotage`.",
}

MEANINGS = {
    "schoko_hexe": {
        "deck": "the cards left of each ingredient, then the witches",
        "safe": "by seat, its safe cards of each ingredient",
        "held": "the cards at risk in this turn, by ingredient",
        "offer_from": "which seat has made the pending offer",
        "offer_give": "which ingredient that seat would give",
        "offer_get": "which ingredient it would get",
    },
    "witchs_brew": {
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
    },
    "tricks_and_wits": {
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
    },
    "brew_and_fool": {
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
    },
}


def table(game: wc.Game) -> Iterator[str]:
    """Give the lines of one configuration's layout. A field without a meaning is a `KeyError`."""
    meanings = COMMON | MEANINGS[game.name]
    yield "| Field | Bytes | Shape | Holds |"
    yield "|---|---|---|---|"
    for name, (place, shape) in game.observation_layout.items():
        sizes = " x ".join(map(str, shape))
        yield f"| `{name}` | `{place.start}:{place.stop}` | {sizes} | {meanings[name]} |"


def section(name: str) -> Iterator[str]:
    """Give the paragraphs on one game, in the configuration that has every field."""
    plain = wc.load(name)
    options = VARIANTS.get(name, {"players": plain.players})
    game = plain.replace(**options)
    yield f"## {game.title}"
    yield f"The rules and the terms are on [its page](games/{name}.md).\n{ORDERS[name]}"

    named = ", ".join(f"{option}={value}" for option, value in options.items())
    sizes = f"With `{named}`, an observation has {game.observation_size} bytes."
    if added := [f"`{field}`" for field in game.observation_layout if field not in plain.observation_layout]:
        sizes += f"\nThe default game has {plain.observation_size}, and lacks {', '.join(added)}."
    yield sizes
    yield "\n".join(table(game))


def page() -> str:
    """Give the whole page."""
    return "\n\n".join([INTRODUCTION, *(part for name in wc.games() for part in section(name))]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
