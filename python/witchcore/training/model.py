"""The network in floating point: the model that `wc.bots.Network` runs in whole numbers."""

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from witchcore import Game
from witchcore.tools import Symmetry
from witchcore.training import symmetry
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


def carried_over(layers: Sequence[Any], source: Game[Any], game: Game[Any], seed: int) -> list[Any]:
    """Fit `layers` to another number of players. A weight stays if both of its ends are still there."""
    widths = tuple(len(bias) for _, bias in layers[:-1])
    old, new = (
        stated if tuple((stated := each.symmetry()).widths) == widths else Symmetry(widths)
        for each in (source, game)
    )
    shared = []
    for before, after in zip(symmetry.labels(source, old), symmetry.labels(game, new), strict=True):
        places = {label: place for place, label in enumerate(before)}
        shared.append(
            np.array([(places[label], place) for place, label in enumerate(after) if label in places]).T
        )
    fitted = jax.tree.map(np.array, initial(symmetry.ties(game, new), np.random.default_rng(seed)))
    for depth, (weights, bias) in enumerate(fitted):
        (old_inputs, inputs), (old_units, units) = shared[depth : depth + 2]
        # What is new has no say in the old units at first.
        weights[:, units] = 0
        weights[np.ix_(inputs, units)] = layers[depth][0][np.ix_(old_inputs, old_units)]
        bias[units] = layers[depth][1][old_units]
    return list(fitted)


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
