"""Playouts in which every seat is the shipped network, against the same with `heuristic`, in decisions."""

import pytest

import witchcore as wc

TABLE = "Bots"
GAMES = wc.games()
COMPARISONS = [(f"{name} network playouts", f"{name} heuristic playouts") for name in GAMES]
DECISIONS = {"network": 60_000, "heuristic": 1_000_000}


@pytest.mark.parametrize("bot", DECISIONS)
@pytest.mark.parametrize("name", GAMES)
def bench_bot_playouts(measure, name, bot):
    game = wc.load(name)
    games = round(DECISIONS[bot] / game.playouts(20, seed=0, bots=bot).decisions.mean())

    def work():
        return game.playouts(games, seed=1, bots=bot, threads=1)

    measure(f"{name} {bot} playouts", work, int(work().decisions.sum()))
