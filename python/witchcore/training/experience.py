"""Playing games with the current network, and working out what each decision was worth."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from witchcore import Batch, VecEnv
from witchcore.training.model import Layers, forward


class Experience(NamedTuple):
    """Decisions to learn from, a row each."""

    observations: NDArray[np.uint8]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int32]
    #: Of the action, under the network that chose it.
    log_probabilities: NDArray[np.float32]
    #: How much better the action turned out than the network expected, in standard deviations.
    advantages: NDArray[np.float32]
    #: What the values should have been, counting clockwise from the mover.
    targets: NDArray[np.float32]


@jax.jit
def _act(
    layers: Layers, observations: jax.Array, masks: jax.Array, uniforms: jax.Array
) -> tuple[jax.Array, jax.Array, jax.Array]:
    log_policy, values = forward(layers, observations, masks)
    # One random number a row is several times cheaper than `jax.random.categorical`'s one an action.
    cumulative = jnp.where(masks, jnp.exp(log_policy) @ jnp.tri(masks.shape[1]).T, -1)
    # The odds are scaled by their own sum, which a GPU's rounding leaves short of 1.
    actions = jnp.argmax(cumulative >= uniforms[:, None] * cumulative.max(axis=1, keepdims=True), axis=1)
    return actions, jnp.take_along_axis(log_policy, actions[:, None], axis=1)[:, 0], values


def collect(
    env: VecEnv[Any], batch: Batch, layers: Layers, horizon: int, trace_decay: float, rng: np.random.Generator
) -> tuple[Experience, Batch]:
    """Play `horizon` steps on from `batch`. Give the decisions that had a choice, and the last batch."""

    def act(batch: Batch) -> list[NDArray[Any]]:
        uniforms = rng.random(len(env), np.float32)
        return [np.asarray(array) for array in _act(layers, batch.observations, batch.masks, uniforms)]

    steps = []
    for _ in range(horizon):
        actions, log_probabilities, values = act(batch)
        after = env.step(actions)
        seen = batch.observations, batch.masks, batch.seats
        steps.append((*seen, actions, log_probabilities, values, after.rewards, after.terminated))
        batch = after
    observations, masks, seats, actions, log_probabilities, values, rewards, ended = map(
        np.stack, zip(*steps, strict=True)
    )
    # A network's values run from -1 to 1, and the engine takes them back to the game's own units.
    lowest, highest = env.game.return_range
    rewards = (rewards - (highest + lowest) / 2) / ((highest - lowest) / 2)
    if rewards.ndim == 2:
        rewards = rewards[..., None] * _shares(env.game.teams)[seats]
    chosen = masks.sum(axis=2, dtype=np.uint8) > 1
    targets = np.asarray(
        lambda_returns(seats, chosen, values[..., 0], rewards, ended, batch.seats, act(batch)[2], trace_decay)
    )[chosen]
    advantages = targets[:, 0] - values[chosen][:, 0]
    if len(advantages) > 1:
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    played = (array[chosen] for array in (observations, masks, actions, log_probabilities))
    return Experience._make([*played, advantages, targets]), batch


def _shares(teams: tuple[int, ...]) -> NDArray[np.float32]:
    """For each seat, what every seat gets on average when that one gets 1."""
    together = np.equal.outer(teams, teams)
    return np.where(together, 1, -together.sum(1, keepdims=True) / (~together).sum(1, keepdims=True)).astype(
        "f4"
    )


@jax.jit
def lambda_returns(
    seats: jax.Array,
    chosen: jax.Array,
    own_values: jax.Array,
    rewards: jax.Array,
    ended: jax.Array,
    last_seats: jax.Array,
    last_values: jax.Array,
    trace_decay: float,
) -> jax.Array:
    """Give every seat's λ-return after each step, counting clockwise from the mover.

    A seat's return leans only on its own later estimates, since no other seat knows its cards.
    """
    players = jnp.arange(rewards.shape[-1])

    def turned(by_seat: jax.Array, first: jax.Array) -> jax.Array:
        return jnp.take_along_axis(by_seat, (players + first[:, None]) % len(players), axis=1)

    def step_back(later: jax.Array, step: tuple[jax.Array, ...]) -> tuple[jax.Array, jax.Array]:
        seat, chose, value, reward, end = step
        returns = jnp.where(end[:, None], reward, later)
        blended = trace_decay * returns + (1 - trace_decay) * value[:, None]
        return jnp.where(chose[:, None] & (players == seat[:, None]), blended, returns), turned(returns, seat)

    steps = seats, chosen, own_values, rewards, ended
    targets: jax.Array = jax.lax.scan(step_back, turned(last_values, -last_seats), steps, reverse=True)[1]
    return targets
