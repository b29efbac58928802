"""Two games that differ only in what a seat has not seen must be one game to that seat."""

import pickle
import random

import pytest

import witchcore as wc
from conformance.witness import is_secret, seen
from support import CONFIGS, HOOKS, config_id, finish
from support.positions import some_views, spread, whole_game

HIDDEN = [config for config in CONFIGS if HOOKS[config[0]].secret_steps]
BOTS = (wc.bots.Random(seed=1), wc.bots.Heuristic(seed=1), wc.bots.Mcts(6, seed=1))


@pytest.fixture(scope="module", params=HIDDEN, ids=config_id)
def hidden_game(request):
    name, options = request.param
    return wc.load(name, **options)


def all_that_shows(view):
    is_to_move = view.current_player == view.seat
    return {
        "view": view,
        "hash": hash(view),
        "pickle": pickle.dumps(view),
        "text": (str(view), repr(view)),
        "dict": view.to_dict(),
        "events": view.events(),
        "key": view.key(),
        "observation": view.observation().tobytes(),
        "mask": view.legal_mask().tobytes(),
        # Equal samples also mean that the truth is no likelier for being true.
        "sample": pickle.dumps(view.sample(5)),
        "moves": [bot(view) for bot in BOTS if is_to_move],
    }


def look_alike(twin, seat, sight, steps):
    """Give `twin` after the first of `steps` that is legal and shows `sight` to `seat`, or `None`."""
    legal = twin.legal_names()
    for step in steps:
        if step in legal:
            following = twin.clone()
            following.apply(step)
            if seen(seat, twin, step, following) == sight:
                return following
    return None


def twins(states, history, fork, seat, rng):
    """Change the step at `fork`, and yield `(true, twin)` for as long as `seat` cannot tell them apart."""
    twin = states[fork]
    for i in range(fork, min(len(history), fork + 60)):
        step, others = history[i], []
        if is_secret(twin.game, step):
            others = [name for name in twin.legal_names() if name != step]
            rng.shuffle(others)
        sight = seen(seat, states[i], step, states[i + 1])
        twin = look_alike(twin, seat, sight, others[:3] if i == fork else [step, *others[:3]])
        if twin is None:
            return
        yield states[i + 1], twin


def test_what_a_seat_has_not_seen_changes_nothing_that_it_gets(hidden_game):
    rng, found = random.Random(0), []
    for seed in (0, 1):
        states = whole_game(hidden_game, seed)
        history = states[-1].history()
        forks = spread([i for i, step in enumerate(history) if is_secret(hidden_game, step)], 20)
        for number, fork in enumerate(forks):
            seat = (number + seed) % hidden_game.players
            found += [(seat, *pair) for pair in twins(states, history, fork, seat, rng)]
    assert all(true.view(seat) == twin.view(seat) for seat, true, twin in found)
    found = [(seat, true, twin) for seat, true, twin in found if true.table != twin.table]
    to_move = [(seat, true, twin) for seat, true, twin in found if true.current_player == seat]
    assert len(found) >= 100
    assert len(to_move) >= 15
    assert {seat for seat, _, _ in found} == set(range(hidden_game.players))
    for seat, true, twin in spread(found, 30) + spread(to_move, 15):
        assert all_that_shows(true.view(seat)) == all_that_shows(twin.view(seat)), (seat, twin.history())


@pytest.mark.parametrize("config", [each for each in HIDDEN if HOOKS[each[0]].sealed], ids=config_id)
def test_a_sealed_choice_is_hidden_from_every_other_seat(config):
    hidden_game = wc.load(config[0], **config[1])
    sealing, compared = HOOKS[hidden_game.name].sealed, 0
    choosing = [state for state in whole_game(hidden_game, 0)[:-1] if state.view(0).decision.kind == sealing]
    for state in spread(choosing, 12):
        names = state.legal_names()
        first, second = state.clone(), state.clone()
        first.apply(names[0])
        second.apply(names[-1])
        if len(names) == 1 or first.view(0).decision is None or first.view(0).decision.kind != sealing:
            continue
        compared += 1
        for seat in range(hidden_game.players):
            if seat == state.current_player:
                assert first.view(seat).key() != second.view(seat).key()
            else:
                assert all_that_shows(first.view(seat)) == all_that_shows(second.view(seat))
    assert compared >= 3


def test_what_a_seat_has_seen_it_never_forgets(game):
    states = whole_game(game, 0)
    history, compared = states[-1].history(), 0
    for i in spread(range(len(history)), 30):
        for step in [name for name in states[i].legal_names() if name != history[i]][:1]:
            other = states[i].clone()
            other.apply(step)
            for seat in range(game.players):
                if seen(seat, states[i], step, other) != seen(seat, states[i], history[i], states[i + 1]):
                    compared += 1
                    assert other.view(seat).events() != states[i + 1].view(seat).events()
    assert compared >= 10


def test_a_view_does_not_tell_the_seed_or_the_chance_mode(game):
    for state, view in some_views(game, 8):
        assert all_that_shows(state.clone(99).view(view.seat)) == all_that_shows(view)
    automatic = finish(game.new_state(3))
    by_hand = game.new_state(4, chance="manual", history=automatic.history())
    assert all_that_shows(automatic.view(0)) == all_that_shows(by_hand.view(0))
