"""`witchcore games`."""

import argparse
import dataclasses
from typing import Any

from witchcore import Game, games, load
from witchcore.cli import flags
from witchcore.cli.screen import Screen
from witchcore.tools import Option, Spec

SUMMARY = "list the games and their options"
EXAMPLES = ("games", "games --json")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_json(parser)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """List the games."""
    if args.json:
        screen.json([_as_dict(load(name)) for name in games()])
        return
    for game in map(load, games()):
        spec, stand_ins = game.spec, "stand-in" in game.cards["sources"].values()
        screen.plain(f"{spec.name}: {spec.title}{' (with stand-in cards)' * stand_ins}")
        screen.plain(spec.summary, indent=2)
        for option in spec.options:
            screen.plain(f"{flags.spelled(option)}: {option.help}{_limits(spec, option)}", indent=4)
        screen.plain()
    screen.plain(f"To start: witchcore play {games()[0]}")


def _limits(spec: Spec, option: Option) -> str:
    limits = [option.allowed] if type(option.default) is int else []
    limits += [] if isinstance(option.default, bool) else [f"default {option.default}"]
    for need in spec.needs:
        if need.option == option.name:
            value = "" if need.value is True else f"{need.value} "
            limits.append(f"{value}needs {' or '.join(map(str, need.players))} players")
    return f" ({'; '.join(limits)})" if limits else ""


def _as_dict(game: Game[Any]) -> dict[str, object]:
    spec = game.spec
    return {
        "name": spec.name,
        "title": spec.title,
        "summary": spec.summary,
        "options": [dataclasses.asdict(option) for option in spec.options],
        "sources": game.cards["sources"],
    }
