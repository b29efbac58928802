"""A long run, outside the test suite: the built-in games, compiled rules and stored matches."""

import argparse
import collections
import pickle
import random
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import support
import witchcore as wc
from support import lockstep, own_games, shapes, traditional, written_rules
from witchcore._base.machine import cores

BUILT_IN = support.CONFIGS + [
    (name, each) for name, hooks in support.HOOKS.items() for each in hooks.extremes
]
#: Classes go to the workers by name, since those of the examples cannot be pickled.
CLASSES = {
    rules.__name__: rules
    for rules in (
        *(own_games.KuhnPoker, own_games.Hearts, own_games.Keyhole, own_games.HighestCard),
        *(traditional.CrazyEights, traditional.OhHell),
        lockstep.example("kind_witch.py", "KindWitch"),
        lockstep.example("lantern.py", "Lantern"),
        lockstep.example("siphon.py", "Siphon"),
        *(wc.reference.SchokoHexe, wc.reference.WitchsBrew),
        *(wc.reference.TricksAndWits, wc.reference.BrewAndFool),
    )
}
COMPILED = [(name, {}) for name in CLASSES] + [
    ("Keyhole", {"players": 5, "rounds": 4}),
    ("CrazyEights", {"players": 5, "reshuffle": False}),
    ("OhHell", {"players": 6, "largest_hand": 7}),
    ("KindWitch", {"players": 5, "trading": True}),
    ("Lantern", {"players": 3, "lone": "kids", "talk": True}),
    ("Siphon", {"players": 6}),
    ("WitchsBrew", {"players": 3, "barred_roles": True}),
]


def load(name, options):
    return wc.load(CLASSES.get(name, name), **options)


def audit(config, seeds):
    """Check every invariant in Rust at every step."""
    return load(*config)._engine.audit(seeds.start, len(seeds))


def lock_step(config, seeds):
    """Play the core beside the reference."""
    steps = 0
    for seed in seeds:
        policy = support.quirky(seed) if seed % 4 == 0 else support.uniform
        leader = support.BACK_ENDS[seed % 3 == 0]
        steps += len(support.lock_step(*config, seed, leader=leader, policy=policy).history())
    return steps


def check(config, seeds):
    """Play compiled rules beside plain Python, and test what each seat knows."""
    return wc.check(load(*config), len(seeds), seed=seeds.start, progress=False).steps


def generated_rules(_config, seeds):
    """Write rules at random, and play the program from their pickle beside plain Python."""
    for seed in seeds:
        rules = lockstep.define(written_rules.program(seed))
        game = pickle.loads(pickle.dumps(wc.load(rules)))
        for luck in range(6):
            lockstep.play_both(rules, game, luck)
    return 0


def mixed_shapes(_config, seeds):
    """The same, for small programs around a value whose shape depends on the path."""
    assert sum(map(shapes.play_beside_cpython, seeds)) >= len(seeds) // 2
    return 0


def stored_matches(config, seeds):
    """Answer and undo at random in two matches, of which one is now and then stored and opened again."""
    game, rules, steps = load(*config), CLASSES.get(config[0]), 0
    for seed in seeds:
        rng = random.Random(seed)
        bots = [None, *rng.choices([None, None, "random", "mcts:2"], k=game.players - 1)]
        players = {f"player {seat}": bot for seat, bot in enumerate(rng.sample(bots, len(bots)))}
        kept, stored = (wc.Match(game, players, seed=seed) for _ in range(2))
        while not kept.is_over:
            name = rng.choice(kept.waiting)
            if rng.random() < 0.05:
                as_text = rng.random() < 0.5
                stored = (
                    wc.Match.from_json(stored.to_json(), rules=rules)
                    if as_text
                    else pickle.loads(pickle.dumps(stored))
                )
                assert (stored.waiting, stored.prompt(name)) == (kept.waiting, kept.prompt(name))
            if rng.random() < 0.02 and kept.can_undo(name):
                assert stored.undo(name) == kept.undo(name)
            else:
                answer = rng.choice(kept.view(name).legal_names())
                for match in (kept, stored):
                    match.answer(name, answer)
        assert (stored.to_json(), stored.result) == (kept.to_json(), kept.result)
        steps += len(kept.record().steps)
    return steps


class Part(NamedTuple):
    name: str
    work: Callable
    configs: list
    #: It plays one game for this many of `--games`.
    one_in: int


PARTS = [
    Part("built-in games, invariants", audit, BUILT_IN, 1),
    Part("built-in games, lock step", lock_step, BUILT_IN, 1000),
    Part("compiled rules, invariants", audit, COMPILED, 100),
    Part("compiled rules, check", check, COMPILED, 100_000),
    Part("generated rules", generated_rules, [(None, {})] * 8, 500_000),
    Part("generated rules, mixed shapes", mixed_shapes, [(None, {})] * 8, 20_000),
    Part("stored matches", stored_matches, support.CONFIGS + COMPILED, 100_000),
]


def tasks(part, total, seed):
    """Give each configuration of a built-in game about the same number of steps, and seeds of its own."""
    usual = collections.defaultdict(
        lambda: 100, {n: hooks.typical_steps for n, hooks in support.HOOKS.items()}
    )
    weights = [1 / usual[name] for name, _ in part.configs]
    for number, (config, weight) in enumerate(zip(part.configs, weights, strict=True)):
        first = (seed * 1000 + number) * 10**9
        yield config, range(first, first + int(total / part.one_in * weight / sum(weights)) + 1)


def timed(part, config, seeds):
    began = time.process_time()
    try:
        steps = part.work(config, seeds)
    except Exception as error:
        error.add_note(f"in {part.name}: {part.work.__name__}({config}, {seeds})")
        raise
    return collections.Counter(games=len(seeds), steps=steps, seconds=time.process_time() - began)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--games", type=int, default=100_000_000, help="for the first part; others are smaller"
    )
    parser.add_argument("--only", default="", help="run the parts whose names hold this text")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int, default=cores())
    arguments = parser.parse_args()
    print(f"soaking {wc._core.__file__}", flush=True)
    pool = ProcessPoolExecutor(arguments.processes)
    try:
        # All is handed out at once, so that no core waits for the end of a part.
        running = {
            part.name: [
                pool.submit(timed, part, *task) for task in tasks(part, arguments.games, arguments.seed)
            ]
            for part in PARTS
            if arguments.only in part.name
        }
        for name, futures in running.items():
            done = sum((future.result() for future in futures), collections.Counter())
            steps = f", {done['steps']:,} steps" * bool(done["steps"])
            print(
                f"{name}: {done['games']:,} games{steps}, no fault, {done['seconds']:.0f} core-s", flush=True
            )
    finally:
        pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main()
