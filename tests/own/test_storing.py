"""Records, digests, pickles, executors and entry points."""

import json
import pickle
import subprocess
import sys
import textwrap
import zlib

import pytest

import witchcore as wc
from support.lockstep import define
from support.manual import ROOT
from support.own_games import HighestCard, Keyhole, KuhnPoker
from witchcore.rules.digest import digest_of

SOURCE = '''
import enum, math
from dataclasses import dataclass
from typing import NamedTuple
from witchcore.rules import *

class Suit(enum.Enum):
    RED = 1

class Worth(NamedTuple):
    points: int

@dataclass(frozen=True)
class Goal:
    size: int

WORTH = {"a": Worth(1), "[b]:": Worth(2)}
GOAL, ODD, UNUSED = Goal(3), {"x", "y", "z"}, 7

def worth(name, bonus=0):
    return WORTH[name].points + bonus + Suit.RED.value * len(ODD) - math.isqrt(9)

class Base(Rules):
    players: int = option(2, help="seats")
    STEP = 1

    def setup(self):
        self.actions = [f"{name}" for name in WORTH]
        self.total = 0

class Race(Base):
    """A race."""

    async def play(self):
        while self.total < GOAL.size:
            self.total += self.STEP * worth(await self.choose(0, list(WORTH)))
        return Win(self.total % 2)
'''


def race(old="", new=""):
    assert old in SOURCE
    return define(SOURCE.replace(old, new), "Race")


def python(folder, code):
    (folder / "script.py").write_text(textwrap.dedent(code))
    result = subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_digest_is_the_same_for_good():
    assert digest_of(race()) == "13f1f9a9076ad04e"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"""A race."""', '"""Other words."""  # and a comment'),
        (
            "def worth(name, bonus=0):",
            'def worth(\n    name: str, bonus: int = 0,\n) -> int:\n    """Score."""',
        ),
        ("self.total = 0", "self.total: int = (0)"),
        ('option(2, help="seats")', "option(3, range(2, 5))"),
        ('{"x", "y", "z"}, 7', "{'z', 'y', 'x'}, 8"),
    ],
)
def test_the_digest_ignores_what_has_no_meaning(old, new):
    assert digest_of(race(old, new)) == digest_of(race())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("% 2", "% 1"),
        ("STEP = 1", "STEP = 2"),
        ("self.total = 0", "self.total = 1"),
        ("bonus=0", "bonus=1"),
        ("+ bonus", "- bonus"),
        ("Worth(2)", "Worth(3)"),
        ("Goal(3)", "Goal(4)"),
        ("RED = 1", "RED = 2"),
        ('"z"}', '"z", "w"}'),
    ],
)
def test_the_digest_covers_all_that_the_rules_reach(old, new):
    assert digest_of(race(old, new)) != digest_of(race())


def test_a_record_opens_only_with_its_rules(tmp_path):
    game = wc.load(HighestCard, players=3, cards={"deck": {3: 5}})
    records = [wc.play(game, "random", seed=seed).record() for seed in range(3)]
    wc.write_records(path := tmp_path / "games.jsonl", [*records, wc.SchokoHexe().new_state(1).record()])
    assert list(wc.read_records(path, rules=HighestCard))[:3] == records
    assert len(list(wc.read_records(path, rules=[KuhnPoker, HighestCard]))) == 4
    assert json.loads(records[0].to_json())["rules"] == {"class": "HighestCard", "digest": game.rules_digest}
    for rules in (None, KuhnPoker):
        with pytest.raises(wc.RecordError, match=r"line 1: it is a game of the class 'HighestCard'.*rules="):
            list(wc.read_records(path, rules=rules))
    with pytest.raises(TypeError, match="subclass"):
        list(wc.read_records(path, rules="highest_card.py"))


def test_other_rules_under_the_same_name_are_refused():
    text = wc.play(wc.load(race()), "random", seed=1).record().to_json()
    assert wc.Record.from_json(text, rules=race('"""A race."""', "")).replay().is_terminal
    with pytest.raises(wc.RecordError, match="other rules than 'Race' has now"):
        wc.Record.from_json(text, rules=race("% 2", "% 1"))


def test_a_record_is_refused_when_the_class_has_gained_a_card():
    def with_deck(deck):
        return race("STEP = 1", f"STEP = 1; cards = {{'deck': {deck}}}")

    text = wc.load(with_deck({"x": 1})).new_state().record().to_json()
    assert wc.Record.from_json(text, rules=with_deck({"x": 2})).game.cards["deck"] == {"x": 1}
    with pytest.raises(wc.RecordError, match="other rules"):
        wc.Record.from_json(text, rules=with_deck({"x": 1, "joker": 2}))


@pytest.mark.parametrize(
    ("count", "cause"), [(1000, "at most 255 cards"), (0, "the rules fail on this game")]
)
def test_cards_on_which_the_rules_fail_make_a_damaged_record(tmp_path, count, cause):
    fields = json.loads(wc.load(Keyhole).new_state(chance="manual").record().to_json())
    deck = dict.fromkeys(Keyhole.cards["deck"], count) | {"ruby": 1}
    (path := tmp_path / "game.json").write_text(
        json.dumps(fields | {"cards": {"deck": deck}, "steps": ["deal ruby"]})
    )
    with pytest.raises(wc.RecordError, match=f"game.json, line 1: .*{cause}") as caught:
        list(wc.read_records(path, rules=Keyhole))
    assert str(caught.value).isprintable()


def test_a_long_record_may_have_brackets_in_its_names():
    rules = race("Goal(3)", "Goal(5000)")
    record = wc.Record(wc.load(rules), ["[b]:"] * 2400)
    assert wc.Record.from_json(record.to_json(), rules=rules) == record


def test_a_network_for_other_rules_is_refused():
    game, other = wc.load(race()), wc.load(race("% 2", "% 1"))
    layer = ([[0.0] * 4] * game.observation_size, [0.0] * 4)
    network = wc.bots.Network.from_layers([layer], game=game)
    wc.play(game, network)
    with pytest.raises(wc.OptionError, match="other rules"):
        wc.play(other, network)


def test_pickles_open_where_the_class_is_not(tmp_path):
    game = wc.load(Keyhole, players=2, rounds=1)
    state = game.new_state(1)
    things = [state, state.view(), state.table, state.record(), game.playouts(5, seed=1), wc.VecEnv(game, 2)]
    (tmp_path / "things").write_bytes(pickle.dumps([*things, wc.simulate(game, 10, bots="random", seed=1)]))
    shown = python(
        tmp_path,
        """
        import pickle, sys, witchcore as wc
        state, view, table, record, playouts, env, report = pickle.load(open("things", "rb"))
        assert state.view() == view and state.table == table == record.replay().table
        assert playouts.replay(0).game == report.game == state.game == state.game.replace(players=2)
        assert "witchcore.rules.compiler" not in sys.modules
        view.svg(), env.reset(), print(view)
        try:
            state.game.replace(players=3)
        except wc.RulesError as error:
            print(error)
        """,
    )
    assert str(state.view()) in shown
    assert "this needs the class" in shown


def test_a_damaged_or_newer_pickle_is_refused():
    restore, (version, packed) = wc.load(KuhnPoker).__reduce__()
    for damaged in (packed[:-9] + b"x" + packed[-8:], zlib.compress(b"{}")):
        with pytest.raises(wc.RecordError, match="damaged"):
            restore(version, damaged)
    with pytest.raises(wc.RecordError, match="newer"):
        restore(version + 1, packed)


def test_a_class_from_a_notebook_works_on_executors(tmp_path):
    python(
        tmp_path,
        f"""
        import linecache, multiprocessing, witchcore as wc
        from concurrent.futures import ProcessPoolExecutor
        from distributed import Client

        if __name__ == "__main__":
            cell = open({str(ROOT / "examples" / "kuhn_poker.py")!r}).read().partition("if __name__")[0]
            linecache.cache["<cell>"] = (len(cell), None, cell.splitlines(True), "<cell>")
            exec(compile(cell, "<cell>", "exec"))
            game, bots = wc.load(KuhnPoker), {{"a": "mcts:20", "b": "random"}}
            alone = wc.tournament(game, bots, games=40, seed=1, records="alone.jsonl")
            pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            with pool, Client(n_workers=1, host="127.0.0.1", dashboard_address=None) as client:
                for executor in (pool, client.get_executor()):
                    how = {{"executor": executor, "records": "shared.jsonl"}}
                    shared = wc.tournament(game, bots, games=40, seed=1, **how)
                    assert shared["a"].mean_return == alone["a"].mean_return
                    assert open("shared.jsonl").read() == open("alone.jsonl").read()
        """,
    )


def test_a_package_offers_a_game(tmp_path):
    (tmp_path / "races.py").write_text(SOURCE)
    (info := tmp_path / "races-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: races\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[witchcore.games]\ndash = races:Race\nlost = races:Lost\n")
    (tmp_path / "game.json").write_text(wc.play(wc.load(race()), "random").record().to_json())
    python(
        tmp_path,
        """
        import sys, pytest, witchcore as wc
        from witchcore.cli import main

        assert wc.games()[4:] == ("dash", "lost") and "races" not in sys.modules
        (record,) = wc.read_records("game.json")
        assert record.game == wc.load("dash") == wc.load("Race")
        assert wc.reference.load("dash").playouts(1).decisions[0] > 1
        assert main(["simulate", "dash", "--players", "3", "--games", "9"]) == main(["games"]) == 0
        with pytest.raises(wc.RulesError, match="the installed game lost"):
            wc.load("lost")
        """,
    )
