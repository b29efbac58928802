"""Proximal policy optimization (Schulman and others, 2017), by self-play or against fixed opponents."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from witchcore import Game, VecEnv
from witchcore.bots import Bots
from witchcore.training import model, symmetry
from witchcore.training.experience import Experience, collect
from witchcore.training.model import Layers
from witchcore.training.rounds import Round
from witchcore.training.settings import Settings
from witchcore.training.symmetry import Ties

#: The share of a run in which a new network plays itself before it meets its opponents. Until it can win a
#: game against them, they teach it nothing.
_WARM_UP = 0.25

#: A minibatch goes through the network in pieces of this many rows, which stay in the processor's cache.
_PIECE = 256

_blend = jax.jit(optax.incremental_update)


class Pulls(NamedTuple):
    """How strongly the policy is kept mixed and steady just now. `Settings` explains each."""

    entropy: float
    barrier: float
    magnet: float


def loss(
    layers: Layers, average: Layers, rows: Experience, pulls: Pulls, settings: Settings
) -> tuple[jax.Array, jax.Array]:
    """Give PPO's clipped loss with the `pulls`, and beside it the entropy and the values' squared error."""
    log_policy, values = model.forward(layers, rows.observations, rows.masks)
    policy, taken = jnp.exp(log_policy), jax.nn.one_hot(rows.actions, log_policy.shape[1])
    ratio = jnp.exp((log_policy * taken).sum(axis=1) - rows.log_probabilities)
    clipped = jnp.clip(ratio, 1 - settings.clip, 1 + settings.clip)
    gain = jnp.minimum(ratio * rows.advantages, clipped * rows.advantages).mean()
    entropy = -(policy * log_policy).sum(axis=1).mean()
    barrier = -log_policy.mean(axis=1, where=rows.masks).mean()
    # The drift has none of the luck of the cards in it, so a quarter of the rows measure it well enough.
    few = slice(-(-len(policy) // 4))
    log_average, _ = model.forward(average, rows.observations[few], rows.masks[few])
    drift = (policy[few] * (log_policy[few] - log_average)).sum(axis=1).mean()
    value_error = jnp.square(values - rows.targets).mean()
    pulled = pulls.barrier * barrier + pulls.magnet * drift - pulls.entropy * entropy
    return settings.value_weight * value_error - gain + pulled, jnp.stack([entropy, value_error])


def _optimizer(depth: int, settings: Settings) -> optax.GradientTransformation:
    """Muon for the hidden weights and Adam for the rest, both for a learning rate of 1."""
    muon = optax.contrib.muon(1.0, beta=0.9, weight_decay=settings.weight_decay)
    kinds = [("muon", "adam")] * (depth - 1) + [("adam", "adam")]
    return optax.partition({"muon": muon, "adam": optax.adam(settings.adam_share)}, kinds)


@functools.partial(jax.jit, static_argnames="settings")
def update(
    layers: Layers,
    state: optax.OptState,
    rows: Experience,
    *,
    average: Layers,
    ties: Ties | None,
    learning_rate: float,
    pulls: Pulls,
    settings: Settings,
) -> tuple[Layers, optax.OptState, jax.Array]:
    """Learn from one minibatch. Give the new layers, the optimizer's state, and the figures of `loss`."""
    count = 1 if settings.minibatch % _PIECE else settings.minibatch // _PIECE

    def add(total: Any, piece: Experience) -> tuple[Any, None]:
        found = jax.grad(loss, has_aux=True)(layers, average, piece, pulls, settings)
        return optax.tree.add_scale(total, 1 / count, found), None

    pieces = jax.tree.map(lambda array: array.reshape(count, -1, *array.shape[1:]), rows)
    (gradients, figures), _ = jax.lax.scan(add, (optax.tree.zeros_like(layers), jnp.zeros(2)), pieces)
    if ties is not None:
        gradients = model.averaged_over(ties, gradients)
    changes, state = _optimizer(len(layers), settings).update(gradients, state, layers)
    return optax.tree.add_scale(layers, learning_rate, changes), state, figures


def _steadying(game: Game[Any]) -> float:
    """Give the factor on the barrier and the magnet: the longer a game, the less one decision matters."""
    decisions_a_seat = game.playouts(64, seed=0).decisions.mean() / game.players
    return float(max(1, decisions_a_seat) ** -0.5)


def _at(done: float, schedule: tuple[float, float]) -> float:
    return schedule[0] + done * (schedule[1] - schedule[0])


def learn(
    game: Game[Any],
    steps: int,
    *,
    opponents: Bots | None,
    start: Layers | None,
    done: float,
    seed: int,
    settings: Settings,
) -> Iterator[Round]:
    """Train for at least `steps` decisions, and report after each round. The schedules begin at `done`."""
    rng = np.random.default_rng(seed)
    alone = settings.lanes if opponents is None else round(settings.self_play * settings.lanes)
    ties = symmetry.ties(game, symmetry.symmetry_of(game, responds=not alone))
    layers = average = jax.device_put(model.initial(ties, rng) if start is None else start)
    tied = jax.device_put(ties) if model.obeys(ties, layers) else None
    optimizer_state = _optimizer(len(layers), settings).init(layers)
    tables = [(lanes, bots) for lanes, bots in [(alone, None), (settings.lanes - alone, opponents)] if lanes]
    envs = [VecEnv(game, lanes, seed=seed ^ k, opponents=bots) for k, (lanes, bots) in enumerate(tables)]
    steps_a_round = settings.lanes * settings.horizon
    rounds = -(-steps // steps_a_round)
    warm_up_rounds = int(_WARM_UP * rounds) if start is None and opponents is not None else 0
    warm_up = [VecEnv(game, settings.lanes, seed=seed ^ len(envs))] if warm_up_rounds else []
    # Fixed opponents do not adapt, so there is nothing to go round in circles with.
    steadying = _steadying(game) if alone else 0.0
    batches = {env: env.reset() for env in warm_up + envs}
    for number in range(rounds):
        before, after = (done + (1 - done) * (count / rounds) for count in (number, number + 1))
        parts = []
        for env in warm_up if number < warm_up_rounds else envs:
            part, batches[env] = collect(
                env, batches[env], layers, settings.horizon, settings.trace_decay, rng
            )
            parts.append(part)
        experience = Experience._make(map(np.concatenate, zip(*parts, strict=True)))
        order = rng.permutation(len(experience.actions))
        pulls = Pulls(
            _at(before, settings.entropy),
            steadying * _at(before, settings.barrier),
            steadying * settings.magnet,
        )
        learn_from = functools.partial(
            update,
            average=average,
            ties=tied,
            learning_rate=_at(before, settings.learning_rate),
            pulls=pulls,
            settings=settings,
        )
        figures = []
        # Every minibatch has one size, so that `update` is compiled once. The last one wraps around.
        for chosen in np.resize(order, (-(-len(order) // settings.minibatch), settings.minibatch)):
            rows = Experience._make(array.take(chosen, axis=0) for array in experience)
            layers, optimizer_state, latest = learn_from(layers, optimizer_state, rows)
            figures.append(latest)
        average = _blend(layers, average, 1 / max(1, settings.averaging * (number + 1)))
        entropy, value_error = np.mean(figures, axis=0).tolist() if figures else (0.0, 0.0)
        some = order[: settings.minibatch]
        positions = experience.observations[some], experience.masks[some]
        yield Round((number + 1) * steps_a_round, after, average, entropy, value_error, *positions)
