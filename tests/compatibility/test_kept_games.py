"""Version 0.1 kept each game of a Python bot as a pickled state. It wrote the file that is read here."""

import gzip
import pickle
from pathlib import Path

STORED = Path(__file__).with_name("v1_python_bots.pickle.gz")


def test_runs_from_the_deal_from_a_position_and_from_a_sample_still_replay():
    by_game = pickle.loads(gzip.decompress(STORED.read_bytes()))
    runs = [stored for runs in by_game.values() for stored in runs]
    assert len(runs) == 12
    for run, histories in runs:
        assert [run.replay(row).history() for row in range(len(run))] == histories
        assert len(run.trajectories()) == run.decisions.sum()
