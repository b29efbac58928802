"""What users stored with format version 1 still opens. The files in `v1/` are never regenerated."""

import json
import pickle
from pathlib import Path

import pytest

import witchcore as wc

V1 = Path(__file__).with_name("v1")
pytestmark = pytest.mark.parametrize("name", wc.games())


def expected(name):
    return json.loads((V1 / f"{name}.json").read_text())


def stored(name):
    return pickle.loads((V1 / f"{name}.pickle").read_bytes())


def rest_of(state):
    """The steps that follow when every seat takes its last legal action and then its first, by turns."""
    before = len(state.history())
    while not state.is_terminal:
        state.apply(state.legal_actions()[len(state.history()) % 2 - 1])
    return state.history()[before:]


def includes(table, pinned):
    """Tables may gain fields."""
    return {field: table.to_dict()[field] for field in pinned} == pinned


def test_records(name):
    finished, unfinished = (record.replay() for record in wc.read_records(V1 / f"{name}.jsonl"))
    assert list(finished.winners()) == expected(name)["winners"]
    assert includes(unfinished.table, expected(name)["table"])


def test_card_files(name):
    assert wc.load(name, cards=V1 / f"{name}.toml", **expected(name)["options"]) == stored(name)["game"]


def test_states_go_on_with_the_same_cards(name):
    objects = stored(name)
    assert includes(objects["state"].table, expected(name)["table"])
    assert objects["record"] == objects["state"].record()
    assert rest_of(objects["state"])[:60] == expected(name)["rest"]
    assert rest_of(objects["sample"])[:60] == expected(name)["rest_of_sample"]


def test_views(name):
    objects = stored(name)
    assert objects["view"] == objects["state"].view() == objects["sample"].view()


def test_batches_results_and_bots(name):
    objects = stored(name)
    game, env = objects["game"], objects["env"]
    assert [env.state(lane).history() for lane in range(len(env))] == expected(name)["lanes"]
    assert list(objects["playouts"].replay(0).winners()) == expected(name)["winners"]
    assert objects["report"] == wc.simulate(game, 10, seed=1)
    assert sum(standing.games for standing in objects["standings"].values()) >= objects["standings"].games
    assert objects["bot"](objects["view"]) == wc.bots.Mcts(5, seed=1)(objects["view"])
