"""Rules that are wrong get a `RulesError` with the file, the line and the cause: when they load, if that can
be.
"""

import re
import textwrap

import pytest

import witchcore as wc
from support.lockstep import define

TEMPLATE = """
import random
from collections import deque
LIMITS = [1, 2]

def roll():
    return random.randint(1, 6)

class Game(Rules):
    players: int = 2
    payoff_range = (-1, 1)

    def setup(self):
        self.actions = ["a", "b", *named("play", "xy")]
        self.deck = Pile(["x", "y"], seen_by=NOBODY)
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self.count, self.text, self.row, self.other, self.log = 1, "", [0, 0], [1, 1], []
        self.copies = self.deck.count

    def again(self, number):
        return number and self.again(number - 1)

    def tally(self):
        self.count += 1
        return self.count

    async def play(self):
        await self.deal(self.deck, self.hands[0])
        self.count = await self.choose(0, {{"a": 0, "b": 2}})
{}
        await self.choose(1, ["a"])
        return Win()
"""


def rules_with(body):
    return define(TEMPLATE.format(textwrap.indent(body, " " * 8)))


def assert_names(error, body, cause):
    place, line = str(error).splitlines()[:2]
    assert re.match(r"<rules \S+>, line \d+: ", place)
    assert cause in place
    assert line.strip() in body or "self.again" in line or "self.count += 1" in line


REFUSED = [
    ("if 'x' in self.hands[0]:\n    pass", "reads hands[0], which not everyone sees"),
    ("self.count = len([card for card in self.deck if card == 'x'])", "reads deck"),
    ("self.count = self.hands[self.count // 2].count('x')", "Read it inside self.announce"),
    ("cards = list(self.hands[0])", "reads hands[0]"),
    ("self.text = f'{self.hands[0]}'", "cannot be done with a pile"),
    ("self.text = self.deck._counts", "a pile has no _counts"),
    ("await self.choose(1, named('play', self.hands[0]))", "depend on hands[0], which it cannot see"),
    ("await self.choose_card(0, 'play', self.deck, self.hands[0])", "depend on deck"),
    ("await self.lot(named('show', self.hands[0]))", "reads hands[0]"),
    ("self.announce('x' in self.deck and self.tally())", "must change nothing"),
    ("self.announce(seen := 'x' in self.deck)", "must change nothing"),
    ("self.announce([self.log.append(card) for card in self.deck])", "must change nothing"),
    ("self.announce({card for card in self.deck})", "sorted"),
    ("await self.choose(0, ['c'])", "'c' is not in self.actions"),
    ("await self.choose(0, range(2))", "named("),
    ("await self.choose(0, 'ab')", "not one string"),
    ("await self.choose_card(0, 'drop', self.hands[0], self.deck)", "drop CARD"),
    ("self.choose(0, ['a'])", "Write `await self.choose"),
    ("await self.tally()", "Leave out the `await`"),
    ("try:\n    pass\nexcept KeyError:\n    pass", "`try` cannot be used"),
    ("del self.count", "`del` takes one item"),
    ("self.count = float('inf')", "Begin with None"),
    ("self.text = list({'a', 'b'})[self.count // 2]", "no fixed order"),
    ("row = self.log if self.count else (1, 2)\nrow += (3,)", "in place"),
    ("self.count = {self.count: 1}.keys() == {0}", "Make a set"),
    ("self.count = len({self.count: 1}.keys() & {0})", "Make a set"),
    ("deque(self.seats).rotate(self.count)", "Use a list"),
    ("self.count = [lambda: k for k in self.row][0]()", "outlives the variable k"),
    *(
        (f"await self.choose(0, {{'a': {value}}})", "a choice can stand for")
        for cards in ("sorted(self.hands[0])", "tuple(self.hands[0])", "set(self.hands[0])")
        for value in (cards, f"({cards}, 1)", f"{{0: {cards}}}", f"{cards} if self.count else None")
    ),
    ("self.announce((lambda cards: cards if 'x' in cards else None)(sorted(self.deck)))", "one by one"),
    ("self.announce([] if 'x' in self.deck else [])", "one by one"),
    ("self.announce((0, 1) if 'x' in self.deck else (self.count, 1))", "one by one"),
    ("self.announce((set(self.deck), 1))", "sorted"),
    ("self.text = ([*range(self.count)], 1)", "a variable of its own"),
    ("self.text = [(1, [*range(k)]) for k in range(self.count * 3)]", "a variable of its own"),
    ("self.text = (self.row, 1)\nself.row = [self.count, 1]", "also holds elsewhere"),
    ("kept = (self.row, 1)\nself.row = [self.count, 1]\nself.count = kept[0][0]", "has been replaced"),
    (
        "best = None\nfor k in range(self.count + 1):\n    one = (k, [*range(k)])\n    best = best or one\n"
        "self.count = len(best[1])",
        "has been replaced",
    ),
    (
        "rows = [None] * 2\nfor k in range(self.count):\n    rows[k] = [*range(k)]\n"
        "self.count = len(rows[0] or ())",
        "has been replaced",
    ),
    ("self.count = self.tally() == 3.0", "Write a whole number"),
    ("self.count = self.tally() in [3.0]", "Write a whole number"),
    ("self.text = range(self.count)", "Make a list"),
    ("self.announce(range(self.count))", "Make a list"),
    ("self.log += {self.count, 1}", "no fixed order"),
    ("self.count = self.copies('x')", "reads deck"),
    ("print(self.count)", "witchcore.reference.load"),
    ("self.count = random.randint(1, 6)", "Leave chance to"),
    ("self.count = roll()", "Leave chance to"),
    ("self.count /= 2", "Write //"),
    ("self.count = self.count * 0.5", "whole numbers only"),
    ("self.new = 1", "Give it a value in setup"),
    ("self.players = 3", "constant in play"),
    ("self.count = self.cuont", "no attribute cuont"),
    ("self.count = cuont", "cuont is not defined"),
    ("LIMITS[0] = self.count", "changes a constant"),
    ("LIMITS.append(3)", "changes a constant"),
    ("self.deck = Pile()", "cannot be made in play"),
    ("self.again(self.tally())", "cannot call itself"),
    ("while self.tally() < 9:\n    self.text += 'a'", "ever more different values"),
    ("old = self.row\nself.row = [self.count, 1]\nself.count = old[0]", "has been replaced"),
    ("self.other = self.row\nself.row = [self.count, 1]", "also holds elsewhere"),
    ("for index, _ in enumerate(self.row):\n    self.row = [index, 1]", "has been replaced"),
    ("pairs = zip(self.row, self.other)", "Make a list"),
    ("self.count = (self.again if self.count else abs)(0)", "in each branch"),
    ("self.count = [self.tally, lambda: 1][self.count // 2]()", "in each branch"),
    ("for word in {'a', 'b'}:\n    self.text = word", "no fixed order"),
    (
        "self.count = [[[a + b + c + self.count for a in range(99)] for b in range(99)] for c in "
        "range(99)][0][0][0]",
        "too large",
    ),
]


@pytest.mark.parametrize(("body", "cause"), REFUSED)
def test_what_is_outside_the_subset_is_refused_at_load(body, cause):
    with pytest.raises(wc.RulesError) as caught:
        wc.load(rules_with(body))
    assert_names(caught.value, body + "return random.randint(1, 6)", cause)


FAULTS = [
    ("while self.count:\n    self.row[0] = 1", "without a step"),
    ("for _ in range(10**15 * self.count):\n    self.row[0] = 1", "without a step"),
    ("while self.count:\n    self.count *= 3", "outgrows its cell"),
    ("self.count = self.tally() ** (30 * self.count - 30)", "outgrows its cell"),
    ("self.row[1] = 7 // (self.count - 2)", "by zero"),
    ("self.row[self.count] = 1", "IndexError"),
    ("self.row[0] = (None if self.count else 1) + 1", "TypeError"),
    ("self.log = list(reversed(self.deck if self.count else [1]))", "no order to reverse"),
    ("if self.count:\n    self.text = self.tally() in 'ab'", "only a string can be in a string"),
    ("self.log.append(1)\nif self.count:\n    tuple(self.log).pop()", "no attribute 'pop'"),
    ("while self.count:\n    self.log.append(1)", "room for 64 items"),
    ("await self.choose(0, [name for name in 'ab' if not self.count])", "nothing to choose from"),
    ("await self.choose(0, ['ac'[self.count // 2]])", "'c' is not in self.actions"),
    ("await self.choose(self.count, ['a'])", "there is no seat 2"),
    ("await self.choose(self.count // 2, named('play', self.hands[self.row[0]]))", "which it cannot see"),
    ("for _ in range(self.count):\n    await self.deal(self.deck, self.hands[1])", "deck is empty"),
    ("while self.count:\n    await self.lot(['heads', 'tails'])", "chance has taken"),
    ("if self.count:\n    self.hands[1].move('x', self.deck)", "x is not in hands[1]"),
    ("if self.count:\n    return Payoffs([self.count, 0])", "payoff_range"),
    ("if self.count:\n    return Payoffs([1])", "one number for each"),
    ("if self.count:\n    return Win(self.count)", "there is no seat 2"),
    ("if self.count:\n    return 1", "must return Win"),
    ("assert not self.count, 'too many'", "too many"),
    ("if not self.count:\n    later = 1\nself.count = later", "no value yet"),
]


@pytest.mark.parametrize(("body", "cause"), FAULTS)
def test_a_fault_in_play_gives_the_steps_that_lead_to_it(body, cause):
    game = wc.load(rules_with(body))
    game.new_state(history=["deal x", "a"])
    state = game.new_state(1, history=["deal x"])
    with pytest.raises(wc.RulesError) as caught:
        state.apply("b")
    assert_names(caught.value, body, cause)
    assert caught.value.history[:2] == ["deal x", "b"]
    assert state.history() == ["deal x"]


def test_a_game_that_never_ends_is_truncated():
    results = wc.load(rules_with("while True:\n    await self.choose(0, ['a'])")).playouts(3, seed=1)
    assert results.truncated.all()
    assert results.decisions.tolist() == [10_000] * 3


CLASS = """
class Game(Rules):
    players: int = 2

    def setup(self):
        {}

    async def play(self):
        return Win()
"""


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ("pass", "self.actions"),
        ("self.actions = ['a', 'a']", "'a' twice"),
        ("self.actions = [*named('bid', range(193))]", "at most 192 actions"),
        ("self.actions = ['a']; self.deck = Pile(range(129))", "at most 128 kinds"),
        ("self.actions = ['a']; self.deck = Pile({'x': 256})", "at most 255 cards"),
        ("self.actions = ['a']; self.piles = [Pile() for _ in range(65)]", "at most 64 piles"),
        ("self.actions = ['a']; self.hand = Pile(seen_by=2)", "hand is seen by {2}"),
        ("self.actions = ['a']; self.deck = Pile([(1, 'x')])", "a string or a whole number"),
        ("self.actions = [1 // 0]", "ZeroDivisionError"),
        ("self.actions = ['a']; self.hands = [Pile()] * 2", "hands holds one pile 2 times"),
        ("self.actions = ['a']; self.deal(Pile([1]), Pile())", "setup cannot deal"),
        ("self.actions = ['a']; self.cards = Pile([1])", "Use another attribute"),
        ("self.actions = ['a']; self.payoff_range = 5", "two rising whole numbers"),
        ("import random; self.actions = ['a']; self.row = random.sample(range(99), 99)", "in every game"),
    ],
)
def test_a_wrong_setup_is_named(setup, cause):
    with pytest.raises(wc.RulesError, match=re.escape(cause)):
        wc.load(define(CLASS.format(setup)))


# A newer Python gets through such a line, to the seat that it adds up to.
TOO_DEEP = "nested too deeply|no seat 1800"


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("def play", "def run", "needs a method `async def play"),
        ("def setup(self):", "def __init__(self, players):", "not in __init__"),
        pytest.param("Win()", f"Win({' + '.join(['self.players'] * 900)})", TOO_DEEP, id="deep"),
    ],
)
def test_a_wrong_class_is_named(right, wrong, cause):
    with pytest.raises(wc.RulesError, match=cause):
        wc.load(define(CLASS.format("self.actions = ['a']").replace(right, wrong)))


@pytest.mark.parametrize("bots", [None, lambda view: view.legal_actions()[0]])
def test_no_game_is_slow_enough_to_keep_ctrl_c_waiting(bots):
    body = (
        "while True:\n    await self.choose(0, ['a'])\n    for each in range(4_000_000):\n"
        "        self.count = each"
    )
    with pytest.raises(wc.RulesError, match="in one game"):
        wc.load(rules_with(body)).playouts(1, seed=1, bots=bots)
