"""A short, real run of `wc.train`. The longer ones are in `tests/learning`."""

import subprocess
import sys

import witchcore as wc

TRAIN = """
import sys
import witchcore as wc
from witchcore.training import Settings

settings = Settings(lanes=64, horizon=32, minibatch=512)
wc.train(wc.SchokoHexe(), steps=80_000, seed=1, settings=settings, checkpoint=sys.argv[1])
"""


def test_a_short_run_saves_a_network_that_beats_random(tmp_path):
    path = tmp_path / "n.safetensors.gz"
    # JAX starts threads, which would make it unsafe for later tests to fork this process.
    subprocess.run([sys.executable, "-c", TRAIN, path], check=True)
    entrants = {"mine": f"network:{path}", "random": "random"}
    assert wc.tournament(wc.SchokoHexe(), entrants, games=4000, seed=2)["mine"].mean_return > 0.1


def test_a_sweep_and_a_study_train_networks_for_their_games():
    game = wc.SchokoHexe(cards={"deck": {"witch": 3}})
    (report,) = wc.sweep(game, {"cards.deck.witch": [4]}, train=1, games=20, seed=1)
    network = wc.train(report.game, steps=1, seed=1)
    assert report == wc.simulate(report.game, 20, bots=network, seed=1)
    study = wc.study(report.game, train=1, games=20, seed=1)
    assert list(study.reports) == ["random", "heuristic", "trained network"]
    assert study.reports["trained network"] == report
