"""`witchcore play`."""

import argparse
import contextlib
import os
import shlex
import tempfile
from pathlib import Path
from typing import Any

from witchcore import Game, State, tools
from witchcore.bots import networks
from witchcore.cli import bot_loading, files, flags
from witchcore.cli.errors import UsageError
from witchcore.cli.playing import saves
from witchcore.cli.playing.match import Match
from witchcore.cli.playing.saves import HUMAN, USERS_BOT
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
    if args.resume is None:
        if args.game is None:
            raise UsageError("name a GAME to play, or a file to --resume; 'witchcore games' lists the games")
        state, saved_seats = flags.game(args).new_state(args.seed), None
    else:
        state, saved_seats = saves.read(args.resume)
        _check_agrees(args, state.game)
    path = args.resume if args.save is None else args.save
    if path is not None:
        goes_on = args.resume is not None and tools.is_same_file(path, args.resume)
        kind = (lambda _: None) if goes_on else saves.kind
        tools.check_output(path, kind, inputs=filter(None, [args.cards]))

    match = Match(state, _seats(args, state.game, saved_seats), args.hints, path, screen, args.timeout)
    # Only the first search for this folder takes a lock. A signal can leave it taken, and saving would hang.
    with contextlib.suppress(OSError):
        tempfile.gettempdir()
    try:
        try:
            with contextlib.suppress(EOFError):
                match.play()
        finally:
            # A closing terminal ends the input and then sends SIGHUP, which may cut this first try short.
            _keep(match, state)
    finally:
        if _keep(match, state):
            _say_how_to_go_on(match, screen)


def _check_agrees(args: argparse.Namespace, game: Game[Any]) -> None:
    changes = flags.given_options(args) or args.cards is not None or args.seed is not None
    if changes or (args.game is not None and flags.game(args).name != game.name):
        raise UsageError(f"--resume takes the game ({game.name}), its options, cards and seed from the file")


def _seats(args: argparse.Namespace, game: Game[Any], saved: list[str] | None) -> list[str]:
    """Give `HUMAN` or a bot's name for each seat. The arguments come first, and then the save."""
    everyone = range(game.players)
    if args.humans and args.humans > game.players:
        raise UsageError(f"--humans must be at most the {game.players} seats; --players adds more")
    people = set(args.seat or range(args.humans or 0))
    for seat in people:
        flags.check_seat(seat, game)
    people = people or {seat for seat, name in enumerate(saved or [HUMAN]) if name == HUMAN}
    others = [seat for seat in everyone if seat not in people]
    bots = {seat: name for seat, name in enumerate(saved or []) if name != HUMAN}
    if args.bots:
        bots = dict(zip(others, bot_loading.for_seats(args.bots, len(others)), strict=True))
    elif any(bots.get(seat) == USERS_BOT for seat in others):
        raise UsageError(
            "this game had a bot of your own, and a save never runs code: name it again with --bots"
        )
    default = "network" if networks.shipped(game) else "heuristic" if game.has_heuristic else "mcts"
    return [HUMAN if seat in people else bots.get(seat, default) for seat in everyone]


def _keep(match: Match, state: State[Any]) -> bool:
    """Save a game that is left unfinished, in a temporary file if it has none. Tell whether there was one."""
    if state.is_terminal or (match.path is None and not match.has_begun):
        return False
    if match.path is None:
        # The name is settled before the file is made, so that a second try leaves no empty file behind.
        match.path = os.path.join(tempfile.gettempdir(), f"witchcore-{os.urandom(8).hex()}.json")
    if not os.path.lexists(match.path):
        # The folder may be shared, and a save shows every hidden card.
        Path(match.path).touch(0o600, exist_ok=False)
    match.save()
    return True


def _say_how_to_go_on(match: Match, screen: Screen) -> None:
    assert match.path is not None
    command = ["witchcore", "play", "--resume", match.path]
    if not all(map(bot_loading.is_built_in, match.seats)):
        command += ["--bots", *(name for name in match.seats if name != HUMAN)]
        command += ["--timeout", f"{match.timeout:g}"] if match.timeout else []
    # After SIGHUP, the terminal is gone.
    with contextlib.suppress(OSError):
        screen.write(f"\nSaved. To go on: {' '.join(map(_quoted, command))}\n")


def _quoted(word: str) -> str:
    """Quote `word` for a shell, in characters that a terminal only shows."""
    if word.isprintable():
        return shlex.quote(word)
    escaped = (
        chr(byte) if 32 <= byte < 127 and byte not in b"'\\" else f"\\{byte:03o}"
        for byte in os.fsencode(word)
    )
    return f"$'{''.join(escaped)}'"
