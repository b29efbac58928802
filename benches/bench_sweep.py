"""A sweep against a loop that makes and simulates the same games, in games a second."""

import itertools

import witchcore as wc

TABLE = "From Python"
COMPARISONS = [("sweep", "simulate in a loop")]

GRID = {"players": [2, 3, 4], "cards.deck.witch": [10, 20, 30]}
GAMES = 10_000


def bench_sweep(measure):
    measure("sweep", lambda: wc.sweep(wc.SchokoHexe(), GRID, games=GAMES, seed=1, threads=1), 9 * GAMES)


def bench_loop(measure):
    def work():
        for players, witches in itertools.product(*GRID.values()):
            game = wc.SchokoHexe(players=players, cards={"deck": {"witch": witches}})
            wc.simulate(game, GAMES, seed=1, threads=1)

    measure("simulate in a loop", work, 9 * GAMES)
