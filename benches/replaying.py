"""Random legal actions for a `VecEnv`, chosen once and then played again."""

import numpy as np


def replayed_steps(env, steps, reuse):
    """Give a function that rewinds `env` and one that steps it, with `out=` if `reuse`."""
    rng, batch, actions = np.random.default_rng(1), env.reset(1), []
    for _ in range(steps):
        actions.append(((1 + rng.random(batch.masks.shape, np.float32)) * batch.masks).argmax(axis=1))
        batch = env.step(actions[-1])

    def rewind():
        env.reset(1)

    def work():
        for action in actions:
            env.step(action, batch if reuse else None)

    return rewind, work
