"""How the games are named and described in other libraries' registries."""

from typing import Any

from witchcore import Game, load


def env_id(name: str) -> str:
    """Give a game's id in Gymnasium and PettingZoo. Its version is that of the rules."""
    return f"witchcore/{name}-v{load(name).rules_version}"


def changed_options(game: Game[Any]) -> dict[str, Any]:
    """Give what `load` needs beside the name to make `game` again, as JSON can hold it."""
    default = load(game.name)
    changed = {name: value for name, value in game.options.items() if value != default.options[name]}
    if _tables(game) != _tables(default):
        changed["cards"] = _tables(game)
    return changed


def _tables(game: Game[Any]) -> dict[str, Any]:
    return {name: table for name, table in game.cards.items() if name != "sources"}
