"""The same random games in vector lanes and one at a time, in decisions a second."""

import numpy as np
import pytest

import witchcore as wc
from witchcore import _core
from witchcore.core.seating import Plan

SCALAR_GAMES = {
    "schoko_hexe": 100_000,
    "witchs_brew": 5_000,
    "tricks_and_wits": 30_000,
    "brew_and_fool": 30_000,
}
STARTS = {"the opening": 0, "mid-game": 10}
TABLE = "Vector lanes"
COMPARISONS = [
    (f"{name} from {start}, lanes", f"{name} from {start}, scalar")
    for name in SCALAR_GAMES
    for start in STARTS
]


@pytest.mark.parametrize("path", ["lanes", "scalar"])
@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("name", SCALAR_GAMES)
def bench_lanes(measure, name, start, path):
    state, bot = wc.load(name).new_state(1, chance="auto" if STARTS[start] else "manual"), wc.bots.Random(1)
    for _ in range(STARTS[start]):
        state.apply(bot(state.view()))
    runner = _core.Runner(state, [_core.Bot.random(0)] * state.game.players, lanes=path == "lanes")
    plan = Plan(seed=1, start=0, games=SCALAR_GAMES[name] * (4 if path == "lanes" else 1))

    def work():
        return runner.tally(plan)[1]

    by_length = work()
    measure(f"{name} from {start}, {path}", work, np.dot(by_length, range(len(by_length))))
