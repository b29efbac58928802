"""The benchmarks' plain Python baseline plays the same game as the core."""

import numpy as np
import pytest

import witchcore as wc
from witchcore.cli import tight_loop

GAMES = 20_000


@pytest.mark.parametrize("players", [2, 5])
def test_it_has_the_win_rates_and_the_length_of_the_core(players):
    game = wc.SchokoHexe(players=players)
    deck = wc.reference.load("schoko_hexe").cards["deck"]
    wins, decisions = tight_loop.play(deck, players, GAMES, seed=1)
    core = game.playouts(500_000, seed=1)
    for count, column in zip([*wins, decisions], [*core.winners.T, core.decisions], strict=True):
        assert abs(count / GAMES - column.mean()) < 4 * column.std() / np.sqrt(GAMES)
