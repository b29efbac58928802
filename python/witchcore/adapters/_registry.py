"""How the games are named and described in other libraries' registries."""

from typing import Any

from witchcore import Game, games, load


def env_id(name: str) -> str:
    """Give a game's id in Gymnasium and PettingZoo. Its version is that of the rules."""
    return f"witchcore/{name}-v{load(name).rules_version if name in games(installed=False) else 1}"


def changed_options(game: Game[Any]) -> dict[str, Any]:
    """Give what `load` needs beside the name to make `game` again, as JSON can hold it."""
    changed = {name: value for name, value in game.options.items() if value != game.spec.defaults[name]}
    if "custom" in game.cards["sources"].values() or (game.rules_digest and _tables(game)):
        changed["cards"] = _tables(game)
    return changed


def _tables(game: Game[Any]) -> dict[str, Any]:
    return {name: table for name, table in game.cards.items() if name != "sources"}
