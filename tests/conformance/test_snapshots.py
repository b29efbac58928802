"""A view as a value: what it reports, its events, its key, and its copies."""

import copy
import json
import pickle

import pytest

import witchcore as wc
from conformance.witness import is_secret
from games.tricks_and_wits.hunt import LAYOUT
from support.positions import after, some_views, whole_game
from support.script import cards


def test_a_view_agrees_with_its_state_and_offers_moves_only_to_the_mover(game):
    for state, view in some_views(game, 60):
        for name in ("game", "current_player", "is_terminal", "is_truncated"):
            assert getattr(view, name) == getattr(state, name)
        assert (view.returns(), view.winners()) == (state.returns(), state.winners())
        is_to_move = view.seat == state.current_player
        assert view.legal_actions() == (state.legal_actions() if is_to_move else [])
        assert view.legal_names() == [game.actions[action] for action in view.legal_actions()]
        assert view.legal_mask().tolist() == [name in view.legal_names() for name in game.actions]
        assert (view.decision is None) == state.is_terminal
        assert state.is_terminal or (
            view.decision.kind in game.decision_kinds and view.decision.remaining > 0
        )


def test_a_view_stays_as_it_was_when_the_game_goes_on(game):
    state = game.new_state(1)
    view, pickled = state.view(), pickle.dumps(state.view())
    view.observation()[:] = 255
    view.legal_mask()[:] = False
    view.events().clear()
    for _ in range(3):
        state.apply(state.legal_actions()[0])
    assert pickle.dumps(view) == pickled
    assert view.observation().tolist() == pickle.loads(pickled).observation().tolist()
    assert view.legal_mask().any()
    assert view != state.view(view.seat)
    with pytest.raises(AttributeError):
        view.seat = 1
    with pytest.raises(AttributeError):
        view.table.hands = ()


def test_copies_of_a_view_are_equal_in_every_way(game):
    for _, view in some_views(game, 16):
        for twin in (pickle.loads(pickle.dumps(view)), copy.deepcopy(view)):
            assert (twin, hash(twin), twin.key(), str(twin)) == (view, hash(view), view.key(), str(view))
            assert pickle.dumps(twin.sample(1)) == pickle.dumps(view.sample(1))
            assert json.loads(json.dumps(twin.to_dict())) == view.to_dict()


def test_views_of_other_seats_and_games_differ():
    state = wc.SchokoHexe().new_state(chance="manual")
    assert state.view(0) != state.view(1)
    assert state.view(0) != wc.SchokoHexe(players=3).new_state(chance="manual").view(0)
    assert state.view(0) != state


def test_events_name_every_step_that_the_seat_saw_and_only_grow(game):
    states = whole_game(game, 0)
    history = states[-1].history()
    for seat in range(game.players):
        events = states[-1].view(seat).events()
        assert [actor for actor, _ in events] == [state.current_player for state in states[:-1]]
        for (actor, text), step in zip(events, history, strict=True):
            hidden = [f"{step.split()[0]} ?"] if is_secret(game, step) and actor != seat else []
            assert text.split("; ")[0] in (step, *hidden)
        assert states[len(history) // 2].view(seat).events() == events[: len(history) // 2]


@pytest.mark.parametrize(
    ("game", "one_way", "another"),
    [
        (wc.SchokoHexe(), "card milk, draw, card sugar", "card sugar, draw, card milk"),
        (
            wc.SchokoHexe(),
            "card milk, draw, card witch, card witch",
            "card witch, card milk, draw, card witch",
        ),
        (wc.WitchsBrew(), "spell copia, pick witch, pick druid", "spell copia, pick druid, pick witch"),
        (wc.TricksAndWits(), f"{cards(LAYOUT)}, deal 1, deal 3", f"{cards(LAYOUT)}, deal 3, deal 1"),
        (wc.BrewAndFool(), "card dew, card fern", "card fern, card dew"),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_key_ignores_the_path(game, one_way, another):
    first, second = after(game, one_way).view(0), after(game, another).view(0)
    assert first != second
    assert first.key() == second.key()
