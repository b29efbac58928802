"""Any argument gives an answer or a documented error, and an error changes nothing."""

import contextlib
import fractions
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import witchcore as wc
from api.common import ONE_OF_EACH, name_of, schoko_hexe
from support import finish

DOCUMENTED = (wc.WitchcoreError, TypeError)
GAME = schoko_hexe([2] * 6, 4)
PAIR = {"a": "random", "b": "heuristic"}
REPORT, STANDINGS = wc.simulate(GAME, 5, seed=1), wc.tournament(GAME, PAIR, games=4, seed=1)

#: No argument takes any of these. Python refuses even to print the longest numbers.
NEVER_VALID = [
    *(-(2**63) - 1, 2**64 + 1, 10**5000, -(10**5000), 1.0, float("nan"), 1j, fractions.Fraction(1)),
    *(
        True,
        np.True_,
        np.float32(1),
        np.array([98, 99]),
        np.array(1.5),
        b"draw",
        object(),
        ...,
        {None: 2},
        [[None]],
    ),
    *("\0", "\ud800", "draw\0", "mcts:\udfff", "mcts:\u0663", "x" * 100_000),
]
#: Small enough to be quick wherever they are valid.
ANYTHING = st.recursive(
    st.one_of(
        st.none(),
        st.integers(-3, 12),
        st.integers(0, 5).map(np.uint8),
        st.sampled_from(
            ["draw", "stop", "card milk", "auto", "manual", "random", "a", "b", "schoko_hexe", ""]
        ),
        st.text(st.characters(exclude_categories=()), max_size=5),
        st.sampled_from([value for value in NEVER_VALID if type(value) is not int]),
    ),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "b", "deck"]), inner),
    max_leaves=3,
)

#: Each takes a state of `GAME` and the value to try.
CALLS = {
    "load": lambda state, x: wc.load(x),
    "load players": lambda state, x: wc.load("brew_and_fool", players=x),
    "load emblem": lambda state, x: wc.BrewAndFool(emblem=x),
    "replace": lambda state, x: GAME.replace(players=x),
    "replace deck": lambda state, x: GAME.replace(cards={"deck": {"witch": x}}),
    "new_state seed": lambda state, x: GAME.new_state(x),
    "new_state chance": lambda state, x: GAME.new_state(chance=x),
    "new_state history": lambda state, x: GAME.new_state(history=x),
    "new_state step": lambda state, x: GAME.new_state(history=["card milk", x]),
    "apply": lambda state, x: state.apply(x),
    "clone seed": lambda state, x: state.clone(x),
    "clone chance": lambda state, x: state.clone(chance=x),
    "view": lambda state, x: state.view(x),
    "sample seed": lambda state, x: state.view().sample(x),
    "sample chance": lambda state, x: state.view().sample(chance=x),
    "playouts n": lambda state, x: state.playouts(x),
    "playouts seed": lambda state, x: GAME.playouts(1, seed=x),
    "playouts start": lambda state, x: state.playouts(1, start=x),
    "playouts bots": lambda state, x: state.playouts(1, bots=x),
    "playouts one bot": lambda state, x: GAME.playouts(1, bots=["random", x]),
    "replay": lambda state, x: state.playouts(2).replay(x),
    "answer": lambda state, x: state.playouts(1, bots=lambda view: x),
    "play game": lambda state, x: wc.play(x, "random"),
    "play seed": lambda state, x: wc.play(GAME, None, seed=x),
    "play start": lambda state, x: wc.play(GAME, None, start=x),
    "simulate game": lambda state, x: wc.simulate(x, 1),
    "simulate n": lambda state, x: wc.simulate(GAME, x),
    "simulate seed": lambda state, x: wc.simulate(GAME, 1, seed=x),
    "simulate executor": lambda state, x: wc.simulate(GAME, 1, executor=x),
    "report difference": lambda state, x: REPORT.difference(x),
    "tournament game": lambda state, x: wc.tournament(x, PAIR, games=2),
    "tournament entrants": lambda state, x: wc.tournament(GAME, x, games=2),
    "tournament entrant": lambda state, x: wc.tournament(GAME, {"a": "random", "b": x}, games=2),
    "tournament games": lambda state, x: wc.tournament(GAME, PAIR, games=x),
    "tournament lineup": lambda state, x: wc.tournament(GAME, PAIR, games=2, lineup=x),
    "standings difference": lambda state, x: STANDINGS.difference("a", x),
    "solve": lambda state, x: wc.solve(x),
    "action_values": lambda state, x: wc.solve(GAME).action_values(x),
    "named": lambda state, x: wc.bots.named(x),
    "bot seed": lambda state, x: wc.bots.Heuristic(x)(state.view()),
    "bot iterations": lambda state, x: wc.bots.Mcts(x)(state.view()),
    "bot reset": lambda state, x: wc.bots.Random().reset(x),
    "bot view": lambda state, x: wc.bots.Perfect()(x),
    "record steps": lambda state, x: wc.Record(GAME, x),
    "record replay": lambda state, x: state.record().replay(steps=x),
    "record json": lambda state, x: wc.Record.from_json(x),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_nonsense_is_refused_in_a_short_printable_message(call):
    state = GAME.new_state(1)
    before = pickle.dumps(state)
    for value in NEVER_VALID:
        with pytest.raises(DOCUMENTED) as caught:
            call(state, value)
        message = str(caught.value)
        assert message.isprintable(), ascii(message)
        assert len(message) < 400
        assert pickle.dumps(state) == before


@settings(max_examples=150)
@given(ANYTHING)
def test_any_value_is_used_or_refused(value):
    for call in CALLS.values():
        state = GAME.new_state(1)
        before = pickle.dumps(state)
        try:
            call(state, value)
        except DOCUMENTED:
            assert pickle.dumps(state) == before
        assert GAME.new_state(history=state.history()).table == state.table


@given(st.integers(-(2**70), 2**70) | st.sampled_from([-1, 0, 2**63, 2**64 - 1, 2**64]))
def test_a_number_is_used_exactly_when_it_is_in_range(number):
    for call, is_valid in (
        (lambda: GAME.new_state(number), 0 <= number < 2**64),
        (lambda: GAME.playouts(1, seed=number, start=number), 0 <= number < 2**64),
        (lambda: GAME.playouts(1, threads=number), number > 0),
        (lambda: wc.simulate(GAME, 1, threads=number), number > 0),
        (lambda: GAME.new_state(1).apply(number), number in (0, 1)),
        (lambda: GAME.new_state(1).view(number), number in (0, 1)),
    ):
        with contextlib.nullcontext() if is_valid else pytest.raises(wc.WitchcoreError):
            call()


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_names_an_entrant(name):
    standings = wc.tournament(GAME, {name: "random", f"{name} too": "random"}, games=2)
    assert standings[name].games == 2
    assert all(line.isprintable() for line in str(standings).split("\n"))


@st.composite
def damaged(draw, data):
    at = draw(st.integers(0, len(data) - 1))
    other = draw(st.binary(max_size=3) if isinstance(data, bytes) else st.text('"{}[],:019ae-', max_size=3))
    return data[:at] + other + data[at + draw(st.sampled_from([0, 1, len(other), len(data)])) :]


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
@given(data=st.data())
def test_a_damaged_state_or_view_is_refused(game, data):
    state = game.new_state(1)
    for value in (state, state.view(), state.view().sample(1)):
        restore, (_, intact) = value.__reduce__()
        payload = data.draw(damaged(intact))
        with contextlib.nullcontext() if payload == intact else pytest.raises(wc.RecordError):
            restore(game, payload)


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
@given(data=st.data())
def test_a_damaged_game_is_refused_or_is_another_game(game, data):
    restore, (*arguments, setup) = game.__reduce__()
    with contextlib.suppress(wc.RecordError):
        assert restore(*arguments, data.draw(damaged(setup))).playouts(1).replay(0).is_terminal


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
def test_the_bytes_of_one_game_are_refused_by_another(game):
    state = finish(game.new_state(1))
    for value in (state, state.view(0), state.view(0).sample(1)):
        restore, (_, payload) = value.__reduce__()
        for other in set(ONE_OF_EACH) - {game}:
            with pytest.raises(wc.RecordError):
                restore(other, payload)
