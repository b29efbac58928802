"""`witchcore games`."""

import argparse
import dataclasses
import warnings
from collections.abc import Iterator
from typing import Any

from witchcore import Game, RulesError, games, load
from witchcore.cli import flags
from witchcore.cli.screen import Screen
from witchcore.tools import Option, Spec

SUMMARY = "list the games and their options"
EXAMPLES = ("games", "games --json")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("games", metavar="GAME", nargs="*", help="default: all, and any that packages offer")
    flags.add_json(parser)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """List the games."""
    listed = [load(flags.loadable(name)) for name in args.games] or [*_installed()]
    if args.json:
        screen.json([*map(_as_dict, listed)])
        return
    for game in listed:
        spec, stand_ins = game.spec, "stand-in" in game.cards["sources"].values()
        screen.plain(f"{spec.name}: {spec.title}{' (with stand-in cards)' * stand_ins}")
        screen.plain(spec.summary, indent=2)
        for option in spec.options:
            screen.plain(f"{flags.spelled(option)}: {option.help}{_limits(spec, option)}", indent=4)
        screen.plain()
    screen.plain(f"To start: witchcore play {(args.games or games())[0]}")


def _installed() -> Iterator[Game[Any]]:
    for name in games():
        try:
            yield load(name)
        except RulesError as error:
            warnings.warn(str(error), stacklevel=1)


def _limits(spec: Spec, option: Option) -> str:
    limits = [option.allowed] if type(option.default) is int and not hasattr(option, "choices") else []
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
