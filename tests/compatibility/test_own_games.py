"""What was stored of a user's own game still opens, with the program that was compiled then.

For a new `FORMAT`, add a file with `PYTHONPATH=tests python THIS_FILE`.
"""

import gzip
import pickle
from pathlib import Path

import witchcore as wc
from compatibility.write_fixtures import rest_of
from support.lockstep import define
from support.manual import ROOT
from witchcore.rules.own.game import FORMAT


def path_of(version):
    return Path(__file__).with_name(f"own_games.v{version}.pickle.gz")


def test_every_format_still_plays_on():
    for version in range(1, FORMAT + 1):
        for stored in pickle.loads(gzip.decompress(path_of(version).read_bytes())):
            state, record = stored["state"], stored["record"]
            assert stored["view"] == state.view()
            assert stored["table"].to_dict() == state.table.to_dict()
            assert stored["playouts"].replay(0).history() == list(record.steps)
            assert stored["report"].game == state.game
            assert rest_of(state) == stored["rest"]
            assert stored["view"].sample(1).playouts(1).decisions[0] > 0
            rules = define(stored["source"], stored["class"])
            assert wc.Record.from_json(stored["json"], rules=rules).steps == record.steps


def things(file, name):
    source = (ROOT / file).read_text(encoding="utf-8")
    game = wc.load(define(source, name))
    playouts = game.playouts(1, seed=1)
    record = playouts.replay(0).record()
    state = record.replay(steps=len(record.steps) * 2 // 3, seed=2)
    return {
        **{"source": source, "class": name, "json": record.to_json(), "record": record, "playouts": playouts},
        **{"state": state, "view": state.view(), "table": state.table, "rest": rest_of(state.clone())},
        "report": wc.simulate(game, 10, seed=1),
    }


if __name__ == "__main__":
    games = [("examples/keyhole.py", "Keyhole"), ("tests/support/traditional.py", "OhHell")]
    data = pickle.dumps([things(*game) for game in games], protocol=4)
    with path_of(FORMAT).open("xb") as file:
        file.write(gzip.compress(data, mtime=0))
