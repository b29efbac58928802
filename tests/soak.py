"""A long run, outside the test suite: invariants in Rust at every step, then lock step with the reference."""

import argparse
import functools
import time
from concurrent.futures import ProcessPoolExecutor

import support
import witchcore as wc

#: Beyond every player count and flag: the ends of each numeric option.
EXTREMES = [
    ("witchs_brew", {"players": 5, "max_sets": 1}),
    ("witchs_brew", {"players": 3, "max_sets": 1000, "barred_roles": True}),
    ("brew_and_fool", {"players": 6, "hand": 10, "draws": 5, "deposits": 1, "max_rounds": 1000}),
    ("brew_and_fool", {"players": 3, "hand": 0, "draws": 1, "deposits": 10, "max_rounds": 1}),
]
CONFIGS = support.CONFIGS + EXTREMES
#: Each configuration gets about the same number of steps, which these lengths are rough guides to.
STEPS = {"schoko_hexe": 60, "witchs_brew": 800, "tricks_and_wits": 170, "brew_and_fool": 190}


def shares(total):
    weights = [1 / STEPS[name] for name, _ in CONFIGS]
    return [int(total * weight / sum(weights)) + 1 for weight in weights]


def audit(seed, config, games):
    try:
        return wc.load(config[0], **config[1])._engine.audit(seed, games)
    except AssertionError as error:
        error.add_note(f"in {config}")
        raise


def lock_step(seed, config, games):
    steps = 0
    for number in range(seed, seed + games):
        policy = support.quirky(number) if number % 4 == 0 else support.uniform
        leader = support.BACK_ENDS[number % 3 == 0]
        steps += len(support.lock_step(*config, number, leader=leader, policy=policy).history())
    return steps


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audited", type=int, default=100_000_000)
    parser.add_argument("--lock-step", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int)
    arguments = parser.parse_args()
    with ProcessPoolExecutor(arguments.processes) as pool:
        for work, games in [(audit, shares(arguments.audited)), (lock_step, shares(arguments.lock_step))]:
            began = time.monotonic()
            steps = sum(pool.map(functools.partial(work, arguments.seed), CONFIGS, games))
            seconds = time.monotonic() - began
            print(
                f"{work.__name__}: {sum(games):,} games, {steps:,} steps, no fault, {seconds:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
