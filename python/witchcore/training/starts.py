"""The network that a run goes on from. This module needs no JAX."""

import contextlib
import json
import os
from typing import Any

from witchcore import Game, OptionError, tools
from witchcore.bots import Network, named


def load(start: object, game: Game[Any]) -> Network:
    """Give the network that `start` is, names, or is the file of."""
    if start == "network":
        # The shipped one does not play other cards, but it is a good start for them.
        built_in = game.replace(cards=None)
        start = Network.from_layers(Network().layers(built_in), metadata=Network().metadata(built_in))
    elif isinstance(start, str) and start.startswith("network:"):
        start = named(start)
    elif isinstance(start, str | os.PathLike):
        start = Network(start)
    if not isinstance(start, Network):
        raise TypeError(f"start must be a Network or the path of one, not {tools.shown(start)}")
    return start


def table_of(start: Network, game: Game[Any]) -> Game[Any]:
    """Give `game` for the number of players whose inputs and outputs `start` has."""

    def sizes(game: Game[Any]) -> tuple[int, int]:
        return game.observation_size, len(game.actions) + game.players

    # Only the sizes must agree, since a network for other cards or options is a good place to start.
    layers, notes = start.layers(game), start.metadata(game)
    has, needs = (len(layers[0][0]), len(layers[-1][1])), sizes(game)
    if has == needs:
        return game
    with contextlib.suppress(KeyError, TypeError, ValueError, RecursionError):
        other = game.replace(players=json.loads(notes["options"])["players"])
        if notes["game"] == game.name and has == sizes(other):
            return other
    reason = f"it has {has[0]} inputs and {has[1]} outputs, and the game needs {needs[0]} and {needs[1]}"
    raise OptionError(f"training on {game!r} cannot start from that network: {reason}")


def runs(network: Network, game: Game[Any]) -> list[dict[str, Any]]:
    """Give the runs that made `network`, as far as its metadata tells."""
    try:
        runs = list(json.loads(network.metadata(game)["training"]))
        return runs if all(0 <= run["done"] <= 1 for run in runs) else []
    except (KeyError, TypeError, ValueError, RecursionError):
        return []


def seed_after(start: Network, game: Game[Any], seed: int) -> int:
    """Mix `start` into `seed`, so that a run deals none of the games that made its start."""
    import hashlib

    digest = hashlib.sha256(json.dumps([seed, runs(start, game)]).encode())
    for weights, bias in start.layers(game):
        digest.update(weights.tobytes() + bias.tobytes())
    return int.from_bytes(digest.digest()[:8])
