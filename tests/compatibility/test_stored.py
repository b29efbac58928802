"""What users have stored still opens. `write_fixtures.py` adds files, and none is ever regenerated."""

import json
import pickle
from pathlib import Path

import pytest

import witchcore as wc
from compatibility.write_fixtures import rest_of
from support import specs
from witchcore.tools import read_save

#: Each set of files, as its path without the ending.
SETS = [path.with_suffix("") for path in sorted(Path(__file__).parent.glob("v*/*.pickle"))]


@pytest.fixture(params=SETS, ids=lambda stem: f"{stem.parent.name}-{stem.name}")
def stem(request):
    return request.param


def expected(stem):
    return json.loads(stem.with_suffix(".json").read_text())


def stored(stem):
    return pickle.loads(stem.with_suffix(".pickle").read_bytes())


def includes(table, pinned):
    """Tables may gain fields."""
    return {field: table.to_dict()[field] for field in pinned} == pinned


def test_every_game_has_stored_files():
    assert {stem.name for stem in SETS} == set(wc.games()), "run tests/compatibility/write_fixtures.py"


def test_records(stem):
    finished, unfinished = (record.replay() for record in wc.read_records(stem.with_suffix(".jsonl")))
    assert list(finished.winners()) == expected(stem)["winners"]
    assert includes(unfinished.table, expected(stem)["table"])
    assert finished.game == unfinished.game == stored(stem)["game"]


def test_card_files(stem):
    game = wc.load(stem.name, cards=stem.with_suffix(".toml"), **expected(stem)["options"])
    assert game == stored(stem)["game"]


def test_states_go_on_with_the_same_cards(stem):
    objects = stored(stem)
    assert includes(objects["state"].table, expected(stem)["table"])
    assert objects["record"] == objects["state"].record()
    assert rest_of(objects["state"])[:60] == expected(stem)["rest"]
    assert rest_of(objects["sample"])[:60] == expected(stem)["rest_of_sample"]


def test_views(stem):
    objects = stored(stem)
    assert objects["view"] == objects["state"].view() == objects["sample"].view()


def test_batches_results_and_bots(stem):
    objects = stored(stem)
    game, env = objects["game"], objects["env"]
    assert [env.state(lane).history() for lane in range(len(env))] == expected(stem)["lanes"]
    assert list(objects["playouts"].replay(0).winners()) == expected(stem)["winners"]
    assert objects["report"] == wc.simulate(game, 10, seed=1)
    assert sum(standing.games for standing in objects["standings"].values()) >= objects["standings"].games
    assert objects["bot"](objects["view"]) == wc.bots.Mcts(5, seed=1)(objects["view"])


@pytest.mark.parametrize("stem", [stem for stem in SETS if stem.with_suffix(".save").exists()], indirect=True)
def test_saves_tables_and_reference_states(stem):
    objects = stored(stem)
    save = read_save(str(stem.with_suffix(".save")))
    state = save.record.replay(seed=save.seed)
    assert state.game == objects["game"]
    assert objects["table"] == state.table
    assert objects["reference"].history() == state.history()
    assert objects["reference"].game.options == state.game.options
    assert rest_of(state)[:60] == expected(stem)["rest"]


def test_a_released_network_plays_the_games_that_it_did():
    file = Path(__file__).parents[2] / "benches" / "released" / "witchs_brew-4.safetensors"
    game = wc.WitchsBrew(cards=specs.find("witchs_brew").released_card_file(1))
    run = game.playouts(12, seed=1, bots=wc.bots.Network(file))
    assert run.decisions.tolist() == [320, 377, 320, 309, 320, 310, 371, 376, 313, 322, 320, 366]
    assert run.returns.argmax(axis=1).tolist() == [2, 2, 2, 1, 2, 0, 3, 1, 1, 2, 2, 3]
