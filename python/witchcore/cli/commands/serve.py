"""`witchcore serve`."""

import argparse
import contextlib
import errno
import os

from witchcore.cli import bot_loading, flags
from witchcore.cli.errors import UsageError
from witchcore.cli.screen import Screen
from witchcore.tools import integer, needs_extra, printable, shown

SUMMARY = "play with friends and bots in a browser"
EXAMPLES = ("serve", "serve witchs_brew --players 3 --bots mcts --port 8000")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_game(parser, optional=True)
    parser.add_argument(
        "--bots", metavar="BOT", nargs="+", default=[], help=f"opponents to offer first: {bot_loading.HELP}"
    )
    bot_loading.add_timeout(parser)
    parser.add_argument(
        "--host", metavar="ADDRESS", help="where to listen: 0.0.0.0 lets friends in (default: 127.0.0.1)"
    )
    parser.add_argument(
        "--port", metavar="N", type=flags.whole_number, default=0, help="default: the last one, or a free one"
    )
    parser.add_argument(
        "--tables",
        metavar="FILE",
        type=os.path.expanduser,
        default="witchcore-tables.sqlite",
        help="where the games are kept (default: witchcore-tables.sqlite)",
    )


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Serve until interrupted."""
    with needs_extra("web", "serve"):
        from witchcore.web import lobby, server, store

    port, host = integer("--port", args.port, 0, 65535), args.host or server.LOOPBACK
    if args.game is None and (flags.given_options(args) or args.cards is not None):
        raise UsageError("name the GAME that these options are for; 'witchcore games' lists the games")
    game = None if args.game is None else flags.game(args)
    guests = {printable(name): bot_loading.load_bot(name, args.timeout) for name in args.bots}
    with contextlib.closing(store.Store(args.tables)) as tables:
        try:
            listener = server.listen(host, port, tables.port)
        except (OSError, TypeError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise UsageError(f"port {port} is in use; leave --port out to take a free one") from None
            raise UsageError(f"cannot listen on {shown(host)}: {printable(str(error))}") from None
        with listener:
            # A second server that had to take another port must not move the first one's links.
            tables.port = port or tables.port or listener.getsockname()[1]
            offer = lobby.Lobby(tables, game, guests, flags.own_rules(args))
            server.serve(offer, listener, lambda link: screen.write(f"{link}\n"))
