"""The core and the reference, written apart, must agree at every step of games that either one plays."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import support
from support import BACK_ENDS, CONFIGS, HOOKS, lock_step, quirky, table_of


def same_amounts(core, reference):
    if core.current_player >= 0:
        amounts, legal = HOOKS[core.game.name].amounts, core.legal_names()
        assert amounts(table_of(core), legal) == amounts(table_of(reference), legal)


def test_the_back_ends_number_their_names_alike(config, game):
    name, options = config
    reference = support.loader("reference")(name, **options)
    assert (game.actions, game.outcomes) == (reference.actions, reference.outcomes)


@pytest.mark.parametrize("leader", BACK_ENDS)
def test_random_games(config, leader):
    for seed in range(2):
        lock_step(*config, seed, leader=leader, check=same_amounts)


@pytest.mark.parametrize("leader", BACK_ENDS)
def test_games_that_seek_rare_branches(config, leader):
    for seed, policy in enumerate(HOOKS[config[0]].seekers):
        lock_step(*config, seed, leader=leader, policy=policy)


def test_games_with_lopsided_moves_and_luck(config):
    name, options = config
    for seed in range(4):
        lock_step(name, options | HOOKS[name].medium, seed, policy=quirky(seed), chance="manual")


def test_the_core_s_playouts_are_games_of_the_reference(config, game):
    playouts = game.playouts(3, seed=1)
    for row in range(3):
        state = playouts.replay(row)
        support.replay_on_both(*config, state.history())
        assert tuple(np.flatnonzero(playouts.winners[row])) == state.winners()


# Changed cards and options, out to their limits


@pytest.mark.parametrize("name", HOOKS)
@settings(max_examples=40)
@given(data=st.data(), seed=st.integers(0, 2**64 - 1), leader=st.sampled_from(BACK_ENDS))
def test_games_with_changed_cards(name, data, seed, leader):
    options = data.draw(st.sampled_from([options for game, options in CONFIGS if game == name]))
    options = options | data.draw(st.fixed_dictionaries(HOOKS[name].changes))
    policy = data.draw(st.sampled_from([support.uniform, quirky(seed), *HOOKS[name].seekers]))
    lock_step(name, options, seed, leader=leader, policy=policy, check=same_amounts)
