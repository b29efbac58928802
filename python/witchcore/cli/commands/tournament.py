"""`witchcore tournament`."""

import argparse
import itertools
from collections.abc import Sequence

from witchcore._checks import shown
from witchcore.cli import bot_loading, cluster, flags
from witchcore.cli.errors import UsageError
from witchcore.cli.screen import Screen
from witchcore.runs.report import setting
from witchcore.runs.seating import Player
from witchcore.runs.standings import Standings
from witchcore.runs.tournament import tournament

SUMMARY = "play bots against each other, on the same deals from every side"
EXAMPLES = (
    "tournament schoko_hexe random heuristic mcts:200",
    "tournament witchs_brew mine=bot.py:greedy base=heuristic --lineup mine base base base",
)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_game(parser)
    parser.add_argument("bots", metavar="BOT", nargs="+", help=f"{bot_loading.HELP}; NAME=BOT names it")
    parser.add_argument(
        "--lineup", metavar="NAME", nargs="+", help="the entrant on each side, before rotation"
    )
    flags.add_run(parser, games=1000)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Hold the tournament, and print the standings."""
    game, entrants = flags.game(args), _entrants(args.bots)
    flags.check_plot(args.plot)
    with cluster.executor(args.scheduler) as executor:
        how = {"seed": args.seed, "threads": args.threads, "executor": executor, "progress": True}
        standings = tournament(game, entrants, games=args.games, lineup=args.lineup, **how)
    if args.json:
        leads = [
            {"a": a, "b": b, **standings.difference(a, b)._asdict()} for a, b in itertools.pairwise(standings)
        ]
        screen.json({**standings.to_dict(), "differences": leads})
    else:
        _show(screen, standings)
    if args.plot:
        standings.plot(args.plot)


def _entrants(texts: Sequence[str]) -> dict[str, Player]:
    entrants: dict[str, Player] = {}
    for text in texts:
        name, named, bot = text.partition("=")
        if named and (not name or name in entrants):
            raise UsageError(f"each entrant needs a name of its own, and {shown(text)} has none")
        copies = (f"{text}#{number}" for number in itertools.count(2))
        while name in entrants:
            name = next(copies)
        entrants[name] = bot_loading.load_bot(bot if named else text)
    return entrants


def _show(screen: Screen, standings: Standings) -> None:
    screen.say(f"{standings.game.title}: {setting(standings.game)}", "bold")
    screen.plain(f"{standings.games:,} games on {standings.deals:,} deals, seed {standings.seed}")
    rows = [
        [name, f"{games:,}", f"{win_rate:.2%}", f"{mean:+.4f}", f"{low:+.4f} to {high:+.4f}"]
        for name, (games, win_rate, mean, (low, high)) in standings.items()
    ]
    screen.table(["", "sides played", "win rate", "mean return", "95% interval"], rows)
    for better, worse in itertools.pairwise(standings):
        mean, low, high = standings.difference(better, worse)
        verdict = "beats" if low > 0 else "is not clearly ahead of"
        screen.plain(f"{better} {verdict} {worse}: {mean:+.4f} ({low:+.4f} to {high:+.4f})")
