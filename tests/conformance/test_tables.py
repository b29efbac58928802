"""Tables are built as they are read, and are frozen dataclasses all the same."""

import copy
import dataclasses
import json
import pickle

import numpy as np
import pytest

import witchcore as wc
from support import walk
from witchcore import _core


def some_views(game):
    return [
        state.view(step % game.players) for step, state in enumerate(walk(game.new_state(1))) if step % 9 == 0
    ]


def fresh(view):
    return pickle.loads(pickle.dumps(view)).table


def test_a_table_that_was_never_read_behaves_as_a_whole_dataclass(game):
    for view in some_views(game)[::3]:
        names = [field.name for field in dataclasses.fields(fresh(view))]
        values = {name: getattr(fresh(view), name) for name in reversed(names)}
        whole = type(view.table)(**values)
        assert fresh(view) == whole == dataclasses.replace(fresh(view)) == copy.copy(fresh(view))
        assert (hash(fresh(view)), repr(fresh(view)), vars(fresh(view))) == (hash(whole), repr(whole), values)
        assert dataclasses.asdict(fresh(view)) == dataclasses.asdict(whole)
        for protocol in (0, pickle.HIGHEST_PROTOCOL):
            assert pickle.loads(pickle.dumps(fresh(view), protocol)) == whole
    assert all(field.default is dataclasses.MISSING for field in dataclasses.fields(whole))
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(fresh(view), names[0], None)


def test_the_native_dict_and_json_are_the_fields_as_plain_values(game):
    for view in some_views(game):
        expected = dataclasses.replace(view.table).to_dict()
        assert view.table.to_dict() == expected
        assert json.loads(_core.Messages().move_line(view))["table"] == expected


def test_a_table_keeps_its_moment_when_the_game_goes_on(game):
    state = game.new_state(1)
    unread, expected = state.table, state.table.to_dict()
    for _ in walk(state):
        pass
    assert dataclasses.replace(unread).to_dict() == expected != state.table.to_dict()


def test_what_has_not_changed_is_shared():
    state = wc.WitchsBrew().new_state(1)
    before = state.view().table.cauldrons
    state.apply("pick witch")
    assert state.view().table.cauldrons is before


def test_messages_give_each_event_once(game):
    reader, read = _core.Messages(), []
    for step, state in enumerate(walk(game.new_state(1))):
        read += (
            json.loads(reader.end_line(state.view(1)))["events"] if step % 3 == 0 or state.is_terminal else []
        )
    assert read == state.view(1).to_dict()["events"]


def test_unpack_names_the_fields(game):
    observations = np.stack([view.observation() for view in some_views(game)])
    records = game.unpack(observations)
    for name, (where, shape) in game.observation_layout.items():
        assert np.array_equal(records[name], observations[:, where].reshape(-1, *shape))
        assert np.array_equal(getattr(game.unpack(observations[-1]), name), records[name][-1])
        assert np.array_equal(game.unpack(observations[None, ::2])[name][0], records[name][::2])
