"""`witchcore train`."""

from __future__ import annotations

import argparse
import shlex
import time

from witchcore import tools
from witchcore.cli import bot_loading, flags
from witchcore.cli.errors import UsageError
from witchcore.cli.screen import Screen
from witchcore.tools import Checkpoint, shown_path
from witchcore.training import Round, Settings, train

SUMMARY = "train a network to play a game"
EXAMPLES = (
    "train witchs_brew --players 3 --out my.safetensors",
    "train witchs_brew --players 3 --out my.safetensors --start my.safetensors --steps 5e6",
    "train tricks_and_wits --start network --opponents heuristic --out response.safetensors",
)

_STEPS = 10**7
_LINE_SECONDS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_game(parser)
    parser.add_argument("--out", metavar="FILE", required=True, help="where to save it, twice a minute")
    parser.add_argument(
        "--steps",
        metavar="N",
        type=flags.count,
        default=_STEPS,
        help=f"decisions to play (default: {_STEPS:,})",
    )
    parser.add_argument(
        "--opponents",
        metavar="BOT",
        nargs="+",
        help=f"learn to beat these, one for all other seats or one for each: {bot_loading.HELP} "
        "(default: self-play)",
    )
    parser.add_argument(
        "--self-play",
        metavar="SHARE",
        type=float,
        default=Settings.self_play,
        help="with --opponents, the share of games in which it still plays itself (default: 0)",
    )
    parser.add_argument(
        "--start", metavar="FILE", help="a network to go on from; 'network' is the shipped one"
    )
    for name, meaning in [
        ("learning_rate", "the learning rate"),
        ("entropy", "the reward for a mixed policy"),
        ("barrier", "in self-play, the penalty for ruling a move out"),
    ]:
        first, last = default = getattr(Settings, name)
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            metavar=("START", "END"),
            nargs=2,
            type=float,
            default=default,
            help=f"{meaning} (default: {first:g} {last:g})",
        )
    parser.add_argument(
        "--magnet",
        metavar="WEIGHT",
        type=float,
        default=Settings.magnet,
        help=f"in self-play, the pull towards its own average policy (default: {Settings.magnet})",
    )
    parser.add_argument(
        "--trace-decay",
        metavar="LAMBDA",
        type=float,
        default=Settings.trace_decay,
        help="the lambda of the returns; a lower one relies more on the network's own values "
        f"(default: {Settings.trace_decay})",
    )
    parser.add_argument(
        "--temperature",
        metavar="T",
        type=float,
        help="a lower one makes the finished bot greedier (default: 1, and 0.25 for a best response)",
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace --out whatever it holds, and keep a copy beside it"
    )
    parser.add_argument(
        "--seed", metavar="N", type=flags.whole_number, help="decides the deals and the weights"
    )


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Train, with a line of figures now and then."""
    game = flags.game(args)
    _check_nothing_is_lost(args)
    names = bot_loading.for_seats(args.opponents, game.players - 1) if args.opponents else []
    opponents = [bot_loading.load_bot(name) for name in names] or None
    began = last_line = time.monotonic()
    steps_done, copy = 0, Checkpoint(args.out).name_for_copy()

    def report(latest: Round) -> None:
        nonlocal last_line, steps_done
        is_first, steps_done = not steps_done, latest.steps
        if is_first:
            screen.say(f"{game.title}: {game.setting}", "bold")
            if copy:
                screen.write(f"The old {shown_path(args.out)} is kept as {shown_path(copy)}\n")
        if is_first or latest.steps >= args.steps or time.monotonic() - last_line > _LINE_SECONDS:
            last_line = time.monotonic()
            screen.plain(
                f"{min(1, latest.steps / args.steps):4.0%}  {latest.steps:>13,} steps"
                f"  {last_line - began:5.0f} s  entropy {latest.entropy:.3f}"
                f"  value error {latest.value_error:.4f}"
            )

    try:
        train(
            game,
            steps=args.steps,
            opponents=opponents,
            start=args.start,
            seed=args.seed,
            progress=report,
            checkpoint=args.out,
            overwrite=args.overwrite,
            settings=Settings(
                learning_rate=args.learning_rate,
                entropy=args.entropy,
                barrier=args.barrier,
                magnet=args.magnet,
                trace_decay=args.trace_decay,
                self_play=args.self_play,
                temperature=args.temperature,
            ),
        )
    except KeyboardInterrupt:
        if steps_done:
            rest = f"--start {_as_start(args.out)} --steps {max(1, args.steps - steps_done)}"
            screen.write(f"\nSaved. To go on, run the same command with {rest}\n")
        raise
    screen.write(f"Saved. Play it as the bot network:{shown_path(args.out)}\n")


def _as_start(path: str) -> str:
    """Spell a path for the shell, and so that `--start` does not take it for a bot's name."""
    return shlex.quote(shown_path(f"./{path}" if path.partition(":")[0] == "network" else path))


def _check_nothing_is_lost(args: argparse.Namespace) -> None:
    start_file = None if args.start in (None, "network") else args.start.removeprefix("network:")

    def kind(path: str) -> str | None:
        if args.overwrite or (start_file and tools.is_same_file(start_file, path)):
            return None
        return "exists; go on from it with --start, or replace it with --overwrite"

    if args.out == "-":
        raise UsageError("--out needs the name of a file, and cannot be -")
    tools.check_output(args.out, kind, inputs=filter(None, [args.cards]))
