"""`witchcore bench`."""

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from witchcore import games, load, reference, tools
from witchcore.cli import flags, tight_loop
from witchcore.cli.screen import Screen
from witchcore.tools import Bar

SUMMARY = "time random playouts in the core against plain Python"
EXAMPLES = ("bench", "bench witchs_brew --milliseconds 2000")

# Keeps the arrays of one call to some tens of megabytes.
_MAX_BATCH = 1 << 21
_TIGHT_LOOP_GAME = "schoko_hexe"


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("games", metavar="GAME", nargs="*", help="default: all of them")
    parser.add_argument(
        "--milliseconds", metavar="N", type=flags.count, default=300, help="for each figure (default: 300)"
    )
    flags.add_seed(parser)
    flags.add_json(parser)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Measure each game with its default options, and compare the core with a tight Python loop."""
    names = {load(kind).name: kind for kind in map(flags.loadable, args.games or games(installed=False))}
    seed, seconds, threads = tools.seed(args.seed), args.milliseconds / 1000, tools.threads(None)
    speeds = {}
    with Bar("Timing", True) as bar:
        for done, name in enumerate(names, 1):
            speeds[name] = _measure(names[name], seed, seconds)
            bar(done / len(names))
        loops = {
            name: _measure_tight_loop(seed, seconds)
            for name in speeds
            if name == _TIGHT_LOOP_GAME and isinstance(names[name], str)
        }
    if args.json:
        screen.json({"threads": threads, "decisions_per_second": speeds, "tight_python_loop": loops})
        return
    screen.say("Millions of decisions a second in random playouts", "bold")
    rows = [[name, *(_millions(each) for each in speed.values())] for name, speed in speeds.items()]
    screen.table(["", "reference", "core, 1 thread", f"core, all threads ({threads})"], rows)
    screen.say("The reference is Python that is written to be read, so it is no measure of Python's speed.")
    for name, loop in loops.items():
        screen.say(
            f"A tight Python loop plays {name} at {_millions(loop)} million. "
            f"On one thread, the core is {speeds[name]['one_thread'] / loop:,.0f} times as fast."
        )


def _millions(speed: float) -> str:
    return f"{speed / 1e6:,.{2 if speed < 1e7 else 0}f}"


def _measure(name: Any, seed: int, seconds: float) -> dict[str, float]:
    def speed(game: Any, **options: int) -> float:
        return _speed(lambda games: game.playouts(games, seed=seed, **options).decisions, seconds)

    return {
        "reference": speed(reference.load(name)),
        "one_thread": speed(load(name), threads=1),
        "all_threads": speed(load(name)),
    }


def _measure_tight_loop(seed: int, seconds: float) -> float:
    game = reference.load(_TIGHT_LOOP_GAME)
    return _speed(lambda games: tight_loop.play(game.cards["deck"], game.players, games, seed)[1], seconds)


def _speed(play: Callable[[int], Any], seconds: float) -> float:
    """Give the decisions a second of the median batch. `play` gives their number, or one for each game."""
    games, speeds, deadline = 1, list[float](), time.perf_counter() + seconds
    while not speeds or time.perf_counter() < deadline:
        began = time.perf_counter()
        decisions = play(games)
        took = time.perf_counter() - began
        # A short batch would measure the call, or the luck of a few games.
        if took < seconds / 20 and games < _MAX_BATCH:
            games *= 2
        else:
            speeds.append(int(np.sum(decisions)) / took)
    return statistics.median(speeds)
