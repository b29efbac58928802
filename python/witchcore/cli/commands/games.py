"""`witchcore games`."""

import argparse
import dataclasses

from witchcore import specs
from witchcore.cli import flags
from witchcore.cli.screen import Screen

SUMMARY = "list the games and their options"
EXAMPLES = ("games", "games --json")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    flags.add_json(parser)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """List the games."""
    if args.json:
        screen.json([_as_dict(spec) for spec in specs.SPECS.values()])
        return
    for spec in specs.SPECS.values():
        stand_ins = "stand-in" in specs.resolve(spec.name).sources.values()
        screen.plain(f"{spec.name}: {spec.title}{' (with stand-in cards)' * stand_ins}")
        screen.plain(spec.summary, indent=2)
        for option in spec.options:
            screen.plain(f"{flags.spelled(option)}: {option.help}{_limits(spec, option)}", indent=4)
        screen.plain()
    screen.plain(f"To start: witchcore play {next(iter(specs.SPECS))}")


def _limits(spec: specs.Spec, option: specs.Option) -> str:
    limits = [option.allowed] if isinstance(option, specs.Integer) else []
    limits += [] if isinstance(option, specs.Flag) else [f"default {option.default}"]
    for need in spec.needs:
        if need.option == option.name:
            value = "" if need.value is True else f"{need.value} "
            limits.append(f"{value}needs {' or '.join(map(str, need.players))} players")
    return f" ({'; '.join(limits)})" if limits else ""


def _as_dict(spec: specs.Spec) -> dict[str, object]:
    return {
        "name": spec.name,
        "title": spec.title,
        "summary": spec.summary,
        "options": [dataclasses.asdict(option) for option in spec.options],
        "sources": specs.resolve(spec.name).sources,
    }
