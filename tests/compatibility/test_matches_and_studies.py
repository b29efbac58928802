"""Stored matches, sweeps, studies and float networks still open.

`PYTHONPATH=tests python THIS_FILE` wrote the file, and will not write it again.
"""

import gzip
import pickle
from pathlib import Path

import numpy as np

import witchcore as wc

FILE = Path(__file__).with_name("matches_and_studies.v3.pickle.gz")


def rest_of(match):
    """The steps of the whole game, when everyone goes on with their first choice."""
    while not match.is_over:
        name = match.waiting[0]
        match.answer(name, match.prompt(name).choices[0].name)
    return list(match.record().steps)


def lengths(game, bot):
    return game.playouts(20, seed=1, bots=bot).decisions.tolist()


def test_a_match_goes_on_from_the_middle_of_a_sealed_round():
    stored = pickle.loads(gzip.decompress(FILE.read_bytes()))
    match = wc.Match.from_json(stored["match"])
    assert list(match.waiting) == ["north"]
    assert rest_of(match) == stored["steps"]


def test_results_and_bots_give_what_they_gave(tmp_path):
    stored, game = pickle.loads(gzip.decompress(FILE.read_bytes())), wc.SchokoHexe()
    for result, expected in stored["results"]:
        assert result.to_dict().items() >= expected.items()
    (tmp_path / "n.safetensors").write_bytes(stored["network"])
    assert lengths(game, f"network:{tmp_path / 'n.safetensors'}") == stored["lengths"][0]
    assert lengths(game, stored["without"]) == stored["lengths"][1]


def things(folder):
    players = {"north": None, "east": None, "south": "heuristic"}
    match, game = wc.Match(wc.WitchsBrew(players=3, max_sets=1), players, seed=1), wc.SchokoHexe()
    while "east" in match.waiting:
        match.answer("east", match.prompt("east").choices[-1].name)
    sweep = wc.sweep(game, {"players": [2, 3]}, bots="random", games=50, seed=1)
    study = wc.study(game, bots="heuristic", games=50, seed=1)
    weights = np.random.default_rng(1).normal(size=(game.observation_size, len(game.actions) + game.players))
    network = wc.bots.Network.from_layers([(weights, weights[0])], game=game)
    network.save(folder / "n.safetensors")
    without = wc.bots.Without("heuristic", ["stop"])
    return {
        "match": match.to_json(),
        "steps": rest_of(match),
        "results": [(result, result.to_dict()) for result in (sweep, study)],
        "network": (folder / "n.safetensors").read_bytes(),
        "without": without,
        "lengths": [lengths(game, network), lengths(game, without)],
    }


if __name__ == "__main__":
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        data = pickle.dumps(things(Path(folder)), protocol=4)
    with FILE.open("xb") as file:
        file.write(gzip.compress(data, mtime=0))
