"""Random games on one thread against other programs that play the very same game, in decisions a second."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from peers import random_games

import witchcore as wc
from witchcore.cli import tight_loop

REFERENCE_GAMES = {"schoko_hexe": 500, "witchs_brew": 25, "tricks_and_wits": 80, "brew_and_fool": 80}
GAMES = list(REFERENCE_GAMES)
TABLE = "The same game"
COMPARISONS = [
    ("Pig example playouts", "OpenSpiel pig rollouts"),
    ("schoko_hexe playouts", "schoko_hexe in a tight Python loop"),
    *[(f"{name} playouts", f"{name} reference") for name in GAMES],
]

# `make bench` builds it.
RANDOM_PIG = Path(__file__).parents[1] / "target" / "release" / "examples" / "random_pig"


@pytest.fixture(scope="session")
def openspiel_pig():
    _, lengths, returns = random_games("pig", 20_000)
    return lengths, returns > 0


def bench_pig(measure, remark, openspiel_pig):
    """The time is that of the whole process."""
    games = 100_000

    def work():
        return subprocess.run([RANDOM_PIG, str(games)], capture_output=True, check=True).stdout.split()

    wins, decisions = map(int, work())
    their_lengths, their_wins = openspiel_pig
    for ours, theirs in [(wins, their_wins), (decisions, their_lengths)]:
        assert abs(ours / games - theirs.mean()) < 4 * theirs.std() / np.sqrt(len(theirs))
    remark(
        f"In our Pig the first seat wins {wins / games:.1%} of the games, which last {decisions / games:.1f} "
        f"decisions. In OpenSpiel's it is {their_wins.mean():.1%} and {their_lengths.mean():.1f}."
    )
    measure("Pig example playouts", work, decisions)


def bench_tight_loop(measure):
    game = wc.reference.load("schoko_hexe")

    def work():
        return tight_loop.play(game.cards["deck"], game.players, 15_000, seed=1)[1]

    measure("schoko_hexe in a tight Python loop", work, work())


@pytest.mark.parametrize("name", GAMES)
def bench_reference(measure, name):
    game = wc.reference.load(name)

    def work():
        return game.playouts(REFERENCE_GAMES[name], seed=1)

    measure(f"{name} reference", work, work().decisions.sum())
