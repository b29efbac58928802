from pathlib import Path
from runpy import run_path

import witchcore as wc
from api.test_payoffs import Stakes
from support.lockstep import example


def test_training_finds_the_high_payoff():
    stakes = wc.load(Stakes)
    settings = wc.training.Settings(lanes=64, horizon=8, minibatch=256)
    network = wc.train(stakes, steps=20_000, seed=1, settings=settings)
    assert network.analyze(stakes.new_state(0).view())["high"].weight > 0.9


def test_self_play_learns_to_bluff_at_the_right_odds():
    exploitability = run_path(Path(__file__).parents[2] / "benches" / "strength.py")["exploitability"]
    game = wc.load(example("kuhn_poker.py", "KuhnPoker"))
    settings = wc.training.Settings(lanes=128, horizon=32, minibatch=1024)
    # Uniform play can be exploited for 0.46 chips, and the best play that never mixes for 0.08.
    assert exploitability(game, wc.train(game, steps=400_000, seed=1, settings=settings)) < 0.05
