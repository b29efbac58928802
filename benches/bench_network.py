"""Skilled play: playouts in which every seat is a network, and the search of `expert`.

The networks are those of witchcore 0.1, so that a smaller one cannot stand in for speed.
"""

import itertools
from pathlib import Path

import pytest

import witchcore as wc

TABLE = "Networks"
COMPARISONS = [
    pair
    for name in wc.games()
    for pair in (
        (f"{name} network playouts", "Colver rollouts"),
        (f"{name} expert, simulations", f"{name} network playouts"),
    )
]
DECISIONS = 200_000
SEARCHES = 20
SIMULATIONS = 800


def released(game):
    """Give the file of the network that was shipped for `game`: a kept one, or else today's."""
    name = f"{game.name}-{game.players}.safetensors"
    kept = Path(__file__).with_name("released") / name
    return kept if kept.exists() else Path(wc.__file__).parent / "bots" / "networks" / name


@pytest.mark.parametrize("name", wc.games())
def bench_network(measure, each_set, name):
    game = wc.load(name)
    bot = wc.bots.Network(released(game))
    games = round(DECISIONS / game.playouts(20, seed=0, bots=bot).decisions.mean())

    def work():
        return game.playouts(games, seed=1, bots=bot, threads=1)

    measure(f"{name} network playouts", work, int(work().decisions.sum()))


def open_choices(game):
    """Give views from all stages of games, in which the network has several moves in mind."""
    bot, trained = wc.bots.Heuristic(seed=1), wc.bots.Network(released(game), temperature=1)
    for seed in itertools.count():
        state = game.new_state(seed)
        while not state.is_terminal:
            view = state.view()
            if max(weight for weight, _ in trained.analyze(view).values()) < 0.9:
                yield view
            state.apply(bot(view))


@pytest.mark.parametrize("name", wc.games())
def bench_expert(measure, each_set, name):
    game = wc.load(name)
    bot = wc.bots.Expert(seed=1, network=released(game), simulations=SIMULATIONS)
    views = list(itertools.islice(open_choices(game), 0, 7 * SEARCHES, 7))
    measure(f"{name} expert, simulations", lambda: [bot(view) for view in views], SEARCHES * SIMULATIONS)
