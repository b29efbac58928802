"""`witchcore check`."""

import argparse

from witchcore import check
from witchcore.cli import flags
from witchcore.cli.screen import Screen

SUMMARY = "test a game's rules: compiled against plain Python, and what each seat knows"
EXAMPLES = ("check schoko_hexe --players 3", "check examples/kuhn_poker.py --games 1000 --seed 1")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_game(parser)
    parser.add_argument("--games", metavar="N", type=flags.count, default=100, help="how many (default: 100)")
    flags.add_seed(parser)
    flags.add_json(parser)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Check the game. A fault is an error."""
    checked = check(flags.game(args), args.games, seed=args.seed)
    if args.json:
        screen.json(checked.to_dict())
    else:
        for line in str(checked).splitlines():
            screen.plain(line)
