"""Writes seeded programs that use a value whose shape depends on the path, such as a list or a tuple."""

import random
import textwrap

import witchcore as wc
from support.lockstep import define, play_both

TEMPLATE = """
from collections import Counter
from typing import NamedTuple

class Bid(NamedTuple):
    dice: int
    face: int

class Game(Rules):
    players: int = 2

    def setup(self):
        self.actions = named("go", range(4))
        self.deck = Pile([1, 2, 2, 3])
        self.row, self.log, self.said, self.seen = [3, 0, 1], [], {{}}, set()
        self.odds, self.goods = {{0: 1, 1: 5}}, Counter({{0: 2, 1: 1}})
        self.total, self.out = 0, None

    async def play(self):
        for seat in self.seats:
            n = await self.choose(seat, named("go", range(4)))
            self.total += n
            self.log.append(n)
            self.said[n] = seat
            self.seen.add(n)
            x = {} if await self.choose(seat, named("go", range(2))) else {}
{}
        return Win()
"""

LISTS = ["[n, 1]", "[1, 0, n]", "[]", "self.row", "self.log", "[card for card in self.deck if card > n]"]
TUPLES = ["(n, 1)", "(1, 0, n)", "(1, 2)", "Bid(n, 1)", "tuple(self.log)"]
SEQUENCES = [*LISTS, *TUPLES, "range(n)", "range(3)"]
COUNTERS = ["self.goods", "Counter(self.log)", "Counter({n: 0, 1: -1})", "Counter(self.deck)"]
DICTS = [*COUNTERS, "{0: n, 1: 2}", "self.odds", "self.said"]
SETS = ["self.seen", "{0, 1}", "{n, 1}", "frozenset([1])"]
COLLECTIONS = [*SEQUENCES, *DICTS, *SETS, "self.deck"]
ANYTHING = [*COLLECTIONS, "None", "n", "'ab'"]


def read(shapes, expressions):
    return [(shapes, f"self.out = {each}") for each in expressions.split("; ")]


def change(shapes, statements):
    return [(shapes, f"{each}\nself.out = len(x), sum(x)") for each in statements.split("; ")]


#: Each use comes with the shapes that it is meant for. `n` is one of four numbers, and `self.total` is any.
USES = [
    *read(ANYTHING, "x; bool(x); x is None; x != x; len(x or [1]); self.announce(x); x in [(0, 1), None, 1]"),
    *read(ANYTHING, "isinstance(x, tuple); isinstance(x, list | dict); isinstance(x, Bid); x == [n, 1]"),
    *read(COLLECTIONS, "len(x); n in x; self.total in x; sorted(x); sum(x); max(x, default=7); all(x)"),
    *read(COLLECTIONS, "list(x); [*x, 1]; len(set(x)); Counter(x).total(); next(iter(x), None)"),
    *read(COLLECTIONS, "sum(a * b for a, b in enumerate(x)); sum(a * b for a, b in zip(x, x))"),
    *read(SEQUENCES + DICTS, "x[0]; x[n]; x[self.total]; list(reversed(x))"),
    *read(SEQUENCES, "x[-1]; list(x[1:]); list(x[:n]); x.count(1); x.index(1); list(x + x); list(x * 2)"),
    *read(LISTS, "x < [1, 1]; x.copy(); x.pop(); x.pop(0)"),
    *read(TUPLES, "x < (1, 1); x == (n, 1); x + (1,); x.face"),
    *read(DICTS, "x.get(n); x.get(self.total, 4); sum(x.values()); sum(a * b for a, b in x.items())"),
    *read(DICTS, "dict(x); {**x, 7: 1}; x | self.goods; x == self.said; x.pop(1, None); x.copy()[7]"),
    *read(COUNTERS, "x + self.goods; self.goods - x; self.goods & x; +x; -x; x.most_common(1); x.total()"),
    *read(COUNTERS, "x <= self.goods; x > Counter(self.log); x == Counter({0: 2, 1: 1, 5: 0})"),
    *read(SETS, "len(x | {1}); len(x & {1}); len(x - {1}); x <= {0, 1, 2}; x == self.seen; x.issubset([1])"),
    *change(LISTS + DICTS, "x[0] = n; x[n] += 1; x[self.total] -= 1; del x[0]; del x[self.total]; x.clear()"),
    *change(LISTS + TUPLES, "x.append(n); x.insert(0, n); x.remove(1); x.sort(); x.reverse(); x += (n,)"),
    *change(DICTS, "x.update({1: 3}); x.subtract([1]); x |= {1: 1}; self.said.update(x)"),
    *change(SETS, "x.add(5); x.discard(1); x |= {5}; x -= {1}"),
    *change(
        COLLECTIONS, "self.log.extend(x); self.seen.update(x); self.goods.update(x); a, b = x; a, *b = x"
    ),
    *change(COUNTERS, "self.goods = self.goods - x; self.goods = self.goods + x; self.goods.subtract(x)"),
    (ANYTHING, "match x:\n    case (a, b):\n        self.out = a + b\n    case None:\n        self.out = 9"),
    (SEQUENCES, "self.out = await self.choose(0, named('go', [*x, 0]))"),
]


def program(seed):
    """Give the text of a module with a class `Game`. Seeds that follow each other go through the uses."""
    luck = random.Random(seed)
    shapes, use = USES[seed % len(USES)]
    other = luck.choice(shapes if luck.random() < 0.8 else ANYTHING)
    return TEMPLATE.format(*luck.sample([luck.choice(shapes), other], 2), textwrap.indent(use, " " * 12))


def play_beside_cpython(seed):
    """Tell whether the program is in the subset. If it is, it must mean what it means in Python."""
    rules = define(program(seed))
    try:
        game = wc.load(rules)
    except wc.RulesError:
        return False
    for luck in range(12):
        play_both(rules, game, luck)
    return True
