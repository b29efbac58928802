"""`witchcore sweep`."""

import argparse
import contextlib
import re
from typing import Any

from witchcore import Game, Sweep, sweep, tools
from witchcore.cli import bot_loading, cluster, files, flags
from witchcore.cli.errors import UsageError
from witchcore.cli.screen import Screen

SUMMARY = "simulate each combination of some options and cards"
EXAMPLES = (
    "sweep schoko_hexe --vary players=2..6 cards.deck.witch=10..30:5",
    "sweep brew_and_fool --vary emblem=lot,rotate --bots heuristic --csv rows.csv",
)
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_game(parser)
    parser.add_argument(
        "--vary",
        metavar="KEY=VALUES",
        nargs="+",
        action="extend",
        required=True,
        help="an option or a card, with values such as 2,3,5 or 2..6 or 10..30:5",
    )
    parser.add_argument(
        "--bots",
        metavar="BOT",
        nargs="+",
        help=f"one for all seats or one for each: {bot_loading.HELP} (default: random)",
    )
    flags.add_train(parser, "play each combination with a network that is trained on this many decisions")
    flags.add_run(parser, games=10_000)
    files.add_output(
        parser, "--csv", "the sheet of a sweep", "save every figure, also of a sweep that is stopped"
    )
    bot_loading.add_timeout(parser)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Sweep, and print a row for each combination."""
    game = flags.game(args)
    grid, bots = _grid(args.vary, game), None
    if args.bots:
        names = bot_loading.for_seats(args.bots, game.players)
        loaded = {name: bot_loading.load_bot(name, args.timeout) for name in names}
        bots = loaded[names[0]] if len(loaded) == 1 else [loaded[name] for name in names]
    if args.plot is not None:
        tools.check_plot(args.plot)
    try:
        with cluster.executor(args.scheduler) as executor:
            how = {"threads": args.threads, "executor": executor, "progress": True, "checkpoint": args.csv}
            found = sweep(game, grid, bots=bots, games=args.games, seed=args.seed, train=args.train, **how)
    except BaseException as error:
        if finished := getattr(error, "sweep", None):
            _show(screen, finished, args.json)
        raise
    try:
        _show(screen, found, args.json)
    finally:
        # A closed pipe must not cost the picture.
        if args.plot is not None:
            found.plot(args.plot)


def _show(screen: Screen, found: Sweep, as_json: bool) -> None:
    if as_json:
        screen.json(found.to_dict())
        return
    screen.say(found[0].game.title, "bold")
    screen.plain(found.caption)
    screen.table(*found.table())


def _grid(words: list[str], game: Game[Any]) -> dict[str, list[object]]:
    """Read `KEY=VALUES` words. A word without a key has more values for the one before it."""
    grid: dict[str, list[object]] = {}
    key = None
    for word in words:
        name, equals, values = word.partition("=")
        if equals:
            key = name.strip() if name.startswith("cards.") else name.strip().replace("-", "_")
            if key in grid:
                raise UsageError(f"--vary has {tools.shown(key)} twice")
        if key is None:
            raise UsageError(f"--vary takes KEY=VALUES, as in players=3,4, not {tools.shown(word)}")
        is_text = key == "cards" or isinstance(game.options.get(key), str)
        for text in filter(None, map(str.strip, (values if equals else word).split(","))):
            grid.setdefault(key, []).extend([text] if is_text else _values(text))
        grid.setdefault(key, [])
    return grid


def _values(text: str) -> list[object]:
    if span := re.fullmatch(r"(-?\d{1,9})\.\.(-?\d{1,9})(?::([1-9]\d{0,8}))?", text):
        values = range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))
        if not 0 < len(values) <= 10_000:
            raise UsageError(f"the range {text} must rise, and have at most 10,000 values")
        return list(values)
    with contextlib.suppress(argparse.ArgumentTypeError):
        return [flags.whole_number(text)]
    if re.match(r"\d+(\.\.|-|:)", text):
        raise UsageError(f"a range is written as 2..6, or as 10..30:5 with a step, not {tools.shown(text)}")
    return [_TRUTHS.get(text.lower(), text)]
