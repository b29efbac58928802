"""`state.undo()`."""

import pickle
import random

import pytest

import witchcore as wc
from support import CHANCE, HOOKS, finish, walk


def short_game(name):
    return wc.load(name, **HOOKS[name].short)


def all_about(state):
    views = [state.view(seat) for seat in range(state.game.players)]
    return state.history(), state.table, state.legal_names(), state.ending, views, [v.events() for v in views]


def halfway(game, seed=1):
    """Give an unfinished state, and a game that goes on from it."""
    states = [state.clone() for state in walk(game.new_state(seed), seed=seed)]
    return states[len(states) // 2], states[-1]


def moves(state):
    actions = set(state.game.actions)
    return [step for step in state.history() if step in actions]


def endings(game):
    """Give finished games whose chance came about in every way that there is."""
    middle, end = halfway(game)
    return {
        "seeded": end,
        "replayed": end.record().replay(),
        "resumed": finish(middle.record().replay(seed=9)),
        "reseeded": finish(middle.clone(7)),
        "sampled": finish(middle.view().sample(3)),
        "chosen": finish(game.new_state(0, chance="manual")).clone(chance="auto"),
        "played out": middle.playouts(2, seed=4, bots="heuristic").replay(1),
    }


@pytest.mark.parametrize("name", wc.games())
def test_undo_gives_back_every_earlier_position(name):
    state = short_game(name).new_state(2)
    earlier = [all_about(now) for now in walk(state)][:-1]
    while earlier:
        state.undo()
        assert all_about(state) == earlier.pop()
    before = all_about(state)
    with pytest.raises(wc.IllegalActionError, match="no decision to take back"):
        state.undo()
    assert all_about(state) == before


@pytest.mark.parametrize("name", wc.games())
def test_the_same_moves_bring_the_same_cards(name):
    for how, end in endings(short_game(name)).items():
        state, rng = end.clone(), random.Random(0)
        for _ in moves(end):
            state.undo()
        for number, move in enumerate(moves(end)):
            # A detour and a pickle on the way change nothing.
            if number % 5 == 0:
                state.apply(rng.choice(state.legal_names()))
                state.undo()
                state = pickle.loads(pickle.dumps(state))
            state.apply(move)
        assert all_about(state) == all_about(end), how


@pytest.mark.parametrize("name", wc.games())
def test_chance_that_left_a_line_that_was_taken_back_is_kept_too(name):
    game = short_game(name)
    _, end = halfway(game)
    start = end.record().replay(seed=8)
    for _ in moves(end):
        start.undo()
    others = [start.playouts(1, seed=seed).replay(0) for seed in range(8)]
    others += [finish(start.clone(chance="manual"), seed=seed).clone(chance="auto") for seed in range(8)]
    for other in others:
        state = other.clone()
        for _ in moves(other):
            state.undo()
        for move in moves(other):
            state.apply(move)
        assert state.history() == other.history()


def test_a_new_seed_draws_anew_what_was_taken_back():
    state = wc.SchokoHexe().new_state(0, history=["card milk", "draw", "card sugar"])
    state.undo()
    drawn = set()
    for seed in range(1, 30):
        (twin := state.clone(seed)).apply("draw")
        drawn.add(twin.history()[2])
    assert len(drawn) > 3


@pytest.mark.parametrize("name", wc.games())
def test_with_manual_chance_undo_stops_at_the_decision(name):
    state, before = short_game(name).new_state(0, chance="manual"), None
    for now in walk(state):
        if before:
            (twin := now.clone()).undo()
            assert (twin.history(), twin.table, twin.chance) == (*before, "manual")
        if now.current_player != CHANCE:
            before = now.history(), now.table


@pytest.mark.parametrize("name", wc.games())
def test_a_sample_goes_back_to_where_it_began_and_no_further(name):
    middle, _ = halfway(short_game(name))
    sample = middle.view().sample(5)
    before = all_about(sample)
    sample.apply(sample.legal_actions()[0])
    sample.undo()
    assert all_about(sample) == before
    with pytest.raises(wc.IllegalActionError):
        sample.undo()


@pytest.mark.parametrize("name", wc.games())
def test_undo_leaves_views_and_copies_as_they_were(name):
    state, _ = halfway(short_game(name))
    twin, view, before = state.clone(), state.view(), all_about(state)
    for _ in range(3):
        state.undo()
    finish(state, seed=99)
    assert all_about(twin) == before
    assert view.events() == twin.view().events()
