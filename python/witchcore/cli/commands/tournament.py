"""`witchcore tournament`."""

import argparse
import contextlib
import functools
import itertools
import os
from typing import Any

from witchcore import Standings, bots, tournament
from witchcore.cli import bot_loading, cluster, files, flags
from witchcore.cli.errors import UsageError
from witchcore.cli.screen import Screen
from witchcore.tools import check_plot, findings, is_built_in, shown, shown_path, writing

SUMMARY = "play bots against each other, from every side alike"
EXAMPLES = (
    "tournament schoko_hexe random heuristic mcts:200",
    "tournament schoko_hexe entries/ heuristic --records games.jsonl.gz --html standings.html",
    "tournament witchs_brew mine=bot.py:greedy base=heuristic --lineup mine base base base",
    "tournament brew_and_fool bot.py:greedy heuristic --until decided --games 1e5",
)
_GAMES = 1000
_GAMES_EACH = 250


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_game(parser)
    folder = (
        f"Or a folder of entries, which are isolated, forfeit at a fault, and add {_GAMES_EACH} games each"
    )
    parser.add_argument(
        "bots", metavar="BOT", nargs="+", help=f"{bot_loading.HELP}; NAME=BOT names it. {folder}"
    )
    parser.add_argument(
        "--lineup", metavar="NAME", nargs="+", help="an entrant for each side; they are moved round the table"
    )
    parser.add_argument(
        "--field", metavar="BOT", help="seat each entrant alone among these, on the same deals"
    )
    flags.add_run(parser, games=_GAMES)
    parser.set_defaults(games=None)
    parser.add_argument("--until", choices=["decided"], help="stop once one entrant is clearly the best")
    parser.add_argument(
        "--duplicate",
        action=argparse.BooleanOptionalAction,
        help="play each deal from every side (default: only if all bots are built in, and so forget it)",
    )
    flags.add_records(parser)
    page = "a page of standings"
    files.add_output(parser, "--html", page, "write a page to publish; with --records, it has replays")
    sheet = "a sheet of standings"
    files.add_output(parser, "--csv", sheet, "write a sheet with a row for each entry")
    untrusted = parser.add_argument_group("bots that may misbehave")
    untrusted.add_argument(
        "--on-error",
        choices=["raise", "random", "forfeit"],
        help="whether a bot's failure stops the run (the default), or costs it a random move or the game",
    )
    untrusted.add_argument(
        "--isolate", action="store_true", help="run each user's Python bot in a process of its own"
    )
    bot_loading.add_timeout(untrusted)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Hold the tournament, and print the standings."""
    game = flags.game(args)
    if args.plot is not None:
        check_plot(args.plot)
    entrants = _entrants(args)
    how: dict[str, Any] = {"games": _GAMES, "on_error": "raise", "duplicate": None}
    if any(map(_is_folder, args.bots)):
        fresh_deals = False if args.field is None else None
        how = {
            "games": max(_GAMES, _GAMES_EACH * len(entrants)),
            "on_error": "forfeit",
            "duplicate": fresh_deals,
        }
    how |= {name: getattr(args, name) for name in how if getattr(args, name) is not None}
    passed_on = {name: getattr(args, name) for name in ("seed", "threads", "lineup", "until", "records")}
    field = (
        None if args.field is None else bot_loading.load_bot(args.field, args.timeout, isolate=args.isolate)
    )
    with cluster.executor(args.scheduler) as executor:
        standings = tournament(
            game, entrants, field=field, executor=executor, progress=True, **passed_on | how
        )
    # A closed pipe, or one file that cannot be written, must not cost the others.
    with contextlib.ExitStack() as afterwards:
        page = functools.partial(_save_page, standings)
        for path, save in ((args.plot, standings.plot), (args.html, page), (args.csv, standings.to_csv)):
            if path:
                afterwards.callback(save, path)
        if args.json:
            leads = [
                {"a": a, "b": b, **standings.difference(a, b)._asdict()}
                for a, b in itertools.pairwise(standings)
            ]
            screen.json({**standings.to_dict(), "differences": leads})
        else:
            _show(screen, standings)


def _save_page(standings: Standings, path: str) -> None:
    with writing(path) as write:
        write(standings.to_html().encode())


def _is_folder(text: str) -> bool:
    """Tell whether `text` is a folder of entries. With a name before it, a folder is one entrant."""
    return os.path.isdir(os.path.expanduser(text)) and not is_built_in(text)


def _entrants(args: argparse.Namespace) -> dict[str, bots.Bot]:
    entrants: dict[str, bots.Bot] = {}

    def enter(name: str, bot: bots.Bot) -> None:
        names = itertools.chain([name], (f"{name}#{number}" for number in itertools.count(2)))
        entrants[next(each for each in names if each not in entrants)] = bot

    for text in args.bots:
        if _is_folder(text):
            if not (found := bots.load_folder(text, timeout=args.timeout or bot_loading.TIMEOUT)):
                raise UsageError(f"the folder {shown_path(text)} holds no entry")
            for each in found.items():
                enter(*each)
            continue
        name, bot = bot_loading.entrant(text)
        if name is not None and (not name or name in entrants):
            raise UsageError(f"each entrant needs a name of its own, and {shown(text)} has none")
        enter(name or text, bot_loading.load_bot(bot, args.timeout, isolate=args.isolate))
    return entrants


def _show(screen: Screen, standings: Standings) -> None:
    screen.say(f"{standings.game.title}: {standings.game.setting}", "bold")
    screen.plain(standings.caption)
    table, *more = findings(standings, screen.width)
    assert not isinstance(table, str)
    screen.table(*table)
    labels = {name: row[0] for name, row in zip(standings, table[1], strict=True)}
    for better, worse in itertools.pairwise(standings):
        mean, low, high = standings.difference(better, worse)
        verdict = "beats" if low > 0 else "is not clearly ahead of"
        screen.plain(f"{labels[better]} {verdict} {labels[worse]}: {mean:+.4f} ({low:+.4f} to {high:+.4f})")
    for each in more:
        if isinstance(each, str):
            screen.plain(each)
        else:
            screen.table(*each)
