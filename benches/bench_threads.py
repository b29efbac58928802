"""The same work on one thread and on two, in games or steps a second."""

import pytest
from replaying import replayed_steps

import witchcore as wc

TABLE = "Threads"
COMPARISONS = [
    (f"{work}, 2 threads", f"{work}, 1 thread") for work in ("playouts", "tournament", "large batch")
]

pytestmark = pytest.mark.parametrize("threads", [1, 2])


def named(work, threads):
    return f"{work}, {threads} thread{'s' * (threads > 1)}"


def bench_playouts(measure, threads):
    # Memory that was never touched can be slow on a virtual machine. With one large result, the side that
    # runs first would pay for it alone.
    game, calls, games = wc.SchokoHexe(), 5, 1_000_000

    def work():
        for seed in range(calls):
            game.playouts(games, seed=seed, threads=threads)

    measure(named("playouts", threads), work, calls * games)


def bench_tournament(measure, threads):
    game, games, entrants = wc.BrewAndFool(), 30_000, {"heuristic": "heuristic", "random": "random"}

    def work():
        wc.tournament(game, entrants, games=games, seed=1, threads=threads)

    measure(named("tournament", threads), work, games)


def bench_large_batch(measure, threads):
    lanes, steps = 65_536, 30
    rewind, work = replayed_steps(wc.VecEnv(wc.BrewAndFool(), lanes, threads=threads), steps, reuse=True)
    measure(named("large batch", threads), work, lanes * steps, rewind)
