"""`witchcore bench`."""

import argparse
import functools
import time
from collections.abc import Callable
from typing import Any

from witchcore import _arguments, _checks, reference, specs
from witchcore._progress import Bar
from witchcore.catalog import load
from witchcore.cli import flags
from witchcore.cli.screen import Screen

SUMMARY = "time random playouts in the core against the pure-Python reference"
EXAMPLES = ("bench", "bench witchs_brew --milliseconds 2000")

# Keeps the arrays of one call to some tens of megabytes.
_MAX_BATCH = 1 << 21


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("games", metavar="GAME", nargs="*", help="default: all of them")
    parser.add_argument(
        "--milliseconds", metavar="N", type=flags.count, default=300, help="for each figure (default: 300)"
    )
    flags.add_seed(parser)
    flags.add_json(parser)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Measure each game with its default options, and print the ratios."""
    names = [specs.find(name).name for name in args.games or specs.SPECS]
    seed, threads = _checks.seed(args.seed), _arguments.threads(None)
    speeds = {}
    with Bar("Timing", True) as bar:
        for done, name in enumerate(names, 1):
            speeds[name] = _measure(name, seed, args.milliseconds / 1000)
            bar(done / len(names))
    if args.json:
        screen.json({"threads": threads, "decisions_per_second": speeds})
        return
    screen.say("Millions of decisions per second in random playouts, and the ratio to the reference", "bold")
    rows = []
    for name, speed in speeds.items():
        base, *core = speed.values()
        rows.append(
            [name, f"{base / 1e6:.2f}", *(f"{each / 1e6:,.1f} ({each / base:,.0f}x)" for each in core)]
        )
    screen.table(["", "reference", "core, 1 thread", f"core, all threads ({threads})"], rows)


def _measure(name: str, seed: int, seconds: float) -> dict[str, float]:
    core = functools.partial(load(name).playouts, seed=seed)
    return {
        "reference": _speed(functools.partial(reference.load(name).playouts, seed=seed), seconds),
        "one_thread": _speed(functools.partial(core, threads=1), seconds),
        "all_threads": _speed(core, seconds),
    }


def _speed(playouts: Callable[[int], Any], seconds: float) -> float:
    """Give the decisions per second of the best batch, as other work on the machine only slows one down."""
    games, best, deadline = 1, 0.0, time.perf_counter() + seconds
    while not best or time.perf_counter() < deadline:
        began = time.perf_counter()
        decisions = playouts(games).decisions
        took = time.perf_counter() - began
        # A short batch would measure the call, or the luck of a few games.
        if took < seconds / 10 and games < _MAX_BATCH:
            games *= 2
        else:
            best = max(best, int(decisions.sum()) / took)
    return best
