"""What a `Compiled` bot reads, when it is compiled anew, and what Numba's own settings do to it."""

import math
import types

import numba
import numpy as np
import pytest

import witchcore as wc
from api.common import rows, run_python
from witchcore.bots import Compiled, _numba

GAME = wc.SchokoHexe()
VIEW = GAME.new_state(1).view()

# Each way to read a move: the code that it needs, the expression, and the statement that makes the move 1.
READS = {
    "global": ("MOVE = 0", "MOVE", "MOVE = 1"),
    "array": ("MOVES = (np.zeros(2, int),)", "MOVES[0][1]", "MOVES[0][1] = 1"),
    "module": ("tuning.MOVE = 0", "tuning.MOVE", "tuning.MOVE = 1"),
    "helper": ("MOVE = 0; move = numba.njit(lambda: MOVE); move()", "move()", "MOVE = 1"),
    "helper in a module": ("MOVE = 0; tuning.move = numba.njit(lambda: MOVE)", "tuning.move()", "MOVE = 1"),
    "typed helper": ("MOVE = 0.5; move = numba.njit('int64()')(lambda: MOVE)", "move()", "MOVE = 1.5"),
    "jitable": ("MOVE = 0; move = numba.extending.register_jitable(lambda: MOVE)", "move()", "MOVE = 1"),
    "ufunc": ("MOVE = 0; move = numba.vectorize(lambda x: x + MOVE)", "move(0)", "MOVE = 1"),
    "another helper": ("move = lambda: 0", "move()", "move = lambda: 1"),
}


@pytest.mark.parametrize(("before", "expression", "change"), READS.values(), ids=READS)
def test_each_run_sees_the_current_values(before, expression, change):
    scope = {"np": np, "numba": numba, "tuning": types.ModuleType("tuning")}
    exec(before, scope)
    bot = Compiled(eval(f"lambda observation, mask, rng: {expression}", scope))
    first = GAME.playouts(3, seed=1, bots=bot)
    exec(change, scope)
    assert set(GAME.playouts(3, seed=1, bots=bot).trajectories().actions) == {1}
    assert set(first.trajectories().actions) == {0}


def test_a_closure_is_compiled_once_for_each_value_and_reaches_a_batch_at_its_reset():
    bot = Compiled(lambda observation, mask, rng: int(observation.held.sum() >= limit))
    limit = 1
    env, compiled = wc.VecEnv(GAME, 20, seed=1, opponents=bot), _numba._cached.cache_info().misses
    for limit in (1, 4, 1, 4):

        def plain(view, limit=limit):
            return int(sum(view.table.held.values()) >= limit)

        assert rows(GAME.playouts(20, seed=1, bots=bot)) == rows(GAME.playouts(20, seed=1, bots=plain))
        expected = wc.VecEnv(GAME, 20, opponents=plain).reset(1)
        assert np.array_equal(env.reset(1).observations, expected.observations)
    assert _numba._cached.cache_info().misses == compiled + 1


def mixed(observation, mask, rng):
    if observation.held.sum() > 2:
        return 1
    return rng >> 63


def test_signed_and_unsigned_answers_mix_and_a_fraction_is_refused():
    signed = Compiled(lambda seen, mask, rng: 1 if seen.held.sum() > 2 else np.int64(rng >> 63))
    assert rows(GAME.playouts(50, seed=1, bots=Compiled(mixed))) == rows(
        GAME.playouts(50, seed=1, bots=signed)
    )
    with pytest.raises(TypeError, match=r"integer id, not 0\.5"):
        Compiled(lambda observation, mask, rng: 0.5)(VIEW)


def test_a_functions_own_options_are_kept():
    @numba.njit(error_model="numpy", locals={"small": numba.uint8})
    def bot(observation, mask, rng):
        small = 257
        return small if math.isinf(1.0 / observation.safe.sum()) else 0

    assert Compiled(bot)(VIEW) == 1


def test_numbas_own_overloads_and_recursion_work():
    def stub():
        raise NotImplementedError

    numba.extending.overload(stub)(lambda: lambda: 1)

    @numba.njit
    def down(steps):
        if steps == 0:
            return stub()
        return down(steps - 1)

    assert Compiled(lambda observation, mask, rng: down(3))(VIEW) == 1


def test_a_bot_plays_the_same_with_the_jit_disabled(monkeypatch):
    program = """
        import numba, numpy as np
        pick = numba.njit(lambda legal, rng: np.sort(legal)[rng % len(legal)])
        bot = wc.bots.Compiled(lambda seen, mask, rng: pick(np.flatnonzero(mask), rng + seen.deck.argmax()))
        print(wc.SchokoHexe().playouts(20, seed=1, bots=bot).decisions)
    """
    expected = run_python(program)
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert run_python(program) == expected
