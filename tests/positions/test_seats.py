"""`state.apply(action, seat=)`, `view.to_dict(events=)` and `game.unpack`."""

import json

import numpy as np
import pytest

import witchcore as wc
from support import CHANCE, TERMINAL
from support.positions import some_views


def test_only_the_seat_to_move_may_move_and_no_refusal_shows_a_card(game):
    for state, _ in some_views(game, 16):
        mover, history = state.current_player, state.history()
        cause = {CHANCE: "chance comes first", TERMINAL: "the game is over"}.get(mover, f"seat {mover} is")
        # The words must not tell a legal move from an illegal one, or a hand could be found by trying.
        tries = [
            *state.legal_names()[:2],
            *state.legal_actions()[:1],
            *game.actions[::7],
            "nonsense",
            -1,
            2**70,
        ]
        for seat in set(range(game.players)) - {mover}:
            for action in tries:
                with pytest.raises(wc.IllegalActionError) as refusal:
                    state.apply(action, seat=seat)
                assert str(refusal.value) == f"seat {seat} is not to move: {cause}"
        assert state.history() == history
        if mover >= 0:
            (twin := state.clone()).apply(state.legal_names()[0], seat=np.int64(mover))
            assert twin.history() == [*history, state.legal_names()[0]]


@pytest.mark.parametrize("action", [None, 1.0, True, b"play 1", ["play 1"]])
def test_a_move_of_the_wrong_type_shows_no_hand(action):
    state = wc.TricksAndWits().new_state(1)
    with pytest.raises(TypeError) as refusal:
        state.apply(action, seat=1)
    assert not any(name in str(refusal.value) for name in state.legal_names())


@pytest.mark.parametrize(
    ("seat", "error"),
    [(2, wc.OptionError), (-1, wc.OptionError), (256, wc.OptionError), ("0", TypeError), (False, TypeError)],
)
def test_a_seat_that_is_not_at_the_table_is_refused(seat, error):
    state = wc.SchokoHexe().new_state(1)
    history = state.history()
    with pytest.raises(error, match="seat must be"):
        state.apply("draw", seat=seat)
    assert state.history() == history


def test_events_can_be_left_out(game):
    for _, view in some_views(game, 4):
        whole = json.loads(json.dumps(view.to_dict()))
        assert whole.pop("events") == [list(event) for event in view.events()]
        assert view.to_dict(events=False) == whole


def test_unpack_gives_the_layouts_fields(game):
    observations = np.stack([view.observation() for _, view in some_views(game, 6)])
    strided, cube = observations[::2], observations.reshape(2, 3, -1)
    for array in (observations, observations[1], observations[:0], strided, cube):
        records = game.unpack(array)
        assert records.dtype.names == tuple(game.observation_layout)
        for name, field in game.observation_layout.items():
            expected = array[..., field.slice].reshape(*array.shape[:-1], *field.shape)
            assert np.array_equal(records[name], expected)
    assert (game.unpack(np.asfortranarray(observations)) == game.unpack(observations)).all()


def test_unpack_refuses_what_is_no_observation():
    game = wc.SchokoHexe()
    with pytest.raises(TypeError, match="uint8"):
        game.unpack(np.zeros(game.observation_size, np.float32))
    for shape in [(), (3,), (game.observation_size, 2)]:
        with pytest.raises(wc.OptionError, match="an observation has"):
            game.unpack(np.zeros(shape, np.uint8))
