"""Every way to make a move refuses an illegal one."""

import ctypes
import pickle

import numpy as np
import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, name_of
from support import at_chance, finish


def illegal_name(state):
    return next(
        name for name in (*state.game.actions, *state.game.outcomes) if name not in state.legal_names()
    )


def test_a_refusal_says_what_was_tried_by_whom_and_what_is_legal(game):
    state = game.new_state(1)
    before, name = pickle.dumps(state), illegal_name(state)
    with pytest.raises(wc.IllegalActionError) as caught:
        state.apply(name, seat=state.current_player)
    for part in (name, f"seat {state.current_player}", state.legal_names()[0]):
        assert part in str(caught.value)
    assert pickle.dumps(state) == before


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
def test_a_refusal_lists_moves_only_if_they_are_no_secret_or_the_mover_asks(game):
    state, lanes = game.new_state(1), wc.VecEnv(game, 1, seed=1)
    lanes.reset()
    view, legal = state.view(), state.legal_names()
    compiled = wc.bots.Compiled.from_pointer(
        ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 2, ctypes.c_uint64)(lambda *_: 255)
    )
    batched = wc.bots.Batched(lambda _, masks: np.full(len(masks), 255))

    def refusal(attempt, *args, **options):
        with pytest.raises(wc.IllegalActionError) as caught:
            attempt(*args, **options)
        return pickle.loads(pickle.dumps(caught.value))

    for error in (
        refusal(state.apply, "nonsense"),
        refusal(game.new_state, history=[*state.history(), "nonsense"]),
        refusal(lanes.step, [255]),
        refusal(batched, view),
        *(refusal(state.playouts, 1, bots=bot) for bot in (lambda view: "nonsense", batched, compiled)),
    ):
        assert error.legal == legal
        assert {name in str(error).replace("255", "") for name in legal} == {game.name == "schoko_hexe"}
    for error in (
        refusal(state.apply, "nonsense", seat=view.seat),
        refusal(view.playouts, 1, first="nonsense"),
    ):
        assert error.legal == legal
        assert all(name in str(error) for name in legal)
    assert not refusal(state.apply, "nonsense", seat=(view.seat + 1) % game.players).legal


def test_a_refusal_of_chance_does_not_show_what_is_left_in_a_deck():
    state = wc.TricksAndWits().new_state(chance="manual")
    with pytest.raises(wc.IllegalActionError, match=r"^chance cannot give 'nonsense' now$") as caught:
        state.apply("nonsense")
    assert caught.value.legal == state.legal_names()


def test_every_entry_point_refuses_an_illegal_move(game):
    state = game.new_state(1)
    name = illegal_name(state)

    def cheat(view):
        return illegal_name(view)

    for attempt in (
        lambda: state.clone().apply(name),
        lambda: state.view().sample(1).apply(name),
        lambda: game.new_state(history=[*state.history(), name]),
        lambda: game.playouts(1, bots=cheat),
        lambda: state.playouts(1, bots=cheat),
        lambda: wc.play(game, cheat),
        lambda: wc.simulate(game, 1, bots=cheat),
        lambda: wc.tournament(game, {"cheat": cheat, "fair": "random"}, games=1),
    ):
        with pytest.raises(wc.IllegalActionError):
            attempt()
    with pytest.raises(wc.RecordError):
        wc.Record(game, [*state.history(), name])


def test_nothing_moves_after_the_end(game):
    state = finish(game.new_state(1))
    for attempt in (
        lambda: state.apply(0),
        lambda: state.view(0).sample(1).apply(0),
        lambda: game.new_state(history=[*state.history(), game.actions[0]]),
    ):
        with pytest.raises(wc.IllegalActionError):
            attempt()


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
@pytest.mark.parametrize("bot", ["random", "heuristic", "mcts:5"])
def test_a_built_in_bot_refuses_to_move_out_of_turn(game, bot):
    waiting = game.new_state(1)
    views = (
        at_chance(game).view(0),
        waiting.view((waiting.current_player + 1) % game.players),
    )
    for view in (*views, finish(waiting).view(0)):
        with pytest.raises(wc.IllegalActionError, match="not to move"):
            wc.bots.named(bot)(view)
