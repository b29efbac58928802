"""The subcommands, a module each.

Each has a `SUMMARY` and `EXAMPLES` for `--help`, `configure(parser)` for its flags and `run(args, screen)`.
"""

from collections.abc import Mapping
from types import ModuleType

from witchcore.cli.commands import (
    bench,
    cards,
    check,
    games,
    play,
    replay,
    serve,
    simulate,
    solve,
    study,
    sweep,
    tournament,
    train,
)

COMMANDS: Mapping[str, ModuleType] = {
    "games": games,
    "play": play,
    "serve": serve,
    "simulate": simulate,
    "sweep": sweep,
    "study": study,
    "tournament": tournament,
    "train": train,
    "replay": replay,
    "solve": solve,
    "cards": cards,
    "check": check,
    "bench": bench,
}
