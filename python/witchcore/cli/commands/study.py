"""`witchcore study`."""

import argparse

from witchcore import study
from witchcore.cli import bot_loading, cluster, files, flags
from witchcore.cli.screen import Screen

SUMMARY = "answer a designer's questions about a game, on one page"
EXAMPLES = (
    "study schoko_hexe --html study.html",
    "study schoko_hexe --cards deck.toml --players 4",
    "study witchs_brew --bots heuristic --games 5000",
)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_game(parser)
    files.add_output(
        parser, "--html", "a page of a game or study", "save the page, with its pictures and all figures"
    )
    parser.add_argument(
        "--bots", metavar="BOT", nargs="+", help=f"the ladder above random, weakest first: {bot_loading.HELP}"
    )
    flags.add_train(parser, "put a network on top that is trained on this many decisions")
    parser.add_argument(
        "--duplicate",
        action="store_true",
        help="compare your own bots on the same deals, as built-in ones are",
    )
    flags.add_run(parser, games=None, plot=False)
    bot_loading.add_timeout(parser)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Study the game, and print the findings."""
    game = flags.game(args)
    bots = args.bots and {name: bot_loading.load_bot(name, args.timeout) for name in args.bots}
    with cluster.executor(args.scheduler) as executor:
        how = {"threads": args.threads, "executor": executor, "progress": True, "duplicate": args.duplicate}
        found = study(game, bots=bots, games=args.games, seed=args.seed, train=args.train, **how)
    if args.html is not None:
        found.to_html(args.html)
    if args.json:
        screen.json(found.to_dict())
        return
    screen.say(game.title, "bold")
    screen.plain(found.caption)
    for part in found.parts.values():
        screen.plain()
        screen.say(part.title, "bold")
        screen.plain(part.finding)
