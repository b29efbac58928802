"""`witchcore solve`."""

import argparse
from collections.abc import Sequence
from typing import Any

from witchcore import Game, View, solve
from witchcore.cli import flags
from witchcore.cli.errors import UsageError
from witchcore.cli.screen import Screen

SUMMARY = "solve two-player Schoko-Hexe exactly"
EXAMPLES = ("solve", 'solve --cards deck.toml --history "card milk, draw, card cocoa"')


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_game(parser, optional=True)
    parser.set_defaults(game="schoko_hexe")
    parser.add_argument(
        "--history",
        metavar="STEPS",
        nargs="+",
        default=[],
        help="the steps so far, chance included, with commas between; gives the best move after them",
    )
    flags.add_json(parser)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Print the game's value, and the value of each move after the history."""
    game = flags.game(args)
    steps = [
        " ".join(step.lower().split()) for text in args.history for step in text.split(",") if step.strip()
    ]
    # Solving takes seconds, so a bad history is refused first.
    view = _view_after(game, steps) if steps else None
    solution = solve(game)
    values = solution.action_values(view) if view else {}
    best = max(values, key=values.__getitem__, default=None)
    if args.json:
        position = (
            {"history": steps, "seat": view.seat, "action_values": values, "best": best} if view else {}
        )
        screen.json({"game": game.name, "options": game.options, "value": solution.value, **position})
        return
    screen.say(f"{game.title}: {game.setting}", "bold")
    screen.plain(f"With perfect play from the start, seat 0's expected return is {solution.value:+.7f}.")
    if view:
        screen.plain()
        screen.pairs(view.table.lines())
        screen.plain()
        screen.table(["", "expected return"], [[name, f"{value:+.7f}"] for name, value in values.items()])
        screen.say(f"The best move for seat {view.seat} is {best}.", "bold")


def _view_after(game: Game[Any], steps: Sequence[str]) -> View[Any]:
    state = game.new_state(0, chance="manual", history=steps)
    if state.is_terminal:
        raise UsageError("the game is over after that history, so there is no move to find")
    if state.chance_outcomes():
        raise UsageError(
            f"that history ends before a chance step; add one of {', '.join(state.legal_names())}"
        )
    return state.view()
