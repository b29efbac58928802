"""Playouts in which every seat is the shipped network, against the same with `heuristic`, in decisions."""

import pytest

import witchcore as wc
from witchcore.bots import networks

TABLE = "Networks"
GAMES = [name for name in wc.games() if networks.shipped(wc.load(name))]
COMPARISONS = [(f"{name} network playouts", f"{name} heuristic playouts") for name in GAMES]
DECISIONS = 100_000


@pytest.mark.parametrize("name", GAMES)
def bench_network(measure, name):
    game = wc.load(name)
    games = round(DECISIONS / game.playouts(20, seed=0, bots="network").decisions.mean())

    def work():
        return game.playouts(games, seed=1, bots="network", threads=1)

    measure(f"{name} network playouts", work, int(work().decisions.sum()))
