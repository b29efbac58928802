"""A seat believes nothing false, and knows all that the rules show it."""

import pytest

from conformance.truth import assert_fits
from support.positions import whole_game


@pytest.mark.parametrize("seed", [0, 1])
def test_the_truth_fits_what_each_seat_knows_at_every_step(game, seed):
    for state in whole_game(game, seed):
        truth = state.table
        for seat in range(game.players):
            assert_fits(state.view(seat), truth)
