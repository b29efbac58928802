"""`witchcore serve`."""

import argparse
import errno

from witchcore.cli import bot_loading, flags
from witchcore.cli.errors import UsageError
from witchcore.cli.screen import Screen
from witchcore.tools import integer, needs_extra, printable

SUMMARY = "play against bots in a browser"
EXAMPLES = ("serve", "serve witchs_brew --players 3 --bots mcts --port 8000")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_game(parser, optional=True)
    parser.add_argument(
        "--bots", metavar="BOT", nargs="+", default=[], help=f"opponents to offer first: {bot_loading.HELP}"
    )
    bot_loading.add_timeout(parser)
    parser.add_argument(
        "--port", metavar="N", type=flags.whole_number, default=0, help="default: any free one"
    )


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Serve until interrupted."""
    with needs_extra("web", "serve"):
        from witchcore.web import lobby, server, sitting

    port = integer("--port", args.port, 0, 65535)
    if args.game is None and (flags.given_options(args) or args.cards is not None):
        raise UsageError("name the GAME that these options are for; 'witchcore games' lists the games")
    game = None if args.game is None else flags.game(args)
    guests = [
        sitting.Opponent(printable(name), bot_loading.load_bot(name, args.timeout)) for name in args.bots
    ]
    try:
        server.serve(lobby.Lobby(game, guests), port, lambda address: screen.write(f"{address}\n"))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise UsageError(f"port {port} is in use; leave --port out to take a free one") from None
