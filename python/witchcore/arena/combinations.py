"""From the grid of a sweep to its games."""

import itertools
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

from witchcore._base import checks
from witchcore._base.errors import CardFileError, OptionError
from witchcore.core.game import Game

#: Each game is made before any is played, so a grid must not be endless.
_MOST = 100_000


def combinations(game: Game[Any], grid: object) -> list[tuple[dict[str, Any], Game[Any]]]:
    """Give each combination with its game. The last key changes fastest."""
    if not isinstance(grid, Mapping):
        raise TypeError(f"grid must be a mapping, as in {{'players': [3, 4]}}, not {checks.shown(grid)}")
    if not grid:
        raise OptionError("the grid is empty; give a key and its values, as in {'players': [3, 4]}")
    for key in grid:
        _check_key(game, key)
    values = [_values(key, given) for key, given in grid.items()]
    if math.prod(map(len, values)) > _MOST:
        raise OptionError(f"the grid has more than {_MOST:,} combinations")
    chosen = (dict(zip(grid, each, strict=True)) for each in itertools.product(*values))
    return [(each, _changed(game, each)) for each in chosen]


def spelled(combination: Mapping[str, Any]) -> str:
    """Give a combination for a message."""
    return ", ".join(f"{key}={checks.shown(value)}" for key, value in combination.items())


def _check_key(game: Game[Any], key: object) -> None:
    if not isinstance(key, str):
        raise TypeError(f"a key of the grid must be a string, not {checks.shown(key)}")
    cards = {name: table for name, table in game.cards.items() if name != "sources"}
    known = [*game.options, *_paths("cards", cards)]
    if key not in known:
        hint = next((f"; did you mean {path!r}?" for path in known if path.endswith(f".{key}")), None)
        kinds = ", ".join(game.options) + f", and cards such as {known[-1]}" * bool(cards)
        hint = hint or checks.nearest(key, known)
        raise OptionError(f"{game.name} has no {checks.shown(key)} to vary, only {kinds}{hint}")


def _paths(path: str, value: object) -> Iterable[str]:
    yield path
    if isinstance(value, Mapping | list):
        for name, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _paths(f"{path}.{name}", inner)


def _values(key: str, given: object) -> list[Any]:
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise TypeError(f"the values of {key} must be a list or a range, not {checks.shown(given)}")
    if not (values := list(itertools.islice(given, _MOST + 1))):
        raise OptionError(f"the grid has no values for {key}")
    # Rows go into JSON and sheets, which take neither numpy's numbers nor paths.
    values = [os.fspath(value) if isinstance(value, os.PathLike) else value for value in values]
    return [value.tolist() if hasattr(value, "tolist") else value for value in values]


def _changed(game: Game[Any], combination: Mapping[str, Any]) -> Game[Any]:
    changes = {key: value for key, value in combination.items() if not key.startswith("cards.")}
    try:
        # A whole table is set before a count in it.
        if paths := sorted(combination.keys() - changes.keys()):
            changes["cards"] = (game.replace(**changes) if "cards" in changes else game).cards
            for path in paths:
                _set(changes["cards"], path.removeprefix("cards."), combination[path])
        return game.replace(**changes)
    except (TypeError, OptionError, CardFileError) as error:
        kind = CardFileError if isinstance(error, CardFileError) else OptionError
        raise kind(f"with {spelled(combination)}: {error}") from None


def _set(holder: Any, path: str, value: object) -> None:
    """Set what a dotted path names. A card's own name may have a dot."""
    for key in holder if isinstance(holder, Mapping) else range(len(holder)):
        if path == str(key):
            are_tables = isinstance(holder[key], Mapping) and isinstance(value, Mapping)
            holder[key] = {**holder[key], **value} if are_tables else value  # type: ignore[dict-item]
            return
        if path.startswith(f"{key}.") and isinstance(holder[key], Mapping | list):
            return _set(holder[key], path.removeprefix(f"{key}."), value)
    raise OptionError(f"these cards have no {checks.shown(path)}")
