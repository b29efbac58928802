"""Hypothesis strategies for changed cards."""

from hypothesis import strategies as st


def up_to(most, least=0):
    """Draw small numbers, which keep a game lively, and the limit too."""
    return st.integers(least, least + 2) | st.just(most) | st.integers(least, most)


@st.composite
def decks(draw, ingredients, others):
    deck = dict.fromkeys(ingredients, 1) | dict.fromkeys(others, 0)
    for kind in draw(st.permutations(list(deck))):
        room = 255 - sum(deck.values())
        deck[kind] += min(room, draw(st.integers(0, 12) | up_to(255)))
    return {"deck": deck}
