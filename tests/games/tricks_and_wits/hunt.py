"""A four-player game of Tricks & Wits from a fixed layout, where every card offers every verb."""

import witchcore as wc
from support.positions import after
from support.script import cards

#: How `support.faces` spells a card of which nothing is known.
ANY = "book|broom|mop|special|trick|vacuum"
#: The four stashes, then rows a, b and c.
LAYOUT = "broom mop trick special  book trick special  trick trick broom  mop vacuum vacuum"

_VERBS = ["mark", "peek", "reveal", "shuffle", "push", "swap", "take"]
_ACTIONS = {
    team: [{"number": number, "verbs": _VERBS} for number in numbers]
    for team, numbers in {"kids": range(1, 7), "witches": range(7, 13)}.items()
}


def hunt(*turns, **options):
    """Play these turns for seats 0, 1, 2, 3, 0 and so on."""
    state = after(wc.TricksAndWits(cards={"actions": _ACTIONS}, **options), cards(LAYOUT))
    for number, turn in enumerate(turns):
        play_to(state, number % 4, turn)
    return state


def play_to(state, seat, turn):
    """Deal and play the lowest cards, which keeps the seats in order, until `seat` can play `turn`."""
    while state.current_player != seat or "skip" not in state.legal_names():
        state.apply("end" if "end" in state.legal_names() else state.legal_actions()[0])
    for step in turn.split(", "):
        state.apply(step)
