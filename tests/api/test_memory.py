"""The memory of batched and compiled bots, and the params of compiled ones."""

import ctypes
import pickle

import numpy as np
import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, name_of, rows
from support.own_games import KuhnPoker
from witchcore.bots import _numba

GAME = wc.SchokoHexe(players=3)
DRAW, STOP = 0, 1


# One rule for any game, in three forms: a running total of all its choices picks among the legal moves.
class Plain:
    def reset(self, seed):
        self.moves = self.total = 0.0

    def __call__(self, view):
        legal = view.legal_actions()
        self.moves += 1
        self.total += 0.1 * self.moves + len(legal)
        return legal[int(self.total) % len(legal)]


def in_bulk(observations, masks, memory):
    memory[:, 0] += 1
    memory[:, 1] += 0.1 * memory[:, 0] + masks.sum(axis=1)
    rank = memory[:, 1].astype(int) % masks.sum(axis=1)
    return (masks.cumsum(axis=1) > rank[:, None]).argmax(axis=1)


def one_at_a_time(observation, mask, rng, memory):
    memory[0] += 1
    memory[1] += 0.1 * memory[0] + mask.sum()
    rank = int(memory[1]) % mask.sum()
    for action in range(len(mask)):
        rank -= mask[action]
        if rank < 0:
            break
    return action


def stop_at(observation, mask, rng, params):
    return STOP if observation.held.sum() >= params[0] else DRAW


BATCHED, COMPILED = wc.bots.Batched(in_bulk, memory=2, size=5), wc.bots.Compiled(one_at_a_time, memory=3)
each_form = pytest.mark.parametrize("bot", [BATCHED, COMPILED], ids=["batched", "compiled"])


def moves(run):
    return run.trajectories().actions.tolist()


@each_form
@pytest.mark.parametrize("game", [GAME, *ONE_OF_EACH[2:], wc.load(KuhnPoker)], ids=name_of)
def test_one_rule_plays_the_same_games_in_every_form(game, bot):
    wanted = game.playouts(70, seed=1, bots=Plain())
    run = game.playouts(70, seed=1, bots=bot, threads=2)
    assert (rows(run), moves(run)) == (rows(wanted), moves(wanted))
    assert run.replay(69).history() == wanted.replay(69).history()


@each_form
def test_it_holds_at_a_mixed_table_in_samples_and_under_a_ban(bot):
    view = GAME.new_state(1).view()

    def played(form):
        mixed, banned = [form, BATCHED, COMPILED], wc.bots.Without(form, "stop")
        return (
            moves(GAME.playouts(20, seed=1, bots=mixed)),
            moves(view.playouts(20, seed=1, first="stop", bots=form)),
            moves(GAME.playouts(5, seed=1, bots=[banned, form, "random"])),
            wc.play(GAME, form, seed=2).history(),
        )

    assert played(bot) == played(Plain())


@each_form
def test_it_holds_in_lanes_and_through_their_pickle(bot):
    def played(form):
        envs = wc.VecEnv(GAME, 7, seed=1, opponents=form)
        seen = [envs.reset().observations.tolist()]
        for step in range(30):
            envs = pickle.loads(pickle.dumps(envs)) if step == 9 else envs
            seen.append(envs.step([step % 2] * 7).observations.tolist())
        return seen

    assert played(bot) == played(Plain())


@each_form
def test_it_holds_in_a_match_that_is_undone_and_stored(bot):
    def played(form):
        match = wc.Match(GAME, {"person": None, "a": form, "b": form}, seed=3)
        for _ in range(3):
            match.answer("person", "stop")
        match.undo("person")
        match = wc.Match.from_json(match.to_json(), bots={"a": form, "b": form})
        while not match.is_over:
            match.answer("person", "stop")
        return match.record().steps

    assert played(bot) == played(Plain())


def test_asking_a_failed_batch_again_does_not_count_twice():
    def fragile(observations, masks, memory):
        answer = in_bulk(observations, masks, memory)
        assert (GAME.unpack(observations)["held"].sum(axis=1) < 3).all()
        return answer

    def play(size):
        entrants = {"fragile": wc.bots.Batched(fragile, memory=2, size=size), "random": "random"}
        standings = wc.tournament(GAME, entrants, games=60, seed=1, on_error="random")
        return standings["fragile"], standings.faults["fragile"]

    assert play(1) == play(64)


def test_a_function_cannot_hide_a_bot_with_memory():
    with pytest.raises(TypeError, match="memory would cross"):
        GAME.playouts(1, bots=lambda view: BATCHED(view))


def test_other_params_compile_nothing_and_leave_the_bot_alone():
    given = np.array([2.0])
    bot = wc.bots.Compiled(stop_at, params=given)
    given[0] = 9
    first, compiled = rows(GAME.playouts(20, seed=1, bots=bot)), _numba._cached.cache_info().misses
    for limit in (1, 2, 3):
        twin = pickle.loads(pickle.dumps(bot.with_params([limit])))
        plain = lambda view, limit=limit: STOP if sum(view.table.held.values()) >= limit else DRAW  # noqa: E731
        assert rows(GAME.playouts(20, seed=1, bots=twin)) == rows(GAME.playouts(20, seed=1, bots=plain))
    assert _numba._cached.cache_info().misses == compiled
    assert first == rows(GAME.playouts(20, seed=1, bots=bot.with_params([2])))
    assert repr(bot) == "Compiled(stop_at, params=[2.0])"


def test_params_come_before_memory_in_numba_and_in_c():
    def alternate(observation, mask, rng, params, memory):
        memory[0] += params[1, 0]
        return int(memory[0]) % 2

    def in_c(observation, mask, rng, params, memory):
        memory[0] += params[2]
        return int(memory[0]) % 2

    def in_arrays(observations, masks, memory):
        memory += 0.4
        return memory[:, 0].astype(int) % 2

    floats, params = ctypes.POINTER(ctypes.c_double), [[9, 9], [0.4, 9]]
    kind = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_uint64, floats, floats)
    wanted = moves(GAME.playouts(10, seed=1, bots=wc.bots.Batched(in_arrays, memory=1)))
    for make, function in ((wc.bots.Compiled, alternate), (wc.bots.Compiled.from_pointer, kind(in_c))):
        assert moves(GAME.playouts(10, seed=1, bots=make(function, params=params, memory=1))) == wanted
    with pytest.raises(TypeError, match="takes four arguments, not 5"):
        wc.bots.Compiled.from_pointer(kind(in_c), memory=1)


def test_the_arrays_cannot_be_overrun_and_params_cannot_be_changed():
    def overruns(observation, mask, rng, params, memory):
        return int(memory[int(params[0])])

    def writes(observation, mask, rng, params):
        params[0] += 1
        return 0

    with pytest.raises(IndexError):
        GAME.playouts(1, seed=1, bots=wc.bots.Compiled(overruns, params=[2], memory=2))
    with pytest.raises(wc.BotError, match="readonly"):
        GAME.playouts(1, seed=1, bots=wc.bots.Compiled(writes, params=[0]))


def test_bad_settings_are_refused():
    for make, error, cause in (
        (lambda: wc.bots.Batched(in_bulk, memory=-1), wc.OptionError, "memory must be from 0"),
        (lambda: wc.bots.Compiled(stop_at, memory=1.5), TypeError, "memory must be an integer"),
        (lambda: wc.bots.Compiled(stop_at, params={"a": 1}), TypeError, "list or array of numbers"),
        (lambda: wc.bots.Compiled(stop_at, params=[[1], [2, 3]]), TypeError, "list or array of numbers"),
        (lambda: wc.bots.Compiled(stop_at, params=[1, np.nan]), wc.OptionError, "entry 1 is NaN"),
        (lambda: wc.bots.Compiled(stop_at, params=[1]).with_params([1, 2]), wc.OptionError, r"shape \(1,\)"),
        (lambda: COMPILED.with_params([1]), wc.OptionError, "has no params"),
    ):
        with pytest.raises(error, match=cause):
            make()
