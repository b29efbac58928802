"""Batches with observations, masks and restarts, in steps a second.

Both sides replay random legal actions that were chosen beforehand, so only the environment is timed.
"""

import os

import numpy as np
import pytest
from replaying import replayed_steps

import witchcore as wc

GAMES = wc.games()
TABLE = "Batches"
COMPARISONS = [(f"{name} VecEnv", "pgx leduc_holdem") for name in GAMES]

LANES = 1024
STEPS = 400


@pytest.mark.parametrize("name", GAMES)
def bench_vec_env(measure, each_set, name):
    rewind, work = replayed_steps(wc.VecEnv(wc.load(name), LANES, threads=1), STEPS, reuse=False)
    measure(f"{name} VecEnv", work, LANES * STEPS, rewind)


@pytest.fixture
def one_core():
    """JAX has no setting for one thread, and the threads that it starts inherit this."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


def bench_pgx(measure, one_core):
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env, rng = pgx.make("leduc_holdem"), np.random.default_rng(1)
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    keys = list(jax.random.split(jax.random.PRNGKey(1), (STEPS // 4, LANES)))
    state = start = jax.jit(jax.vmap(env.init))(keys[0])
    actions = []
    for key in keys:
        masks = np.asarray(state.legal_action_mask)
        actions.append(jax.numpy.asarray((rng.random(masks.shape) * masks).argmax(axis=1)))
        state = step(state, actions[-1], key)

    def work():
        state = start
        for action, key in zip(actions, keys, strict=True):
            state = step(state, action, key)
        jax.block_until_ready(state)

    measure("pgx leduc_holdem", work, LANES * len(keys))
