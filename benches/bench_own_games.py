"""Hearts and the four references, compiled from Python, against OpenSpiel's Hearts in C++."""

import runpy
from pathlib import Path

import pytest
from peers import random_games, rollouts

import witchcore as wc
from witchcore.rules.compiler import compile_rules
from witchcore.rules.setting_up import set_up

Hearts = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "hearts.py"))["Hearts"]

PLAYOUTS = "compiled Hearts playouts, with their deals"
PEER = "OpenSpiel hearts rollouts, after the deal"
PLAIN = "the same Hearts in plain Python"
SEARCH = "compiled Hearts mcts, rollouts to the end"
TABLE = "Games in Python"
COMPARISONS = [(PLAYOUTS, PEER), (PLAYOUTS, PLAIN), (SEARCH, "OpenSpiel hearts ISMCTS, rollouts to the end")]
GAMES = wc.games(installed=False)
COMPARISONS += [(f"{name} reference, compiled", PEER) for name in GAMES]

SIMULATIONS = 2000
DEALS = 5
DECISIONS = 1_000_000


def bench_playouts(measure):
    game = wc.load(Hearts)
    decisions = game.playouts(20_000, seed=1).decisions.sum()
    measure(PLAYOUTS, lambda: game.playouts(20_000, seed=1, threads=1), decisions)


@pytest.mark.parametrize("name", GAMES)
def bench_compiled_reference(measure, name):
    game = wc.load(wc.reference.load(name).rules)
    games = round(DECISIONS / game.playouts(100, seed=0).decisions.mean())

    def work():
        return game.playouts(games, seed=1, threads=1)

    measure(f"{name} reference, compiled", work, work().decisions.sum())


def bench_plain_python(measure):
    game = wc.reference.load(Hearts)
    measure(PLAIN, lambda: game.playouts(100, seed=1), game.playouts(100, seed=1).decisions.sum())


def bench_openspiel(measure):
    root, lengths, _ = random_games("hearts", 20)
    measure(PEER, *rollouts(root, lengths.mean(), 4000))


def bench_mcts(measure):
    game, bot = wc.load(Hearts), wc.bots.Mcts(SIMULATIONS, seed=1)
    # A game without passing begins with a forced move, which needs no search.
    views = [game.new_state(seed, history=["pass left"]).view() for seed in range(DEALS)]
    measure(SEARCH, lambda: [bot(view) for view in views], DEALS * SIMULATIONS)


def bench_loading(benchmark, remark):
    benchmark.pedantic(lambda: compile_rules(set_up(Hearts, {"players": 4}, {})), rounds=5)
    remark(f"Compiling Hearts takes {benchmark.stats['median']:.2f} seconds.")
