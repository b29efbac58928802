"""Compiled rules mean what they mean in Python."""

import textwrap

import pytest

import witchcore as wc
from support import shapes
from support.lockstep import define, play_both
from support.written_rules import program


@pytest.mark.parametrize("seed", range(24))
def test_a_generated_program_plays_as_in_cpython(seed):
    rules = define(program(seed))
    game = wc.load(rules)
    for luck in range(6):
        play_both(rules, game, luck)


@pytest.mark.parametrize("first", range(4))
def test_a_value_of_either_shape_is_used_as_in_cpython(first):
    loaded = [shapes.play_beside_cpython(seed) for seed in range(first, 2 * len(shapes.USES), 4)]
    assert sum(loaded) > len(loaded) * 0.7


TEMPLATE = """
import dataclasses, enum, functools, itertools, math
from collections import Counter
from typing import NamedTuple

class Suit(enum.IntEnum):
    CLUBS = 0
    HEARTS = 1

class Bid(NamedTuple):
    count: int
    face: int = 6

@dataclasses.dataclass
class Player:
    hand: Pile
    chips: int = 5
    out: bool = False

    def pay(self, chips):
        self.chips -= chips
        self.out = self.chips <= 0

@functools.cache
def value(card):
    return int(card[:-1]) if card[0].isdigit() else 10

def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

BIDS = [Bid(count, face) for count in (1, 2) for face in (3, 6)]
DECK = ["2c", "7c", "10h", "Kh", "3s", "Ks"]

class Game(Rules):
    players: int = 3
    payoff_range = (-50, 50)

    def setup(self):
        self.actions = [*named("take", DECK), *named("bid", range(200, 300)), *named("go", range(4)), "pass"]
        self.actions += [f"call {{bid.count}} {{bid.face}}" for bid in BIDS]
        self.deck, self.discards = Pile(DECK), Pile()
        self.people = [Player(Pile()) for _ in self.seats]
        self.out, self.best, self.trick, self.said, self.seen = None, None, [], {{}}, set()
        self.goods = [Counter(red=1, gold=2) for _ in self.seats]
        self.__private = 0

    def others(self, seat):
        for step in range(1, self.players):
            yield (seat + step) % self.players

    @staticmethod
    def twice(number):
        return 2 * number

    async def play(self):
        for seat in self.seats:
            n = await self.choose(seat, named("go", range(4)))
            card = await self.deal(self.deck, self.people[seat].hand)
{}
        return Win()
"""
BODIES = {
    "objects": "self.people[seat].pay(n)\nself.out = [each.out for each in self.people].count(True)",
    "a pair or None": (
        "if self.best is None or (n, card) > self.best:\n    self.best = (n * 1000 + seat, card)"
    ),
    "a list of pairs": (
        "self.trick.append((seat, card))\nself.out = max(self.trick, key=lambda pair: value(pair[1]))[0]"
    ),
    "a list that starts again": "self.trick = [] if n == 0 else [*self.trick, n]",
    "insert and remove": "self.trick.insert(n - 2, n)\nif 1 in self.trick:\n    self.trick.remove(1)",
    "methods of a list of either length": (
        "row = [n, seat] if n < 2 else [seat, 1, n]\nrow.append(1)\nrow.sort()\n"
        "self.out = row.count(1), row.index(1), max(self.seats, key=row.count)"
    ),
    "a method of what may be None": (
        "row = None if n + seat == 5 and card == '2c' else (n, seat) if n < 2 else (seat, 1, n)\n"
        "self.out = row.count(1)"
    ),
    "methods of a dict with either keys": (
        "odds = {0: n, 1: seat} if n < 2 else {i: seat for i in range(n)}\n"
        "self.out = odds.get(2, 7), sum(a * b for a, b in odds.items()), max(odds.values())"
    ),
    "an item of what may be None": (
        "goods = None if n < 2 else self.goods[seat]\nif n * 2 > 3:\n    goods['red'] = n\n"
        "trick = None if n < 2 else self.trick\nif n * 2 > 3:\n    trick += [n]"
    ),
    "paying from a counter": (
        "cost = Counter(red=1) if n < 2 else Counter(gold=3, blue=0)\nif self.goods[seat] >= cost:\n"
        "    self.goods[seat] = self.goods[seat] - cost\n"
        "self.out = self.goods[seat] == Counter(gold=2, red=0)"
    ),
    "counters combined": (
        "suits = Counter(each[-1] for each in self.deck)\nsuits.subtract(['c'] * n)\n"
        "self.out = (+suits).total(), (suits | Counter(c=1)).total(), (suits & suits).total(), len(-suits)"
    ),
    "a key that a counter lacks": (
        "self.__private += n\ncounts = Counter([0, 0, seat])\ndel counts[n + 1]\n"
        "self.out = counts.copy()[7], Counter([1])[self.__private]"
    ),
    "either of two constant dicts": "self.said = {**({0: 1, 1: 5} if n else {0: 2, 1: 1}), 7: seat}",
    "a tuple of any length as a key": (
        "self.trick.append(n % 2)\nself.out = {(0,): 1, (0, 1): 2, (1, 1): 3}.get(tuple(sorted(self.trick)))"
    ),
    "the keys of a constant": (
        "self.seen.add(n)\nself.out = self.seen == {0: 1, 1: 2}.keys(), len({0: 1}.keys() & self.seen)"
    ),
    "the best so far, with its list": (
        "best = (-1, [])\nfor k in range(n + 2):\n    row = [each for each in range(k)]\n"
        "    if sum(row) % 3 > best[0]:\n        best = (sum(row) % 3, [*row, *best[1][:1]])\n"
        "self.trick = list(best[1])"
    ),
    "a list within what is announced": "self.out = len(self.announce((sorted(self.deck), 1))[0])",
    "an announced pair with a default": (
        "self.out = self.announce(max(((value(each), each) for each in self.discards), default=(0, None)))"
    ),
    "an announced pair that is one of several": (
        "self.out = self.announce((9, 0) if '2c' in self.deck else (n, len(self.deck)) if n else None)"
    ),
    "an announced rank with its cards": (
        "def rank(cards):\n    values = sorted(map(value, cards))\n    if 10 in values:\n"
        "        return 1, values\n    return 0, values\n"
        "kind, values = self.announce(rank(self.deck))\nself.out = kind, sum(values)"
    ),
    "a range in a match": "match range(n):\n    case (first, second):\n        self.out = first + second",
    "a frozenset that is added to": "seen = frozenset([1])\nseen |= {n}\nself.out = len(seen)",
    "methods of a range": "self.out = range(n).count(1), range(seat, n + 3).index(2)",
    "a growing dict": "self.said[n] = self.said.get(n, 0) + value(card)\nself.out = self.said.pop(2, None)",
    "a growing set": (
        "self.seen.add(card[-1])\nself.seen.discard('s')\n"
        "self.out = len(self.seen | {'c'}), sorted(self.seen)[:1] == ['c']"
    ),
    "counters": "self.goods[seat]['gold' if n else 'red'] += n\nself.out = sum(self.goods[n % 3].values())",
    "a generator": (
        "for other in self.others(seat):\n    if other == n:\n        break\n"
        "    self.people[other].chips += 1"
    ),
    "an inner function": (
        "def worth(each):\n    return value(each) + n\nself.out = sum(worth(each) for each in self.deck)"
    ),
    "recursion on constants": "self.out = fibonacci(15) + self.twice(n) + math.comb(5, n)",
    "large amounts": (
        "self.__private += n\n"
        "self.out = await self.choose(seat, named('bid', range(200 + self.__private, 300)))"
    ),
    "names of tuples": (
        "self.best = await self.choose(seat, {f'call {bid.count} {bid.face}': bid for bid in BIDS if "
        "bid > Bid(1, n)})"
    ),
    "values that vary": (
        "self.out = await self.choose(seat, {'pass': (n, card), **{f'go {k}': (k + seat, 'x') for k "
        "in range(n)}})"
    ),
    "piles as values": (
        "pile = await self.choose(seat, {f'go {k}': self.people[(seat + k) % 3].hand for k in range(2)})\n"
        "self.out = len(pile)"
    ),
    "swapped piles": (
        "self.people[seat].hand.move_all(self.discards)\nif n == 3 and seat:\n"
        "    self.deck, self.discards = self.discards, self.deck"
    ),
    "a loop that moves cards": (
        "for each in self.people[seat].hand:\n    self.people[seat].hand.move(each, self.discards)"
    ),
    "a list that shrinks": (
        "left = list(self.deck)\nwhile len(left) > n:\n"
        "    left = [each for each in left if each != max(left)]\nself.trick = left"
    ),
    "int enums": "self.best = Suit(n % 2)\nself.out = (self.best == seat, self.best.name, self.best + n)",
    "stars": "first, *rest, last = [n, *self.deck, seat]\nself.out = first, len(rest), last",
    "itertools": "self.out = sum(a * b == n for a, b in itertools.combinations(range(4), 2))",
    "awaits in a list": (
        "self.trick = [await self.choose(other, named('go', range(n + 1))) for other in self.seats]"
    ),
    "a local dict": (
        "votes = {}\nfor other in self.seats:\n"
        "    votes[other] = await self.choose(other, named('go', range(2)))\nself.said = votes"
    ),
    "a local tally": (
        "tally = [0] * 4\nfor each in self.deck:\n    tally[value(each) % 4] += 1\n"
        "self.out = tally.index(max(tally))"
    ),
    "a set of suits": "self.out = len({each[-1] for each in self.deck}) + len(set(self.people[0].hand))",
    "a variable from the last round": "if seat:\n    self.out = last\nlast = n + seat",
    "payoffs": "if n == 0:\n    return Payoffs([value(card) - each for each in self.seats], f'by {seat}')",
    "winners": "if n < 2:\n    return Win(seat if n else (other for other in self.seats if other != seat))",
    "a new counter": "self.out = Counter(each[-1] for each in self.deck).most_common(1)[0]",
    "a growing counter": "self.goods[0][card[-1]] += n\nself.out = self.goods[0].total(), self.goods[0]['c']",
    "map and filter": "self.trick = list(map(max, map(value, filter(None, self.deck)), [n, 9, n]))",
    "choices in a variable": (
        "bids = {f'go {k}': k * n for k in range(4) if k >= n}\nself.out = await self.choose(0, bids)"
    ),
    "among": (
        "await self.choose_card(seat, 'take', self.deck, self.discards, among=DECK[n:] + list(self.deck)[:1])"
    ),
    "+= in a loop": "row = []\nfor k in range(n):\n    row += [k]\nself.trick = row",
    "|= in a loop": (
        "sums = {0}\nfor each in self.deck:\n    sums |= {total + value(each) for total in sums}\n"
        "self.out = len(sums)"
    ),
    "a local list that starts again": (
        "row = []\nfor k in range(n + 3):\n    row.append(k)\n    if len(row) == 2:\n        row = []\n"
        "self.out = sum(row)"
    ),
    "sets in place": (
        "self.seen |= {n, seat}\nself.seen -= {1}\nself.seen &= {0, 1, n}\n"
        "self.out = len(self.seen ^ {0}), self.seen.issubset([0, 2]), self.seen.isdisjoint(range(n))"
    ),
    "del": "self.trick += [n, seat]\ndel self.trick[n % 2]\nself.said[n] = 1\ndel self.said[n]",
    "an announced order": "self.trick = self.announce(sorted(self.deck, key=value))",
    "a list of cards that changes within announce": (
        "def rest():\n    cards = list(self.deck)\n    cards.remove(max(cards))\n    cards[0] = card\n"
        "    return cards\nself.trick = self.announce(rest())"
    ),
    "pairs of cards": "self.out = sum(value(a) > value(b) for a, b in itertools.combinations(self.deck, 2))",
    "combinations of any size": (
        "self.out = sum(sum(map(value, cards)) * (k + 1) for k in range(n + 3) "
        "for cards in itertools.combinations(self.deck, k))"
    ),
    "chain and pairwise": (
        "self.out = sum(a < b for a, b in itertools.pairwise(itertools.chain(self.deck, [card, '5c'])))"
    ),
    "the first card": "self.out = next(iter(self.deck)), next(iter(self.discards), None)",
    "an item as the key": "self.trick = [n, 2, seat]\nself.out = max(self.seats, key=self.trick.__getitem__)",
    "sorting": "self.trick = sorted(self.deck, key=lambda each: (each[-1], -value(each)), reverse=n > 1)[:n]",
}


@pytest.mark.parametrize("name", BODIES)
def test_a_construct_plays_as_in_cpython(name):
    rules = define(TEMPLATE.format(textwrap.indent(BODIES[name], " " * 12)))
    game = wc.load(rules)
    assert sum(play_both(rules, game, luck) for luck in range(30)) >= 20
