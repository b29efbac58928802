"""A long run, outside the test suite: invariants in Rust at every step, then lock step with the reference."""

import argparse
import functools
import time
from concurrent.futures import ProcessPoolExecutor

import support
import witchcore as wc

CONFIGS = support.CONFIGS + [(name, each) for name, hooks in support.HOOKS.items() for each in hooks.extremes]


def shares(total):
    """Give each configuration about the same number of steps."""
    weights = [1 / support.HOOKS[name].typical_steps for name, _ in CONFIGS]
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
    parser.add_argument("--games", "--audited", type=int, default=100_000_000, help="the games to audit")
    parser.add_argument("--lock-step", type=int, help="by default, one for every 1,000 audited games")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int)
    arguments = parser.parse_args()
    lock_steps = arguments.games // 1000 if arguments.lock_step is None else arguments.lock_step
    print(f"soaking {wc._core.__file__}", flush=True)
    with ProcessPoolExecutor(arguments.processes) as pool:
        for work, games in [(audit, shares(arguments.games)), (lock_step, shares(lock_steps))]:
            began = time.monotonic()
            steps = sum(pool.map(functools.partial(work, arguments.seed), CONFIGS, games))
            seconds = time.monotonic() - began
            print(
                f"{work.__name__}: {sum(games):,} games, {steps:,} steps, no fault, {seconds:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
