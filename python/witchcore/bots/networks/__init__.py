"""Networks' files: the shipped ones, which lie in this folder, and whether one suits a game."""

from __future__ import annotations

import functools
import gzip
import io
import json
import os
import shlex
import zlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from witchcore._base.checks import shown, shown_path
from witchcore._base.errors import OptionError
from witchcore._base.text import printable
from witchcore._core import Weights

if TYPE_CHECKING:
    from witchcore.core.game import Game

#: A little more than the largest network that the core accepts.
_MAX_BYTES = 70 * 2**20
_MAX_CAUSE = 400
_GZIP_START = b"\x1f\x8b\x08"


def read(path: str) -> bytes:
    """Give the contents of a network's file, which are checked, and unpacked if they are gzipped."""
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(_MAX_BYTES + 1)
        if data.startswith(_GZIP_START):
            data = _unpacked(data)
        if len(data) > _MAX_BYTES:
            raise OptionError(f"it is larger than any network, at over {_MAX_BYTES // 2**20} MB")
        parsed(data)
    except OSError as error:
        raise OptionError(f"{shown_path(path)}: cannot be read: {error.strerror}") from error
    except ValueError as error:
        # The cause may quote any amount of the file.
        cause = printable(f"{error!s:.{_MAX_CAUSE}}")
        raise OptionError(f"{shown_path(path)}: cannot be read as a network: {cause}") from None
    return data


def _unpacked(data: bytes) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(_MAX_BYTES + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise OptionError("its gzip packing is damaged or cut off") from error


@functools.lru_cache(maxsize=16)
def parsed(data: bytes) -> Weights:
    """Give the network in `data`, which all copies of a bot share."""
    return Weights.from_safetensors(data)


@functools.lru_cache(maxsize=64)
def shipped(game: Game[Any]) -> bytes | None:
    """Give the shipped network for these options and cards, if there is one."""
    path = os.path.join(os.path.dirname(__file__), f"{game.name}-{game.players}.safetensors")
    data = read(path) if os.path.exists(path) else None
    return None if data is None or misfit(data, game) else data


def shipped_for(inputs: int, actions: int) -> bytes | None:
    """Give the shipped network that takes observations and masks of these sizes, if there is one."""
    return _shipped_by_sizes().get((inputs, actions))


@functools.cache
def _shipped_by_sizes() -> dict[tuple[int, int], bytes]:
    folder, found = os.path.dirname(__file__), {}
    for name in os.listdir(folder):
        if name.endswith(".safetensors"):
            data, players = read(os.path.join(folder, name)), int(name.partition(".")[0].rpartition("-")[2])
            found[parsed(data).inputs, parsed(data).outputs - players] = data
    return found


@functools.lru_cache(maxsize=16)
def tempered(data: bytes, temperature: float) -> bytes:
    """Give the network in `data` with another temperature."""
    return parsed(data).tempered(temperature).to_safetensors()


def description(game: Game[Any]) -> dict[str, str]:
    """Give the metadata that ties a network to `game`."""
    import hashlib  # Slow to import, and few programs get here.

    # A cap on the length of a game hardly changes how to play it.
    options = {name: value for name, value in game.options.items() if not name.startswith("max_")}
    return {
        "game": game.name,
        **({"rules": game.rules_digest} if game.rules_digest else {}),
        **({} if game.return_range == (-1, 1) else {"returns": json.dumps(game.return_range)}),
        "options": json.dumps(options),
        "layout": json.dumps({name: field.shape for name, field in game.observation_layout.items()}),
        "cards": hashlib.sha256(json.dumps(game._setup.cards, sort_keys=True).encode()).hexdigest(),
    }


@functools.lru_cache(maxsize=64)
def misfit(data: bytes, game: Game[Any]) -> str | None:
    """Say why the network in `data` cannot play `game`, if it cannot."""
    weights, wanted = parsed(data), description(game)
    has = wanted | weights.metadata
    if has["game"] != game.name:
        return f"it was trained for {shown(has['game'])}"
    if "game" in weights.metadata and weights.metadata.get("rules") != game.rules_digest:
        return "it was trained under other rules of that name"
    if changes := _changed_options(has["options"], json.loads(wanted["options"]), game):
        return f"it was trained with {changes}"
    if has["cards"] != wanted["cards"]:
        return "it was trained with other cards"
    if has["layout"] != wanted["layout"]:
        return "it was trained on another layout of the observation"
    actions, inputs, outputs = len(game.actions), weights.inputs, weights.outputs
    if (inputs, outputs) == (game.observation_size, actions + game.players):
        return None
    needed = f"{game.observation_size} and {actions + game.players} ({actions} actions, {game.players} seats)"
    return f"it has {inputs} inputs and {outputs} outputs, and the game needs {needed}"


def remedy(game: Game[Any]) -> str:
    """Say how to get a network for `game`."""
    command = ["witchcore", "train", "FILE.py" if game.rules_digest else game.name]
    for option in game._spec.options:
        if (value := game.options[option.name]) != option.default:
            flag = f"--{'no-' * (value is False)}{option.name.replace('_', '-')}"
            command += [flag] if isinstance(value, bool) else [flag, str(value)]
    if game._setup.custom:
        command += ["--cards", "FILE"]
    return f"train one with '{shlex.join(command)} --out my.safetensors', and play 'network:my.safetensors'"


def _changed_options(stored: str, options: Mapping[str, object], game: Game[Any]) -> str:
    # A network from before an option was added was trained at its default.
    implied = {name: game._spec.defaults[name] for name in game._spec.later_options}
    try:
        trained = implied | dict(json.loads(stored))
    except (ValueError, TypeError, RecursionError):
        return f"the options {shown(stored)}"
    changed = [name for name in options if name in trained and trained[name] != options[name]]
    return ", ".join(f"{name}={shown(trained[name])}" for name in changed)
