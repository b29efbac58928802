"""Expert iteration with a JAX model of one's own: search makes its moves better, and it learns to match them.

Install the extra with `pip install ".[train]"`, and run `python examples/expert_iteration.py --help`.
"""

import argparse
import itertools

import jax
import jax.numpy as jnp
import numpy as np
import optax

import witchcore as wc

SIZE = 512  # The rows of a batch, for the search and for learning.
STEPS = 32  # The moves that each lane makes in a round.
SIMULATIONS = 16
TRACE = 0.9  # How far a value's target trusts later searches over its own.
optimizer = optax.adam(2e-3)


def new_model(game, rng):
    """Give the layers of a perceptron, whose outputs are a logit for each action and the mover's value."""
    sizes = [game.observation_size, 128, 64, len(game.actions) + 1]
    return [(rng.normal(0, m**-0.5, (m, n)), np.zeros(n)) for m, n in itertools.pairwise(sizes)]


@jax.jit
def forward(model, observations, masks):
    """Give the logarithm of each action's probability, and the mover's value."""
    units = jnp.sqrt(observations.astype(jnp.float32))
    for weights, bias in model[:-1]:
        units = jax.nn.relu(units @ weights + bias)
    outputs = units @ model[-1][0] + model[-1][1]
    return jax.nn.log_softmax(jnp.where(masks, outputs[:, :-1], -1e9)), jnp.tanh(outputs[:, -1])


def evaluator(model):
    """Give the model as `wc.search` takes it. With two seats, one's gain is the other's loss."""

    def evaluate(observations, masks):
        # JAX compiles anew for each shape, so every batch is padded to the same.
        rows, padding = len(masks), ((0, SIZE - len(masks)), (0, 0))
        logits, values = map(
            np.asarray, forward(model, np.pad(observations, padding), np.pad(masks, padding))
        )
        return np.exp(logits[:rows]), np.stack([values[:rows], -values[:rows]], axis=1)

    return evaluate


def self_play(envs, batch, evaluate, rng):
    """Move every lane on by search. Give observations, masks and their two targets, and the new batch."""
    steps = []
    for _ in range(STEPS):
        found = wc.search(
            envs.views(), evaluate, simulations=SIMULATIONS, seed=rng.integers(2**63), size=SIZE
        )
        before, batch = batch, envs.step(found.actions)
        steps.append((before, found, batch))
    rows, later = [], None
    for before, found, after in reversed(steps):
        # `later` is what the rest of the game was worth to seat 0.
        sign = 1 - 2 * before.seats
        own = sign * (found.weights * found.values).sum(axis=1)
        later = np.where(after.terminated, after.rewards[:, 0], own if later is None else later)
        later = TRACE * later + (1 - TRACE) * own
        rows.append((before.observations, before.masks, found.weights, sign * later))
    return [np.concatenate(column) for column in zip(*rows, strict=True)], batch


@jax.jit
def learn(model, state, observations, masks, weights, values):
    """Take one step towards the search's weights and values."""

    def loss(model):
        logits, guesses = forward(model, observations, masks)
        return ((guesses - values) ** 2 - (weights * logits).sum(axis=1)).mean()

    updates, state = optimizer.update(jax.grad(loss)(model), state)
    return optax.apply_updates(model, updates), state


def strength(game, evaluate, games):
    """Give the mean return of the model's likeliest moves against `random`, with no search."""
    bot = wc.bots.Batched(lambda *rows: evaluate(*rows)[0].argmax(axis=1), size=SIZE)
    return wc.tournament(game, {"model": bot, "random": "random"}, games=games, seed=1)["model"].mean_return


def main():
    """Train from nothing, and print the model's strength on the way."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "game", nargs="?", default="tricks_and_wits", choices=["tricks_and_wits", "schoko_hexe"]
    )
    parser.add_argument("--rounds", type=int, default=30, help="how often to play and then learn")
    parser.add_argument("--lanes", type=int, default=256, help="how many games to play at once")
    arguments = parser.parse_args()

    game, rng = wc.load(arguments.game, players=2), np.random.default_rng(1)
    envs, model = wc.VecEnv(game, arguments.lanes, seed=1), jax.device_put(new_model(game, rng))
    state = optimizer.init(model)
    batch = envs.reset()
    print(f"round 0: {strength(game, evaluator(model), 1000):+.3f} against random")
    for done in range(1, arguments.rounds + 1):
        data, batch = self_play(envs, batch, evaluator(model), rng)
        for rows in rng.integers(len(data[0]), size=(2 * STEPS, SIZE)):
            model, state = learn(model, state, *(column[rows] for column in data))
        if done % 10 == 0 or done == arguments.rounds:
            print(f"round {done}: {strength(game, evaluator(model), 1000):+.3f} against random", flush=True)


if __name__ == "__main__":
    main()
