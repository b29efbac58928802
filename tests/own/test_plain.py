"""`reference.load` of a class."""

import pickle

import pytest

import witchcore as wc
from support.lockstep import define
from support.own_games import Hearts, HighestCard, KuhnPoker

GAME = """
    class Game(Rules):
        players: int = 2
        payoff_range = (1, 5)
        max_decisions = 3
        def setup(self):
            self.actions = ["a", "b"]
            self.deck, self.out = Pile(["x"]), Pile()
        async def play(self):
            choice = await self.choose(0, ["a", "b"])
            {}
"""


def test_it_has_the_compiled_ids_and_endings():
    game, plain = wc.load(Hearts), wc.reference.load(Hearts)
    assert (plain.name, plain.actions, plain.outcomes) == (game.name, game.actions, game.outcomes)
    end = wc.play(game, "random", seed=1)
    state = plain.new_state(history=end.history())
    assert (state.returns(), state.winners(), state.ending) == (end.returns(), end.winners(), end.ending)
    assert plain.new_state(1).ending is None


def test_games_share_no_state_and_can_be_pickled():
    plain = wc.reference.load(HighestCard, players=3, cards={"deck": {3: 0}})
    first, second = plain.new_state(1), plain.new_state(1)
    first.apply(first.legal_names()[0])
    assert (len(second.position.open), second.position.shown) == (0, [0, 0, 0])
    assert pickle.loads(pickle.dumps(first)).position.shown == first.position.shown != [0, 0, 0]
    assert (plain.playouts(20, seed=1).returns == plain.playouts(20, seed=1).returns).all()


def test_a_state_that_cannot_be_copied_is_set_up_again():
    rules = define("""
        class Game(Rules):
            players: int = 2
            def setup(self):
                self.actions, self.count = ["a"], [0]
                self.bump = lambda: self.count.append(1)
            async def play(self):
                self.bump()
                await self.choose(0, ["a"])
                return Win()
    """)
    plain = wc.reference.load(rules)
    assert [plain.new_state().position.count for _ in range(2)] == [[0, 1], [0, 1]]


def test_random_kuhn_poker_has_its_known_value():
    assert wc.reference.load(KuhnPoker).playouts(4000, seed=1).returns[:, 0].mean() == pytest.approx(
        0.125, abs=0.08
    )


def test_rules_with_print_run(capsys):
    rules = define(GAME.format('print("rolled", await self.lot(["one", "two"])); return Win(0)'))
    state = wc.reference.load(rules).new_state(chance="manual", history=["a"])
    assert state.chance_outcomes() == [(0, 0.5), (1, 0.5)]
    state.apply("two")
    assert (capsys.readouterr().out, state.ending) == ("rolled two\n", "end")


@pytest.mark.parametrize("load", [wc.load, wc.reference.load])
def test_the_cap_gives_the_payoff_nearest_to_nothing(load):
    game = load(define(GAME.format('while True: await self.choose(1, ["a"])')))
    state = game.new_state(history=["a"] * 3)
    assert (state.is_truncated, state.ending, state.returns(), state.winners()) == (
        True,
        "max_decisions",
        (1, 1),
        (),
    )
    assert game.playouts(2, seed=1).decisions.tolist() == [3, 3]


@pytest.mark.parametrize(
    "line",
    [
        'await self.choose(1, ["a" if choice == "a" else "c"]); return Win()',
        'await self.choose(1, [each for each in ["a"] if each == choice]); return Win()',
        'await self.choose(1 if choice == "a" else 2, ["a"]); return Win()',
        'return Payoffs([1, 1 if choice == "a" else 6])',
        'return Win(0 if choice == "a" else 2)',
        'await self.deal(self.deck if choice == "a" else self.out, self.out); return Win()',
        '(self.deck if choice == "a" else self.out).move("x", self.out); return Win()',
    ],
)
def test_a_fault_is_that_of_the_machine_and_changes_nothing(line):
    rules, messages = define(GAME.format(line)), []
    for game in (wc.load(rules), wc.reference.load(rules)):
        state = game.new_state(1)
        with pytest.raises(wc.RulesError, match="line 11") as raised:
            state.apply("b")
        assert (raised.value.history, state.history()) == (["b"], [])
        messages.append(str(raised.value))
        state.apply("a")
        with pytest.raises(wc.RulesError):
            game.playouts(50, seed=1)
    assert messages[0] == messages[1]
