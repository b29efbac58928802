"""Samples are possible games, and taking one leaves the real game alone."""

import copy
import pickle

import pytest

import witchcore as wc
from conformance.truth import assert_conserved, assert_fits
from support import CHANCE, HOOKS, finish, walk
from support.positions import some_views, whole_game


def test_a_sample_fits_conserves_the_cards_and_gives_the_view_back(game):
    for seed, (state, view) in enumerate(some_views(game, 50)):
        sample = view.sample(seed, chance="manual")
        assert sample.view(view.seat) == view
        assert (sample.current_player, sample.history()) == (state.current_player, [])
        assert (sample.is_truncated, sample.winners()) == (state.is_truncated, state.winners())
        assert_conserved(sample)
        for seat in range(game.players):
            assert_fits(sample.view(seat), sample.table)


def test_samples_vary_with_the_seed_and_only_with_it(game):
    varied = 0
    for _, view in some_views(game, 24):
        assert pickle.dumps(view.sample(1)) == pickle.dumps(view.sample(1))
        varied += len({view.sample(seed, chance="manual").table for seed in range(5)}) > 1
    assert (varied >= 8) if HOOKS[game.name].secret_steps else (varied == 0)
    view = game.new_state(0).view()
    assert len({tuple(finish(view.sample(seed)).history()) for seed in range(3)}) == 3
    assert view.sample().seed != view.sample().seed


def test_a_sample_plays_to_the_end_and_pickles(game):
    for seed, (_, view) in enumerate(some_views(game, 8)):
        sample = view.sample(seed)
        assert sample.current_player != CHANCE
        restored = pickle.loads(pickle.dumps(sample))
        assert finish(sample).history() == finish(restored).history()
        assert_conserved(sample)
        for seat in range(game.players):
            assert_fits(sample.view(seat), sample.table)
            assert pickle.loads(pickle.dumps(sample)).view(seat) == restored.view(seat) == sample.view(seat)
        assert sample.view(view.seat).events()[: len(view.events())] == view.events()
        with pytest.raises(wc.RecordError, match="sample"):
            sample.record()


def test_other_seats_in_a_sample_know_only_their_own_cards_and_what_is_public(game):
    hooks = HOOKS[game.name]
    unseen = tuple(f"{verb} ?" for verb in hooks.secret_steps)
    for seed, (state, view) in enumerate(some_views(game, 10)):
        sample, real = view.sample(seed, chance="manual"), [state.view(seat) for seat in range(game.players)]
        diaries = [seen.events() for seen in real]
        for seat in set(range(game.players)) - {view.seat}:
            other = sample.view(seat)
            # Whatever is public, every real seat knows too.
            for sees_more in real:
                hooks.knows_no_more(other, other.table, sees_more.table)
            for (_, text), *texts in zip(other.events(), *diaries, strict=True):
                assert text.startswith(unseen) or all(seen.startswith(text) for _, seen in texts)


def test_samples_of_samples_go_on_without_limit(game):
    view = whole_game(game, 0)[20].view(0)
    nested = view
    for seed in range(500):
        nested = nested.sample(seed, chance="manual").view(0)
    assert nested == view


def test_searching_sampling_and_cloning_never_change_the_cards_to_come(game):
    expected = finish(game.new_state(7)).history()
    state, bots = game.new_state(7), (wc.bots.Random(), wc.bots.Heuristic(), wc.bots.Mcts(4))
    for number, _ in enumerate(walk(state)):
        if number % 15 == 0 and not state.is_terminal:
            view = state.view()
            for other in (view.sample(), state.clone(), state.clone(number), copy.deepcopy(state)):
                other.apply(bots[number // 15 % 3](other.view()))
            state.playouts(2, threads=1)
            bots[2](view)
    assert state.history() == expected
