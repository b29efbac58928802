"""An observation holds all that the table shows, with seats counted from the viewer."""

import math

import numpy as np

from support import HOOKS
from support.positions import some_views, spread, whole_game
from support.views import field, flags


def test_the_layout_tiles_the_observation(game):
    end = 0
    for where in game.observation_layout.values():
        assert (where.slice.start, where.slice.stop) == (end, end + math.prod(where.shape))
        end = where.slice.stop
    observation = game.new_state(0).view().observation()
    assert (observation.shape, observation.dtype) == ((end,), np.uint8)
    assert end == game.observation_size


def test_each_field_is_the_table_counted_from_the_viewer(game):
    for _, view in some_views(game, 160):
        seats = [(view.seat + k) % game.players for k in range(game.players)]
        kind, remaining = view.decision or (None, 0)
        assert field(view, "to_move") == flags(seats, view.current_player)
        assert field(view, "decision") == flags(game.decision_kinds, kind)
        assert field(view, "remaining") == [remaining]
        for name, expected in HOOKS[game.name].observed(view, view.table, seats):
            assert field(view, name) == expected, name


def test_views_that_differ_have_different_observations_and_keys(game):
    """The positions one step from a common parent are as alike as different positions get."""
    by_observation, by_key = {}, {}
    for number, state in enumerate(spread(whole_game(game, 0), 60)):
        for action in spread(state.legal_actions(), 8):
            child = state.clone()
            child.apply(action)
            view = child.view(number % game.players)
            shown = (view.table, view.current_player, view.decision, view.legal_actions())
            assert by_observation.setdefault((view.seat, view.observation().tobytes()), shown) == shown
            assert by_key.setdefault(view.key(), shown) == shown
    assert len(by_observation) > 20
