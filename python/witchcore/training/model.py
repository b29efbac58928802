"""The network in floating point: the model that `wc.bots.Network` runs in whole numbers."""

import jax
import jax.numpy as jnp
import numpy as np

from witchcore.training.symmetry import Ties

#: A `(weights, bias)` for each layer.
Layers = list[tuple[jax.Array, jax.Array]]

_ILLEGAL = -1e9


def initial(ties: Ties, rng: np.random.Generator) -> Layers:
    """Give random layers that obey `ties`, and that play all legal moves about equally."""
    layers = []
    for depth, (weights, bias) in enumerate(ties, 1):
        # Tied weights into one unit add up instead of cancelling, so each is made smaller.
        into_unit = weights.astype(np.int64) * len(bias) + np.arange(len(bias))
        _, group, sizes = np.unique(into_unit, return_inverse=True, return_counts=True)
        gain = 0.01 if depth == len(ties) else 2**0.5
        deviation = gain / np.sqrt(len(weights) * sizes[group].reshape(weights.shape))
        drawn = rng.standard_normal(weights.max() + 1)[weights] * deviation
        layers.append((jnp.asarray(drawn, jnp.float32), jnp.zeros(len(bias))))
    return layers


def forward(layers: Layers, observations: jax.Array, masks: jax.Array) -> tuple[jax.Array, jax.Array]:
    """Give each action's log-probability, and each seat's value, counting clockwise from the viewer."""
    units = jnp.sqrt(observations.astype(jnp.float32))
    for weights, bias in layers[:-1]:
        units = jax.nn.relu(units @ weights + bias)
    weights, bias = layers[-1]
    logits, values = jnp.split(units @ weights + bias, [masks.shape[-1]], axis=-1)
    return jax.nn.log_softmax(jnp.where(masks, logits, _ILLEGAL)), values


@jax.jit
def averaged_over(ties: Ties, layers: Layers) -> Layers:
    """Replace each number by the mean of those that it is tied to."""

    def mean(tie: jax.Array, array: jax.Array) -> jax.Array:
        sums = jax.ops.segment_sum(array.ravel(), tie.ravel(), tie.size)
        return (sums / jnp.bincount(tie.ravel(), length=tie.size))[tie]

    averaged: Layers = jax.tree.map(mean, ties, layers)
    return averaged


def obeys(ties: Ties, layers: Layers) -> bool:
    """Tell whether `layers` have the shapes of `ties` and, but for rounding, their symmetry."""
    if jax.tree.map(np.shape, ties) != jax.tree.map(np.shape, layers):
        return False
    given, tied = (
        np.concatenate(jax.tree.leaves(each), None) for each in (layers, averaged_over(ties, layers))
    )
    return bool(np.linalg.norm(given - tied) < 0.05 * np.linalg.norm(given))
