"""Writes seeded programs in the subset. Now and then they fail in play, as real rules do."""

import random

HEADER = """
import enum
from typing import NamedTuple
from witchcore.rules import *

WORDS = ("ant", "bee", "cat")
WEIGHT = {"ant": 1, "bee": 3, "cat": -2, "dog": 7}
ROWS = [(1, "ant"), (5, "cat"), (2, "bee"), (5, "ant")]
CARDS = {"ant": 2, "bee": 1, "cat": 3, "dog": 1}

class Color(enum.Enum):
    RED = 1
    BLUE = 2

class Pair(NamedTuple):
    number: int
    word: str

    def weight(self):
        return self.number + WEIGHT[self.word]

def clamp(number, low=-3, high=9):
    return low if number < low else min(number, high)

class Base(Rules):
    players: int = 3

    def bonus(self, number):
        return number + self.a

class Game(Base):
    def setup(self):
        self.actions = [*WORDS, *named("take", CARDS), *named("bid", range(6))]
        self.a, self.b, self.flag, self.word, self.maybe = 1, -2, False, "bee", None
        self.color, self.pair = Color.RED, Pair(0, "ant")
        self.row = [3, 0, -1]
        self.grid = [[0, 1], [2, 3]]
        self.counts = dict.fromkeys(WORDS, 0)
        self.log = []
        self.deck = Pile(CARDS)
        self.piles = [Pile(["ant"]) for _ in self.seats]

    @property
    def total(self):
        return sum(self.row)

    def bonus(self, number):
        return super().bonus(number) * 2
"""

# Each sort of expression has its plain forms, and then those with parts. `{n}` is a number, `{b}` a bool,
# `{w}` a word, `{l}` a list of numbers, `{p}` a pile, and `{N}`, `{B}` and `{C}` may use a comprehension's
# own variable.
EXPRESSIONS = {
    "n": (
        [
            "0",
            "1",
            "2",
            "-1",
            "5",
            "x",
            "y",
            "self.a",
            "self.b",
            "self.total",
            "len(self.log)",
            "self.color.value",
        ],
        [
            *(
                "({n} + {n})",
                "({n} - {n})",
                "({n} * {n} % 50)",
                "({n} // {n})",
                "({n} % {n})",
                "({n} % 3)",
                "-{n}",
                "~{n}",
            ),
            *(
                "({n} & {n})",
                "({n} | {n})",
                "({n} ^ {n})",
                "({n} << {n} % 4)",
                "({n} >> {n} % 4)",
                "(({n} % 5) ** 2)",
            ),
            *(
                "abs({n})",
                "min({n}, {n})",
                "max({n}, {n}, {n})",
                "clamp({n})",
                "clamp({n}, high={n})",
                "self.bonus({n})",
            ),
            *(
                "({n} if {b} else {n})",
                "({n} or {n})",
                "({n} and {n})",
                "({b} + 1)",
                "int({b})",
                "(self.maybe or {n})",
            ),
            *(
                "self.row[{n} % 3]",
                "self.row[{n} % 6 - 3]",
                "self.grid[{n} % 2][{n} % 2]",
                "self.counts[{w}]",
                "WEIGHT[{w}]",
            ),
            *(
                "ROWS[{n} % 4][0]",
                "WORDS.index({w})",
                "len({w})",
                "Pair({n}, {w}).weight()",
                "self.pair.number",
                "({n}, {n})[{b}]",
            ),
            *(
                "len({l})",
                "sum({l})",
                "max({l}, default={n})",
                "min({l} + [{n}])",
                "{l}.count({n})",
                "[*{l}, {n}][0]",
            ),
            *(
                "sum({N} for i in {l})",
                "sum({N} for i in {l} if {B})",
                "max([0, *{l}], key=lambda i: {N})",
                "divmod({n}, 4)[{b}]",
            ),
            *(
                "sum(i * j for i, j in zip({l}, {l}))",
                "sum(i * j for i, j in enumerate({l}))",
                "next((i for i in {l} if {B}), {n})",
            ),
            *(
                "len({p})",
                "{p}.count({w})",
                "sum(WEIGHT[card] for card in {p})",
                "len([card for card in {p} if {C}])",
            ),
            *(
                "sum({C} for card in {p})",
                "len({{card for card in {p}}})",
                "sum(self.counts.values())",
                "{{1: 4, 2: 8}}.get({n}, 0)",
            ),
            *("max(({N}, i) for i in range(3))[1]", "len({{i: {N} for i in {l}}})", "self.helper({n})"),
        ],
    ),
    "b": (
        ["True", "False", "self.flag", "self.maybe is None", "self.color is Color.RED", "bool(self.log)"],
        [
            *(
                "({n} < {n})",
                "({n} <= {n})",
                "({n} == {n})",
                "({n} != {n})",
                "({n} > {n} >= {n})",
                "(self.maybe == {n})",
            ),
            *(
                "(not {b})",
                "(not {n})",
                "({b} and {b})",
                "({b} or {b})",
                "({w} == {w})",
                "({w} < {w})",
                "({w} in ('ant', 'cat'))",
            ),
            *(
                "({n} in {l})",
                "({n} not in range({n}))",
                "({n} in (1, 5))",
                "({l} == {l})",
                "({l} < {l})",
                "(({n}, {w}) >= ({n}, {w}))",
            ),
            *(
                "any({B} for i in {l})",
                "all({B} for i in {l})",
                "(self.pair == ({n}, {w}))",
                "(({n} % 6, {w}) in ROWS)",
            ),
            *(
                "({w} in {p})",
                "bool({p})",
                "any({C} for card in {p})",
                "all({C} for card in {p})",
                "{w}.startswith('a')",
            ),
        ],
    ),
    "w": (
        ["'ant'", "'cat'", "word", "self.word", "self.pair.word"],
        [
            *(
                "WORDS[{n} % 3]",
                "({w} if {b} else {w})",
                "ROWS[{n} % 4][1]",
                "max(WORDS, key=self.counts.get)",
            ),
            *(
                "min((card for card in {p} if card != 'dog'), default={w})",
                "f'{{{v}}}!'[:3]",
                "sorted([{w}, {w}])[0]",
            ),
        ],
    ),
    "v": (["word", "self.word"], ["word"]),
    "l": (
        ["self.row", "self.log", "items", "[1, 2]", "self.grid[1]"],
        [
            *(
                "[{n}, {n}]",
                "[{N} for i in {l}]",
                "[i for i in {l} if {B}]",
                "[*{l}, {n}]",
                "list(range({n} % 4))",
                "sorted({l})",
            ),
            *(
                "[i for i in range({n} % 4, {n} % 4, -1)]",
                "list(reversed({l}))",
                "{l}[1:]",
                "{l}[{n}:{n}]",
                "{l}[::-1]",
            ),
            *(
                "[WEIGHT[card] for card in {p} if {C}]",
                "[i + j for i in range(2) for j in {l}[:2]]",
                "({l} if {b} else {l})",
            ),
            *(
                "([{n}] * ({n} % 3))",
                "sorted({l}, key=abs, reverse={b})",
                "[count for key, count in self.counts.items() if key != {w}]",
            ),
        ],
    ),
    "p": (["self.deck", "self.piles[0]"], ["self.piles[{n} % 3]", "({p} if {b} else {p})"]),
    "N": (["i", "i % 3"], ["(i + {n})", "(i if {b} else {n})", "self.row[i % 3]"]),
    "B": (["i", "i % 2 == 0"], ["(i < {n})", "(i != {n} and {b})"]),
    "C": (
        ["card == self.word", "WEIGHT[card] > 0"],
        ["(card != {w})", "(WEIGHT[card] > {n})", "(card in {p})", "(card < 'c' or {b})"],
    ),
}
STATEMENTS = [
    *(
        "x = {n} % 97",
        "y += {n} % 7",
        "x, y = y, {n} % 97",
        "word = {w}",
        "items = list({l}[:5])",
        "self.a = {n} % 11 - 5",
    ),
    *(
        "self.b -= {n} % 5",
        "self.flag = {b}",
        "self.word = {w}",
        "self.maybe = {n} % 9 if {b} else None",
        "self.pair = Pair({n} % 9, {w})",
    ),
    *(
        "self.color = Color.BLUE if {b} else Color.RED",
        "self.row[{n} % 3] = {n} % 20",
        "self.grid[{n} % 2][{n} % 2] += 1",
    ),
    *(
        "self.row[0], self.row[{n} % 3] = self.row[2], self.row[0]",
        "self.row = [({N}) % 9 for i in self.row]",
        "self.counts[{w}] += 1",
    ),
    *(
        "self.log = self.log[-3:] + [{n} % 50]",
        "self.log.append({n} % 50) if len(self.log) < 6 else self.log.clear()",
    ),
    *(
        "x = self.log.pop() if self.log else x",
        "self.log.sort()",
        "items = [*items[:3], x]; items[0] = y",
        "x, (y, word) = y % 9, ROWS[x % 4]",
    ),
    "{p}.move_all({p})",
]
STEPS = [
    *(
        "word = await self.choose({n} % 3, WORDS)",
        "x = await self.choose(0, named('bid', range({n} % 6 + 1)))",
    ),
    *(
        "y = await self.choose(1, {{'ant': {n} % 30, **named('bid', [i % 6 for i in {l}])}})",
        "x = await self.lot(named('roll', range(1, 4)))",
    ),
    *("word = await self.lot([{w}, 'bee', 'bee'])", "self.deck and await self.deal(self.deck, {p})"),
    "self.piles[1] and await self.choose_card(2, 'take', self.piles[1], {p})",
    "'cat' in self.deck and await self.choose_card(0, 'take', self.deck, {p}, [card for card in "
    "self.deck if {C} or card == 'cat'])",
]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.is_in_helper = False

    def fill(self, template, depth):
        writer = self

        class Parts(dict):
            def __missing__(self, sort):
                plain, with_parts = EXPRESSIONS[sort]
                form = writer.random.choice(with_parts if writer.random.random() < depth / 3 else plain)
                return "x" if writer.is_in_helper and "helper" in form else writer.fill(form, depth - 1)

        return template.format_map(Parts())

    def block(self, depth, in_loop):
        return [
            f"    {line}" for _ in range(self.random.randint(1, 3)) for line in self.statement(depth, in_loop)
        ]

    def statement(self, depth, in_loop):
        def head(template):
            return self.fill(template, 2)

        match self.random.randrange(14) if depth else None:
            case 0 | 1:
                first, second, third = (self.block(depth - 1, in_loop) for _ in range(3))
                return [head("if {b}:"), *first, head("elif {n}:"), *second, "else:", *third]
            case 2 | 3:
                loops = [
                    "for x in range({n} % 4):",
                    "for y in list({l}[:4]):",
                    "for x, word in ROWS:",
                    "for x, word in enumerate(WORDS):",
                ]
                loops += [
                    "for word in [card for card in {p} if card != 'dog'][:3]:",
                    "for y, x in zip(self.grid[0], list(items)):",
                ]
                ending = ["else:", *self.block(0, in_loop)] if self.random.random() < 0.3 else []
                return [head(self.random.choice(loops)), *self.block(depth - 1, True), *ending]
            case 4:
                fuel = f"fuel{depth}"
                return [
                    f"{fuel} = 3",
                    head(f"while ({fuel} := {fuel} - 1) and {{b}}:"),
                    *self.block(depth - 1, True),
                ]
            case 5:
                cases = ["case (0 | 1, _):", head("case (_, 'ant') if {b}:"), "case (y, 'cat'):"]
                lines = [line for case in cases for line in [case, *self.block(depth - 1, in_loop)]]
                return [head("match {n} % 5, {w}:"), *(f"    {line}" for line in lines)]
            case 6 if in_loop:
                return [head("if {b}:"), f"    {self.random.choice(['break', 'continue'])}"]
            case 7 | 8 | 9 if not self.is_in_helper:
                return [head(self.random.choice(STEPS))]
        forms = [
            form
            for form in STATEMENTS
            if not self.is_in_helper or form.startswith(("x = {", "y", "word", "items"))
        ]
        return [self.fill(self.random.choice(forms), 3)]


def program(seed):
    """Give the text of a module with a class `Game`."""
    writer = Writer(seed)
    start = "    x, y, word, items = 0, 1, 'cat', [4, 0, 4]"
    rounds = [line for _ in range(3) for line in writer.block(2, True)]
    play = [
        "async def play(self):",
        start,
        "    for _ in range(3):",
        "        self.word = await self.choose(0, WORDS)",
    ]
    play += [
        *(f"    {line}" for line in rounds),
        "    self.a, self.b, self.word, self.log = x, y, word, list(items)",
    ]
    play += [writer.fill("    return Win([seat for seat in self.seats if self.row[seat] > {n}])", 2)]
    writer.is_in_helper = True
    helper = [
        "def helper(self, number):",
        start,
        "    x = number",
        *writer.block(1, False),
        writer.fill("    return {n} % 13", 2),
    ]
    return HEADER + "".join(f"    {line}\n" for line in [*helper, *play])
