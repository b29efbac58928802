import pickle

import numpy as np
import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, name_of
from support import at_chance, finish, walk


def test_a_state_reports_how_it_was_made(game):
    state = game.new_state(np.uint64(2**64 - 1), chance="manual")
    assert (state.game, state.seed, state.chance) == (game, 2**64 - 1, "manual")
    assert type(state.seed) is int
    first = wc.reference.load(game.name, **game.options).new_state(chance="manual").current_player
    assert (state.current_player, state.history(), state.winners()) == (first, [], ())
    assert state.returns() == (0.0,) * game.players


def test_a_seed_from_the_system_is_recorded(game):
    state = game.new_state()
    assert state.seed != game.new_state().seed
    assert finish(game.new_state(state.seed)).history() == finish(state).history()


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
def test_ids_names_mask_and_odds_agree(game):
    for state in walk(game.new_state(1, chance="manual")):
        ids, is_chance = state.legal_actions(), state.current_player == wc.CHANCE
        assert ids == sorted(set(ids))
        assert state.legal_names() == [(game.outcomes if is_chance else game.actions)[i] for i in ids]
        mask = state.legal_mask()
        assert (mask.dtype, mask.shape) == (bool, (len(game.actions),))
        assert np.flatnonzero(mask).tolist() == ([] if is_chance else ids)
        assert [outcome for outcome, _ in state.chance_outcomes()] == (ids if is_chance else [])
    assert (state.current_player, ids) == (wc.TERMINAL, [])


def test_clone_switches_the_chance_mode(game):
    manual = game.new_state(5, chance="manual")
    assert manual.clone(chance="auto").history() == game.new_state(5).history()
    assert manual.clone(6, chance="auto").history() == game.new_state(6).history()
    assert (manual.clone(6).chance, manual.clone(6).seed, manual.history()) == ("manual", 6, [])
    by_hand = game.new_state(5).clone(chance="manual")
    assert any(state.current_player == wc.CHANCE or state.is_terminal for state in walk(by_hand))


def test_a_copy_keeps_what_every_seat_knows(game):
    for number, state in enumerate(walk(game.new_state(2))):
        if number % 37 == 5:
            for twin in (state.clone(), pickle.loads(pickle.dumps(state))):
                assert (twin.table, twin.seed, twin.chance) == (state.table, state.seed, state.chance)
                assert all(twin.view(seat) == state.view(seat) for seat in range(game.players))


def test_copies_that_go_different_ways_keep_their_own_histories(game):
    for state in walk(game.new_state(3, chance="manual")):
        before = state.history()
        twins = {name: state.clone() for name in state.legal_names()[:3]}
        for name, twin in twins.items():
            twin.apply(name)
        assert [twin.history() for twin in twins.values()] == [[*before, name] for name in twins]
        assert state.history() == before


def test_a_view_needs_a_seat_when_none_is_to_move(game):
    for state in (at_chance(game), finish(game.new_state(1))):
        with pytest.raises(wc.OptionError, match="seat"):
            state.view()
        assert state.view(np.int8(1)).seat == 1
        for seat in (-1, game.players):
            with pytest.raises(wc.OptionError, match="seat"):
                state.view(seat)


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
def test_every_position_can_be_drawn(game):
    for state in walk(game.new_state(1, chance="manual")):
        assert str(state).startswith(game.title)
        assert "as seat 1 sees it" in str(state.view(1))
    assert str(state).splitlines()[-1].startswith("Over")


def test_a_returned_array_is_never_reused(game):
    state = game.new_state(1)
    makers = (state.legal_mask, state.view().legal_mask, state.view().observation)
    for make in (*makers, lambda: game.playouts(3, seed=1).returns):
        assert not np.shares_memory(make(), make())
