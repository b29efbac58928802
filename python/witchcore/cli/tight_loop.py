"""Random Schoko-Hexe as one would write it for speed in plain Python: the fair baseline of the benchmarks."""

import random
from collections.abc import Mapping


def play(deck: Mapping[str, int], players: int, games: int, seed: int) -> tuple[list[int], int]:
    """Play random games without trading, and give each seat's wins and the number of decisions."""
    # Each ingredient is one bit, and a witch is none.
    bits = {kind: 1 << place for place, kind in enumerate(kind for kind in deck if kind != "witch")}
    cards = [bits.get(kind, 0) for kind, count in deck.items() for _ in range(count)]
    recipe, uniform = sum(bits.values()), random.Random(seed).random
    wins, decisions = [0] * players, 0
    for _ in range(games):
        pile, safe, seat, gathered = cards.copy(), [0] * players, 0, 0
        for left in range(len(pile), 0, -1):
            card = pile.pop(int(uniform() * left))
            if card:
                gathered |= card
                if gathered == recipe:
                    wins[seat] += 1
                    break
                if left == 1:
                    break
                decisions += 1
                if uniform() < 0.5:
                    continue
                safe[seat] = gathered
            seat = (seat + 1) % players
            gathered = safe[seat]
    return wins, decisions
