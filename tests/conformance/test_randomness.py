"""The generator is the one that `docs/randomness.md` states, and its games have the exact odds."""

import functools
import math
from collections import Counter

import pytest

import witchcore as wc

GOLDEN = 0x9E3779B97F4A7C15
INGREDIENTS = ("cocoa", "sugar", "milk", "vanilla", "raisins", "hazelnuts")


def mix(x):
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def draw(game_seed, source, count, total):
    high, low = divmod(mix((game_seed + GOLDEN) % 2**64), 2**32)
    x = (low + (4 * count + source) * 0x9E3779B9) % 2**32
    x = (x ^ x >> 16) * 0x21F0AAAD % 2**32
    x = (x ^ x >> 15 ^ high) * 0x735A2D97 % 2**32
    return (x >> 8) * total >> 24


@pytest.mark.parametrize(("seed", "number"), [(0, 0), (1, 0), (1, 1), (2**64 - 1, 2**64 - 1)])
def test_the_stated_algorithm_gives_the_cards(seed, number):
    game = wc.SchokoHexe(players=6)
    state = wc.play(game, "random", seed=seed, start=number)
    assert state.seed == (seed + mix(number)) % 2**64
    deck = [f"card {kind}" for kind, cards in game.cards["deck"].items() for _ in range(cards)]
    turned = [step for step in state.history() if step.startswith("card")]
    assert turned == [deck.pop(draw(state.seed, 0, count, len(deck))) for count in range(len(turned))]


def test_each_source_keeps_its_own_count():
    state = wc.play(wc.BrewAndFool(), "random", seed=3)
    royals = [step for step in state.history() if step.startswith("emblem")]
    assert royals == [f"emblem {draw(3, 1, count, 4)}" for count in range(len(royals))]


@functools.cache
def exact_odds(kinds, witches):
    """The probability of each `(winner, decisions)` when seat 0 must turn a card and both play at random.

    `kinds` is sorted, and has `(cards left, safe here, held, safe there)` for each ingredient.
    """
    odds, cards = Counter(), witches + sum(kind[0] for kind in kinds)

    def add(chance, later, decisions, swapped):
        for (winner, length), share in later.items():
            odds[winner if winner is None else winner ^ swapped, length + decisions] += chance * share

    def passed_on(kinds, keep):
        return tuple(
            sorted((left, there, False, safe or (keep and held)) for left, safe, held, there in kinds)
        )

    if witches:
        later = exact_odds(passed_on(kinds, False), witches - 1) if cards > 1 else {(None, 0): 1}
        add(witches / cards, later, 0, True)
    for index, (left, safe, _, there) in enumerate(kinds):
        after = tuple(sorted((*kinds[:index], (left - 1, safe, not safe, there), *kinds[index + 1 :])))
        if left and all(safe or held for _, safe, held, _ in after):
            odds[0, 0] += left / cards
        elif left and cards == 1:
            odds[None, 0] += 1
        elif left:
            add(left / cards / 2, exact_odds(after, witches), 1, False)
            add(left / cards / 2, exact_odds(passed_on(after, True), witches), 1, True)
    return odds


def test_a_billion_playouts_have_the_exact_odds_of_a_small_deck():
    games, deck = 10**9, {**dict.fromkeys(INGREDIENTS, 2), "witch": 2}
    report = wc.simulate(wc.SchokoHexe(cards={"deck": deck}), games, seed=1)
    by_winner, by_length = Counter(), Counter()
    for (winner, length), chance in exact_odds(((2, False, False, False),) * 6, 2).items():
        by_winner[winner] += chance
        by_length[length] += chance
    pairs = [(report.win_rate[0], by_winner[0]), (report.win_rate[1], by_winner[1])]
    pairs += [(report.no_winner_rate, by_winner[None])]
    pairs += [(report.length_histogram[length] / games, chance) for length, chance in by_length.items()]
    for seen, exact in pairs:
        assert abs(seen - exact) < 4 * math.sqrt(exact * (1 - exact) / games)
