"""Users' own bots in each of their forms, and runs turned into data, in decisions a second."""

import dataclasses
import functools
import operator
import random
import runpy
from pathlib import Path

import numpy as np
import pytest

import witchcore as wc

# Schoko-Hexe has only one field with an entry for each seat.
TWO_FIELDS = {
    "schoko_hexe": lambda table, seat: (table.safe[seat], table.held),
    "witchs_brew": lambda table, seat: (table.goods[seat], table.hands[seat]),
    "tricks_and_wits": lambda table, seat: (table.stashes[seat], table.hands[seat]),
    "brew_and_fool": lambda table, seat: (table.cauldrons[seat], table.hands[seat]),
}
GAMES = list(TWO_FIELDS)
PIECES = {"at once": 1, "in pieces": 20}
TABLE = "Your own bots"
COMPARISONS = [
    *[
        (f"{name} Python bot, {reading}", f"{name} Python bot, no table")
        for reading in ("two fields", "every field")
        for name in GAMES
    ],
    ("witchs_brew examples/brewer.py", "witchs_brew Python bot, no table"),
    *[
        (f"{name} Batched, {run}", f"{name} VecEnv, argmax")
        for run in ("playouts", "tournament")
        for name in GAMES
    ],
    *[(f"{name} Compiled", f"{name} heuristic playouts") for name in GAMES],
    *[(f"{name} Batched, arithmetic", f"{name} Batched, playouts") for name in GAMES],
    *[(f"{name} Compiled, arithmetic", f"{name} Compiled") for name in GAMES],
    *[
        (f"{name} {form}, with memory", f"{name} {form}, the same without")
        for form in ("Batched", "Compiled")
        for name in GAMES
    ],
    *[(f"{name} Compiled, 2 threads", f"{name} Compiled") for name in GAMES],
    *[(f"{name} trajectories, {size}", f"{name} heuristic playouts") for size in PIECES for name in GAMES],
    *[(f"{name} clone()", f"{name} playouts(1), finished") for name in GAMES],
]
each_game = pytest.mark.parametrize("name", GAMES)


def playing(measure, label, game, bots, decisions, threads=1):
    """Measure playouts of about this many decisions."""
    games = int(decisions / game.playouts(16, seed=1, bots=bots).decisions.mean())

    def work():
        return game.playouts(games, seed=1, bots=bots, threads=threads)

    measure(label, work, work().decisions.sum())


@pytest.mark.parametrize("reading", ["no table", "two fields", "every field"])
@pytest.mark.parametrize("name", TWO_FIELDS)
def bench_python_bots(measure, name, reading):
    """All three choose at random, so that they differ only in what they read."""
    game, rng, two_fields = wc.load(name), random.Random(), TWO_FIELDS[name]
    choice = rng.choice
    every_field = operator.attrgetter(*(field.name for field in dataclasses.fields(game.new_state().table)))

    def reads_no_table(view):
        return choice(view.legal_actions())

    def reads_two_fields(view):
        two_fields(view.table, view.seat)
        return choice(view.legal_actions())

    def reads_every_field(view):
        every_field(view.table)
        return choice(view.legal_actions())

    bot = {"no table": reads_no_table, "two fields": reads_two_fields, "every field": reads_every_field}[
        reading
    ]
    games = int(50_000 / game.playouts(100, seed=1).decisions.mean())

    def work():
        rng.seed(1)
        return game.playouts(games, seed=1, bots=bot)

    measure(f"{name} Python bot, {reading}", work, work().decisions.sum())


def bench_a_real_bot(measure):
    brewer = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "brewer.py"))["brewer"]
    playing(measure, "witchs_brew examples/brewer.py", wc.WitchsBrew(), brewer, 25_000)


def first_legal(observations, masks):
    return masks.argmax(axis=1)


@each_game
def bench_vec_env(measure, name):
    env, steps = wc.VecEnv(wc.load(name), 1024, threads=1), 1000

    def work():
        batch = env.reset(seed=1)
        for _ in range(steps):
            batch = env.step(first_legal(batch.observations, batch.masks))

    measure(f"{name} VecEnv, argmax", work, len(env) * steps)


def games_to_fill_batches(game, bot):
    """Give at least one game for each row of a batch."""
    return max(bot.size, int(1_000_000 / game.playouts(16, seed=1, bots=bot).decisions.mean()))


@each_game
def bench_batched(measure, name):
    game, bot = wc.load(name), wc.bots.Batched(first_legal)
    games = games_to_fill_batches(game, bot)

    def work():
        return game.playouts(games, seed=1, bots=bot, threads=1)

    measure(f"{name} Batched, playouts", work, work().decisions.sum())


@each_game
def bench_batched_tournament(measure, name):
    """Two different batched bots, so that every decision is a batched one."""
    game, rows = wc.load(name), []

    def counting(observations, masks):
        rows.append(len(masks))
        return first_legal(observations, masks)

    def work(policy=first_legal):
        entrants = {"a": wc.bots.Batched(policy), "b": wc.bots.Batched(policy)}
        wc.tournament(game, entrants, games=games, seed=1, threads=1)

    games = games_to_fill_batches(game, wc.bots.Batched(first_legal))
    work(counting)
    measure(f"{name} Batched, tournament", work, sum(rows))


def stop_at_two(observation, mask, rng):
    return 1 if observation.held.sum() >= 2 else 0


def next_legal(observation, mask, rng):
    """Play the first legal move from a random id on."""
    action = np.int64(rng % np.uint64(len(mask)))
    while not mask[action]:
        action = action + 1 if action + 1 < len(mask) else 0
    return action


@functools.cache
def compiled(name):
    return wc.bots.Compiled(stop_at_two if name == "schoko_hexe" else next_legal)


@pytest.mark.parametrize("threads", [1, 2])
@each_game
def bench_compiled(measure, name, threads):
    playing(
        measure,
        f"{name} Compiled" + ", 2 threads" * (threads == 2),
        wc.load(name),
        compiled(name),
        1_500_000,
        threads,
    )


#: Two fields of each game, of which the bots below subtract and multiply some entries.
COUNTED = {
    "schoko_hexe": ("deck", "held"),
    "witchs_brew": ("goods", "hand"),
    "tricks_and_wits": ("cards", "hand"),
    "brew_and_fool": ("cauldrons", "hand_sizes"),
}


def reckoning(game, form):
    """Give a bot that picks its first or last legal move by the last bit of a difference and a product.

    That bit is the same for numbers of any width, so versions that read fields as bytes play the same games.
    """
    one, other = COUNTED[game.name]
    by_seat = (0,) * (len(game.observation_layout[one].shape) - 1)
    first, third = (*by_seat, 0), (*by_seat, 2)

    def in_bulk(observations, masks):
        seen = game.unpack(observations)
        counts = seen[one]
        worth = (counts[:, *third] - counts[:, *first]) * seen[other].sum(axis=1)
        return np.where(worth & 1, masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1), masks.argmax(axis=1))

    def one_at_a_time(observation, mask, rng):
        counts = observation[one]
        worth = (counts[third] - counts[first]) * observation[other].sum()
        action, step = (len(mask) - 1, -1) if worth & 1 else (0, 1)
        while not mask[action]:
            action += step
        return action

    return wc.bots.Batched(in_bulk) if form == "Batched" else wc.bots.Compiled(one_at_a_time)


@pytest.mark.parametrize("form", ["Batched", "Compiled"])
@each_game
def bench_arithmetic_on_fields(measure, name, form):
    game = wc.load(name)
    bot = reckoning(game, form)
    games = games_to_fill_batches(game, reckoning(game, "Batched"))

    def work():
        return game.playouts(games, seed=1, bots=bot, threads=1)

    measure(f"{name} {form}, arithmetic", work, work().decisions.sum())


def noting_in_bulk(observations, masks, memory):
    memory[:, 0] += 1
    return first_legal(observations, masks)


@functools.cache
def noting(name, form):
    """Give a bot that counts its moves in four floats of memory, and one that plays its games without."""
    if form == "Batched":
        return wc.bots.Batched(noting_in_bulk, memory=4), wc.bots.Batched(first_legal)
    rule = compiled(name).function

    def one_at_a_time(observation, mask, rng, memory):
        memory[0] += 1
        return rule(observation, mask, rng)

    return wc.bots.Compiled(one_at_a_time, memory=4), compiled(name)


@pytest.mark.parametrize("kind", ["with memory", "the same without"])
@pytest.mark.parametrize("form", ["Batched", "Compiled"])
@each_game
def bench_memory(measure, name, form, kind):
    game, bot = wc.load(name), noting(name, form)[kind != "with memory"]
    games = games_to_fill_batches(game, wc.bots.Batched(first_legal))

    def work():
        return game.playouts(games, seed=1, bots=bot, threads=1)

    measure(f"{name} {form}, {kind}", work, work().decisions.sum())


@pytest.mark.parametrize("size", PIECES)
@each_game
def bench_trajectories(measure, name, size):
    """At once, half a million decisions take up to 220 MB, which the system supplies anew in every call."""
    game, pieces = wc.load(name), PIECES[size]
    games = int(500_000 / pieces / game.playouts(100, seed=1, bots="heuristic").decisions.mean())
    runs = [game.playouts(games, seed=1, start=piece * games, bots="heuristic") for piece in range(pieces)]

    def work():
        return sum(len(run.trajectories(threads=1)) for run in runs)

    measure(f"{name} trajectories, {size}", work, work())


@pytest.mark.parametrize("call", ["clone()", "playouts(1), finished"])
@each_game
def bench_small_calls(measure, name, call):
    """In calls a second."""
    state, calls = wc.play(wc.load(name), "random", seed=1), range(20_000)

    def clone():
        for _ in calls:
            state.clone()

    def play():
        for _ in calls:
            state.playouts(1)

    measure(f"{name} {call}", clone if call == "clone()" else play, len(calls))
