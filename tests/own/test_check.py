"""`check` passes on good games, and each of its tests can fail.

To make one fail, the program of one class is paired with the plain rules of another.
"""

import pickle
import random

import pytest

import witchcore as wc
from support.lockstep import define
from support.own_games import Hearts, HighestCard, Keyhole, KuhnPoker
from support.traditional import CrazyEights, OhHell
from witchcore.rules.checking.secrets import Secrets
from witchcore.rules.own.game import OwnGame

GAME = """
    class Game(Rules):
        players: int = 2
        payoff_range = (-3, 3)
        def setup(self):
            self.actions = ["a", "b", "c"]
            self.deck = Pile({cards}, seen_by=NOBODY)
            self.hands = [Pile(seen_by=seat) for seat in self.seats]
            self.count = 0
        async def play(self):
            for hand in self.hands * {size}:
                await self.deal(self.deck, hand)
            {line}
            for seat in (0, 1, 0, 1):
                await self.choose(seat, ["a", "b"])
            return {end}
"""


def rules(line="pass", end="Win()", cards="[1, 2, 3, 4]", size=1):
    return define(GAME.format(line=line, end=end, cards=cards, size=size))


def paired(compiled, plain):
    return OwnGame(wc.load(compiled)._contents, plain)


@pytest.mark.parametrize("game", [KuhnPoker, HighestCard, Keyhole, Hearts, CrazyEights, OhHell])
def test_an_own_game_passes(game):
    checked = wc.check(game, 12, seed=1)
    assert checked.views == 24
    assert checked.lookalikes > 0


@pytest.mark.parametrize("name", wc.games())
def test_a_built_in_game_passes(name):
    assert wc.check(wc.load(name), 3, seed=1).steps > 30


def test_the_result_names_what_was_never_legal():
    checked = wc.check(HighestCard, 20, seed=1)
    assert (checked.never_legal, checked.truncated) == (("resign",), 0)
    assert checked.odds > 0
    assert "Never legal in these games: resign." in str(checked)
    assert checked.to_dict()["never_legal"] == ["resign"]
    assert pickle.loads(pickle.dumps(checked)) == checked


@pytest.mark.parametrize(
    ("compiled", "plain", "cause"),
    [
        (rules('await self.choose(0, ["a"])'), rules('await self.choose(1, ["a"])'), "seat to move"),
        (rules('await self.choose(0, ["a"])'), rules('await self.choose(0, ["a", "c"])'), "legal steps"),
        (rules('await self.lot(["x", "y"])'), rules('await self.lot(["x", "y", "y"])'), "list of odds"),
        (rules("self.count += 1"), rules("self.count += 2"), "self.count is 1 when compiled, and 2"),
        (rules(end="Win(0)"), rules(end="Win(1)"), "winners"),
        (rules(end="Payoffs([1, 0])"), rules(end="Payoffs([2, 0])"), "returns"),
        (rules(end="Win(why='x')"), rules(end="Win(why='y')"), "ending"),
        (rules("self.show(self.hands[0])"), rules(), "a secret shows in the table"),
        (
            rules("self.announce(1 in self.deck)", cards="range(40)"),
            rules("self.announce(max(self.deck))", cards="range(40)"),
            "odds",
        ),
        (rules(), rules("self.show(self.hands[0], to=1)"), r"forgets that hands\[0\] holds"),
        (rules(), rules("self.announce(max(self.hands[0]) > max(self.hands[1]))"), "whose odds are 0.0%"),
    ],
)
def test_a_difference_is_found(compiled, plain, cause):
    with pytest.raises(wc.RulesError, match=cause):
        wc.check(paired(compiled, plain), 30, seed=1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (
            "self.announce(any(card < 8 for card in self.hands[0]))",
            "cannot be there|as was announced",
        ),
        ("self.announce(3 not in self.hands[0])", "cannot be there|as was announced"),
    ],
)
def test_an_announcement_must_bind_where_the_worlds_are_too_many_to_list(line, cause):
    large = {"cards": "range(30)", "size": 5}
    assert wc.check(rules(line, **large), 30, seed=1).lookalikes > 0
    with pytest.raises(wc.RulesError, match=cause):
        wc.check(paired(rules(**large), rules(line, **large)), 30, seed=1)


def test_a_leak_is_found_where_the_worlds_are_too_many_to_list():
    large = {"cards": "range(30)", "size": 5}
    with pytest.raises(wc.RulesError, match="a secret shows"):
        wc.check(paired(rules("self.show(self.hands[0])", **large), rules(**large)), 30, seed=1)


def test_a_view_that_rules_out_the_truth_is_found():
    game = wc.load(rules())
    secrets, steps = Secrets(game, wc.reference.load(rules())), ["deal 1", "deal 2"]
    wrong = game.new_state(history=["deal 3", "deal 2"]).view(0)
    faults = secrets._sample_faults(game.new_state(history=steps), wrong, secrets._sight(steps, 0), [1])
    assert "the true world is ruled out" in next(faults)
    assert not [*secrets._faults(steps, 0, random.Random(1))]


def test_a_fault_comes_with_the_shortest_history():
    line = 'while await self.choose(0, ["a", "b"]) == "a": self.count += 1'
    line += "\n            self.count //= self.count % 2"
    with pytest.raises(wc.RulesError, match="line 14") as raised:
        wc.check(rules(line), seed=1)
    assert raised.value.history[2:] == ["b"]
