"""Everyone learns what a choice stands for, so that must follow from its name and from what is public."""

import textwrap

import pytest

import witchcore as wc
from support.lockstep import define, play_both

TEMPLATE = """
from collections import Counter

RANK = {{f"{{rank}}{{suit}}": rank for rank in range(10) for suit in "ch"}}
DECK = list(RANK)
SETS = {{f"lay {{count}} {{rank}}": (rank, count) for rank in range(10) for count in (1, 2)}}

class Game(Rules):
    players: int = 2

    def setup(self):
        self.actions = ["a", "b", *named("play", DECK), *named("go", range(20)), *SETS]
        self.deck, self.hands = Pile(DECK, seen_by=NOBODY), [Pile(seen_by=seat) for seat in self.seats]
        self.out, self.log, self.mine, self.yours = None, [], {{}}, {{}}

    def choices(self, hand, n):
{}

    async def play(self):
        for seat in (0, 1, 0, 1):
            await self.deal(self.deck, self.hands[seat])
            n = await self.choose(seat, named("go", range(4)))
            self.log.append(n)
            self.mine[f"go {{n}}"], self.yours[f"go {{n}}"] = seat, n
            self.out = await self.choose(seat, self.choices(self.hands[seat], n))
        return Win()
"""


def rules_with(body):
    return define(TEMPLATE.format(textwrap.indent(body, " " * 8)))


LEAKS = [
    (
        "d = {}\nfor card in hand:\n    if hand.count('2c'):\n        d[f'play {card}'] = 1\n"
        "    else:\n        d[f'play {card}'] = 0\nreturn d"
    ),
    "d = {}\nfor card in hand:\n    d[f'play {card}'] = 0\nd[f'play {max(hand)}'] = 1\nreturn d",
    "return {f'play {card}': 0 for card in DECK} | {f'play {card}': 1 for card in hand}",
    "return {**{f'play {card}': 0 for card in DECK}, **{f'play {card}': 1 for card in hand}}",
    "return {'a': hand.count('2c')}",
    "return {'a': 1 if '2c' in hand else 2}",
    "return {'a': 1} if '2c' in hand else {'a': 2}",
    "return {'a': n} if '2c' in hand else {'a': len(self.log)}",
    "return {'a': 1 if ('2c' in hand and n) or ('3c' in hand and not n) else 2}",
    "return {'a': n, **({'a': 0} if '2c' in hand else {})}",
    "return {'a': card for card in hand}",
    "return {'a': (n, max(hand))}",
    "return {'a': len([card for card in DECK if card in hand])}",
    "return {'a': place for place in range(20) if DECK[place] in hand}",
    "return {'a': each for each in self.log if DECK[each] in hand} | {'b': 0}",
    "return {f'go {RANK[card]}': card for card in hand}",
    "return {f'go {RANK[card] + n}': (card, n) for card in hand}",
    "return {f'go {place}': card for place, card in enumerate(hand)}",
    "return {f'play {card}': place for place, card in enumerate(hand)}",
    "return {f'go {rank}': count for rank, count in Counter(RANK[card] for card in hand).items()}",
    "return dict(zip('ab', hand))",
    "return self.mine if '2c' in hand else self.yours",
    "moves = self.mine if '2c' in hand else self.yours\nreturn {**moves, 'a': 0}",
    "for place, card in enumerate(DECK):\n    if card in hand:\n        return {'a': place}",
    "moves = {}\nfor card in hand:\n    moves[f'go {RANK[card]}'] = card\nreturn moves",
    "moves = {}\nfor card in hand:\n    moves.setdefault(f'go {RANK[card]}', card)\nreturn moves",
    "moves = {'a': 0}\nif '2c' in hand:\n    moves['a'] = n\nreturn moves",
    "moves, old = {}, 0\nfor card in hand:\n    moves[f'play {card}'] = old\n    old = card\nreturn moves",
    "d = {}\nfor k in range(20):\n    d['a'] = k\n    if DECK[k] in hand:\n        break\nreturn d",
]


@pytest.mark.parametrize("body", LEAKS)
def test_a_choice_cannot_stand_for_more_than_its_name_tells(body):
    with pytest.raises(wc.RulesError, match="everyone would learn it"):
        wc.load(rules_with(body))


HARMLESS = [
    (
        "d = {}\nfor card in hand:\n    if RANK[card] > n:\n        d[f'play {card}'] = (card, 1)\n"
        "    else:\n        d[f'play {card}'] = (card, 0)\nreturn d"
    ),
    "return {f'play {card}': (n, card) for card in hand}",
    "return {f'play {card}': RANK[card] + n for card in hand}",
    "return {f'play {card}': None if RANK[card] > n else (card, n) for card in hand}",
    "return {f'play {card}': sum(self.log) + RANK[card] for card in hand}",
    "return {f'go {RANK[card]}': (RANK[card], n) for card in hand}",
    "return {**named('play', hand), 'a': n}",
    "return {**named('play', hand), **({'a': n} if n else {'a': len(self.log)})}",
    "return {**named('play', hand), **{f'go {k}': each for k, each in enumerate(self.log)}}",
    "return {**named('play', hand), **self.mine}",
    "return {'a': n} if '2c' in hand else {'b': len(self.log)}",
    "return {'a': n, 'b': 0} if '2c' in hand else {'a': n}",
    "return named('play', hand) | {'a': n}",
    "return named('play', [card for card in hand if RANK[card] > n]) or {'a': n}",
    "return {f'go {k}': k + n for k in range(20) if DECK[k] in hand}",
    (
        "held = Counter(RANK[card] for card in hand)\n"
        "return {'a': n, **{f'lay {k} {r}': (r, k) for r, most in held.items() for k in range(1, most + 1)}}"
    ),
    (
        "moves, ranks = {'a': None}, [RANK[card] for card in hand]\n"
        "for name, (rank, count) in SETS.items():\n"
        "    if ranks.count(rank) >= count:\n        moves[name] = (rank, count)\nreturn moves"
    ),
    "d = {f'play {card}': ('play', card) for card in hand}\nd.update({'a': ('pass', n)})\nreturn d",
    (
        "moves = {}\nfor card in sorted(hand):\n    moves[f'play {card}'] = (card, n)\n"
        "if n:\n    moves['a'] = 1\nelse:\n    moves['a'] = 2\nreturn moves"
    ),
]


@pytest.mark.parametrize("body", HARMLESS)
def test_a_choice_may_stand_for_what_its_name_and_the_table_tell(body):
    rules = rules_with(body)
    game = wc.load(rules)
    assert all(play_both(rules, game, luck) for luck in range(5))
