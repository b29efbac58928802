"""`witchcore simulate`."""

import argparse
import dataclasses
import itertools
import time
from collections.abc import Sequence
from typing import Any

from witchcore import Report, simulate, tools
from witchcore.cli import bot_loading, cluster, files, flags
from witchcore.cli.screen import Screen
from witchcore.tools import check_plot

SUMMARY = "play many games and report on their balance"
EXAMPLES = (
    "simulate schoko_hexe --players 5 --games 1e6",
    "simulate witchs_brew --bots heuristic --plot balance.png",
    "simulate schoko_hexe --compare deck.toml",
)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_game(parser)
    parser.add_argument(
        "--bots",
        metavar="BOT",
        nargs="+",
        default=["random"],
        help=f"one for all seats or one for each: {bot_loading.HELP} (default: random)",
    )
    flags.add_run(parser, games=10_000)
    files.add_input(parser, "--compare", "play again with this card file, and show the change")
    parser.add_argument("--moves", action="store_true", help="count how often each move is offered and made")
    flags.add_records(parser)
    bot_loading.add_timeout(parser)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Simulate, and print the report."""
    game, seed = flags.game(args), tools.seed(args.seed)
    games = [game] if args.compare is None else [game, game.replace(cards=args.compare)]
    asked = bot_loading.for_seats(args.bots, game.players)
    if args.plot is not None:
        check_plot(args.plot)
    given = [bot_loading.load_bot(name, args.timeout) for name in asked]
    players = tools.players_for(given, *games)
    next_seed = seed if tools.may_repeat_deals(players) else seed ^ 1

    with cluster.executor(args.scheduler) as executor:
        how = {"bots": players, "threads": args.threads, "executor": executor, "progress": True}
        began = time.perf_counter()
        reports = [simulate(game, args.games, seed=seed, moves=args.moves, records=args.records, **how)]
        reports += [simulate(each, args.games, seed=next_seed, **how) for each in games[1:]]
        speed = args.games * len(reports) / (time.perf_counter() - began)
    names = tuple(
        name if bot is wanted else played
        for name, wanted, bot, played in zip(asked, given, players, reports[0].bots, strict=True)
    )
    reports = [dataclasses.replace(report, bots=names) for report in reports]

    try:
        if args.json:
            screen.json(_as_dict(reports, speed))
        else:
            for wanted, name in dict.fromkeys(zip(asked, names, strict=True)):
                if wanted != name:
                    screen.plain(
                        f"{name} plays for {wanted}{', with both sets of cards' * (len(games) > 1)}."
                    )
            _show(screen, reports[0])
            if args.compare is not None:
                _show_change(screen, reports[0], reports[1], args.compare)
            screen.plain(f"{speed:,.{0 if speed >= 100 else 2}f} games per second")
    finally:
        # A closed pipe must not cost the picture.
        if args.compare is not None and args.plot:
            reports[1].plot(
                args.plot, before=reports[0], labels=(args.cards or "built-in cards", args.compare)
            )
        elif args.plot:
            reports[0].plot(args.plot)


def _as_dict(reports: Sequence[Report], speed: float) -> dict[str, Any]:
    fields = {**reports[0].to_dict(), "games_per_second": speed}
    for changed in reports[1:]:
        change = [estimate._asdict() for estimate in changed.difference(reports[0])]
        fields["compare"] = {**changed.to_dict(), "difference": change}
    return fields


def _show(screen: Screen, report: Report) -> None:
    game, guide, bots = report.game, report.game.guide(), report.bots
    mixed = len(set(bots)) > 1
    screen.say(f"{game.title}: {game.setting}", "bold")
    screen.plain(report.captions["size"])
    seats = [guide.seat_name(seat, bot * mixed) for seat, bot in enumerate(bots)]
    teams = [f"team {guide.team(game.teams.index(team))}" for team in sorted(set(game.teams))]
    screen.table(*report.table(seats, teams))
    _show_lengths(screen, report)
    if report.moves:
        screen.table(*report.move_table())


def _show_change(screen: Screen, before: Report, after: Report, path: str) -> None:
    screen.plain()
    screen.say(f"With the cards in {path}{f', seed {after.seed}' * (after.seed != before.seed)}", "bold")
    if after.game == before.game:
        screen.plain("These are the same cards.")
    rows = [
        [
            f"seat {seat}",
            f"{after.win_rate[seat]:.2%}",
            f"{mean:+.2%}",
            f"{low:+.2%} to {high:+.2%}",
            "higher" if low > 0 else "lower" if high < 0 else "no clear change",
        ]
        for seat, (mean, low, high) in enumerate(after.difference(before))
    ]
    change = after.no_winner_rate - before.no_winner_rate
    rows.append(["no winner", f"{after.no_winner_rate:.2%}", f"{change:+.2%}", "", ""])
    screen.table(["", "win rate", "change", "95% interval", "verdict"], rows)
    _show_lengths(screen, after)


def _show_lengths(screen: Screen, report: Report) -> None:
    for line in list(report.captions.values())[1:]:
        screen.plain(line)
    lengths = report.length_histogram
    running = zip(lengths, itertools.accumulate(lengths.values()), strict=True)
    median = next(length for length, games in running if 2 * games >= report.games)
    capped = f"; {report.truncated_rate:.2%} hit the length cap" if report.truncated_rate else ""
    spread = f"median {median:,}, from {min(lengths):,} to {max(lengths):,}"
    screen.plain(f"Decisions in a game: mean {report.mean_decisions:,.1f}, {spread}{capped}")
