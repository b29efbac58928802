"""`witchcore tournament`."""

import argparse
import itertools

from witchcore import Standings, tournament
from witchcore.cli import bot_loading, cluster, flags
from witchcore.cli.errors import UsageError
from witchcore.cli.screen import Screen
from witchcore.core.players import Player
from witchcore.tools import check_plot, shown

SUMMARY = "play bots against each other, from every side alike"
EXAMPLES = (
    "tournament schoko_hexe random heuristic mcts:200",
    "tournament witchs_brew mine=bot.py:greedy base=heuristic --lineup mine base base base",
    "tournament brew_and_fool bot.py:greedy heuristic --until decided --games 1e5",
)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_game(parser)
    parser.add_argument("bots", metavar="BOT", nargs="+", help=f"{bot_loading.HELP}; NAME=BOT names it")
    parser.add_argument(
        "--lineup", metavar="NAME", nargs="+", help="an entrant for each side; they are moved round the table"
    )
    flags.add_run(parser, games=1000)
    parser.add_argument("--until", choices=["decided"], help="stop once one entrant is clearly the best")
    parser.add_argument(
        "--duplicate",
        action=argparse.BooleanOptionalAction,
        help="play each deal from every side (default: only if all bots are built in, and so forget it)",
    )
    flags.add_records(parser)
    untrusted = parser.add_argument_group("bots that may misbehave")
    untrusted.add_argument(
        "--on-error",
        choices=["raise", "random"],
        default="raise",
        help="whether a bot's failure stops the run (the default), or costs it a random move",
    )
    untrusted.add_argument(
        "--isolate", action="store_true", help="run each user's Python bot in a process of its own"
    )
    bot_loading.add_timeout(untrusted)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Hold the tournament, and print the standings."""
    game, entrants = flags.game(args), _entrants(args)
    if args.plot is not None:
        check_plot(args.plot)
    with cluster.executor(args.scheduler) as executor:
        how = {"seed": args.seed, "threads": args.threads, "executor": executor, "progress": True}
        how |= {name: getattr(args, name) for name in ("lineup", "duplicate", "on_error", "until", "records")}
        standings = tournament(game, entrants, games=args.games, **how)
    if args.json:
        leads = [
            {"a": a, "b": b, **standings.difference(a, b)._asdict()} for a, b in itertools.pairwise(standings)
        ]
        screen.json({**standings.to_dict(), "differences": leads})
    else:
        _show(screen, standings)
    if args.plot:
        standings.plot(args.plot)


def _entrants(args: argparse.Namespace) -> dict[str, Player]:
    entrants: dict[str, Player] = {}
    for text in args.bots:
        name, bot = bot_loading.entrant(text)
        named = name is not None
        name = text if name is None else name
        if named and (not name or name in entrants):
            raise UsageError(f"each entrant needs a name of its own, and {shown(text)} has none")
        copies = (f"{text}#{number}" for number in itertools.count(2))
        while name in entrants:
            name = next(copies)
        entrants[name] = bot_loading.load_bot(bot, args.timeout, isolate=args.isolate)
    return entrants


def _show(screen: Screen, standings: Standings) -> None:
    screen.say(f"{standings.game.title}: {standings.game.setting}", "bold")
    screen.plain(standings._size())
    screen.table(*standings._grid())
    for better, worse in itertools.pairwise(standings):
        mean, low, high = standings.difference(better, worse)
        verdict = "beats" if low > 0 else "is not clearly ahead of"
        claim = f"{standings._label(better)} {verdict} {standings._label(worse)}"
        screen.plain(f"{claim}: {mean:+.4f} ({low:+.4f} to {high:+.4f})")
    for line in standings._fault_lines():
        screen.plain(line)
