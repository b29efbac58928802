"""The subcommands, a module each."""

import argparse
from collections.abc import Mapping, Sequence
from typing import Protocol

from witchcore.cli.commands import (
    bench,
    cards,
    games,
    play,
    replay,
    serve,
    simulate,
    solve,
    tournament,
    train,
)
from witchcore.cli.screen import Screen


class Command(Protocol):
    """What a subcommand's module has."""

    @property
    def SUMMARY(self) -> str:
        """What it does, for `--help`."""

    @property
    def EXAMPLES(self) -> Sequence[str]:
        """Ways to call it, without the word `witchcore`."""

    def configure(self, parser: argparse.ArgumentParser) -> None:
        """Add its arguments."""

    def run(self, args: argparse.Namespace, screen: Screen) -> None:
        """Do its work."""


COMMANDS: Mapping[str, Command] = {
    "games": games,
    "play": play,
    "serve": serve,
    "simulate": simulate,
    "tournament": tournament,
    "train": train,
    "replay": replay,
    "solve": solve,
    "cards": cards,
    "bench": bench,
}
