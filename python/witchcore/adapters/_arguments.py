"""Checks of the arguments that the adapters share."""

from collections.abc import Mapping, Sequence
from typing import Any

from witchcore import Game, OptionError, load, tools


def as_game(game: Game[Any] | str | type[Any], options: Mapping[str, Any]) -> Game[Any]:
    """Give the game that `game` is or names, with `options` changed."""
    if isinstance(game, str | type):
        return load(game, **options)
    tools.require_game(game)
    return game.replace(**options) if options else game


def require_choice(name: str, value: object, choices: Sequence[object]) -> None:
    """Refuse a value that is not among `choices`."""
    if value not in choices:
        raise OptionError(f"{name} must be {' or '.join(map(repr, choices))}, not {tools.shown(value)}")
