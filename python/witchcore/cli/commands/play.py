"""`witchcore play`."""

import argparse
import contextlib
from collections.abc import Sequence
from typing import Any

from witchcore import Game, Match, RecordError, tools
from witchcore.bots import Bot
from witchcore.cli import bot_loading, files, flags, process
from witchcore.cli.errors import UsageError
from witchcore.cli.playing import saving
from witchcore.cli.playing.keyboard import Keyboard
from witchcore.cli.screen import Screen

SUMMARY = "play against bots, or with several people at one keyboard"
EXAMPLES = (
    "play schoko_hexe",
    "play witchs_brew --players 3 --bots mcts --save game.json",
    "play --resume game.json",
    "play tricks_and_wits --seat 0 2",
)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_game(parser, optional=True)
    people = parser.add_mutually_exclusive_group()
    people.add_argument(
        "--seat",
        metavar="N",
        nargs="+",
        type=flags.whole_number,
        help="the seats that people take (default: 0)",
    )
    people.add_argument("--humans", metavar="N", type=flags.count, help="people take the first N seats")
    parser.add_argument(
        "--bots",
        metavar="BOT",
        nargs="+",
        help=f"one for all other seats or one for each: {bot_loading.HELP} "
        "(default: network where one is shipped, else heuristic, else mcts)",
    )
    parser.add_argument("--hints", metavar="BOT", default="mcts", help="who answers 'hint' (default: mcts)")
    bot_loading.add_timeout(parser)
    flags.add_seed(parser)
    files.add_output(parser, "--save", None, "save the game here after every move")
    files.add_input(parser, "--resume", "go on with a saved game, and keep saving it")


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Play until the game ends or the people leave."""
    if args.resume is None and args.game is None:
        raise UsageError("name a GAME to play, or a file to --resume; 'witchcore games' lists the games")
    rules = flags.own_rules(args)
    save = None if args.resume is None else tools.read_save(args.resume, rules=rules)
    game = flags.game(args) if save is None else _agreed(args, save.record.game)
    path = args.resume if args.save is None else args.save
    if path is not None:
        goes_on = args.resume is not None and tools.is_same_file(path, args.resume)
        tools.check_output(
            path,
            lambda file: None if goes_on else saving.kind(file, rules),
            inputs=filter(None, [args.cards]),
        )

    bots = _bots(args, game, save.seats if save else None)
    # An adviser that cannot play this game says so now, and not in the middle of it.
    (adviser,) = tools.players_for([bot_loading.load_bot(args.hints, args.timeout)], game)
    match = _match(args, game, bots, save)
    file = saving.SaveFile(match, path)
    try:
        try:
            with contextlib.suppress(EOFError):
                Keyboard(match, bots, adviser, screen).play(file.write)
        finally:
            # A closing terminal ends the input and then sends SIGHUP, which may cut this first try short.
            file.keep()
    finally:
        if file.keep():
            _say_how_to_go_on(str(file.path), bots, args, screen)


def _agreed(args: argparse.Namespace, game: Game[Any]) -> Game[Any]:
    changes = flags.given_options(args) or args.cards is not None or args.seed is not None
    if changes or (args.game is not None and flags.game(args).name != game.name):
        raise UsageError(f"--resume takes the game ({game.name}), its options, cards and seed from the file")
    return game


def _bots(args: argparse.Namespace, game: Game[Any], saved: list[str] | None) -> list[str | None]:
    """Give a bot's name for each seat, or `None` for a person. The arguments come first, then the save."""
    everyone = range(game.players)
    if args.humans and args.humans > game.players:
        raise UsageError(f"--humans must be at most the {game.players} seats; --players adds more")
    people = set(args.seat or range(args.humans or 0))
    for seat in people:
        flags.check_seat(seat, game)
    people = people or {seat for seat, name in enumerate(saved or ["human"]) if name == "human"}
    if not people:
        raise UsageError("the save's seats must have at least one of them 'human'; --seat chooses yours")
    others = [seat for seat in everyone if seat not in people]
    bots = {seat: name for seat, name in enumerate(saved or []) if name != "human"}
    if args.bots:
        bots = dict(zip(others, bot_loading.for_seats(args.bots, len(others)), strict=True))
    elif any(bots.get(seat) == "user's bot" for seat in others):
        raise UsageError(
            "this game had a bot of your own, and a save never runs code: name it again with --bots"
        )
    default = tools.opponents_for(game)[0]
    return [None if seat in people else bots.get(seat, default) for seat in everyone]


def _match(
    args: argparse.Namespace, game: Game[Any], bots: Sequence[str | None], save: tools.Save | None
) -> Match:
    names = save.names if save else [f"seat {seat}" for seat in range(game.players)]
    saved = save.seats if save and save.seats and not args.bots else [None] * game.players
    # A bot that only the save names is left to the match, which never takes such a name for code.
    players: dict[str, Bot | None] = {
        name: None if bot is None else bot_loading.load_bot(bot, args.timeout)
        for name, bot, stored in zip(names, bots, saved, strict=True)
        if bot is None or bot != stored
    }
    if save is None:
        return Match(game, players, seed=args.seed)
    try:
        return Match.from_json(save.to_json(), players, rules=flags.own_rules(args))
    except RecordError as error:
        raise RecordError(f"{tools.shown_path(args.resume)}: {error}") from None


def _say_how_to_go_on(
    path: str, seats: Sequence[str | None], args: argparse.Namespace, screen: Screen
) -> None:
    game = [args.game] if flags.own_rules(args) else []
    command, bots = ["witchcore", "play", *game, "--resume", path], list(filter(None, seats))
    if not all(map(bot_loading.is_built_in, bots)):
        command += ["--bots", *bots]
        command += ["--timeout", f"{args.timeout:g}"] if args.timeout else []
    # After SIGHUP, the terminal is gone.
    with contextlib.suppress(OSError):
        screen.write(f"\nSaved. To go on: {' '.join(map(process.quoted, command))}\n")
