"""`train`: a run of PPO with checked arguments, progress and checkpoints."""

from __future__ import annotations

import dataclasses
import json
import os
import time
from collections.abc import Callable
from typing import Any, SupportsIndex

from witchcore import Game, OptionError, tools
from witchcore.bots import Bots, Network, named
from witchcore.tools import Bar, Checkpoint, needs_extra
from witchcore.training.rounds import Round
from witchcore.training.settings import Settings

_CHECKPOINT_SECONDS = 30


def train(
    game: Game[Any],
    *,
    steps: SupportsIndex,
    opponents: Bots | None = None,
    start: Network | str | os.PathLike[str] | None = None,
    seed: SupportsIndex | None = None,
    progress: bool | Callable[[Round], object] = False,
    checkpoint: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    settings: Settings | None = None,
) -> Network:
    """Train a network on at least `steps` decisions: by self-play, or as a best response to `opponents`.

    `start` is a network to go on from, or its file, or `"network"` for the shipped one. `progress` shows a
    bar, or is a function to call after each round. The network so far is saved to `checkpoint` twice a
    minute, at the end, and when Ctrl-C or an error ends the run. A file that was there is kept beside it. A
    `start` that was made for other cards or options is replaced only with `overwrite`.
    """
    tools.require_game(game)
    steps, seed = tools.at_least("steps", steps, 1), tools.seed(seed)
    settings = Settings() if settings is None else settings
    if not isinstance(settings, Settings):
        raise TypeError(f"settings must be a witchcore.training.Settings, not {tools.shown(settings)}")
    origin = None if start is None else _starting_point(start, game)
    earlier_runs = [] if origin is None else _runs(origin, game)
    file = None if checkpoint is None else Checkpoint(checkpoint)
    if file and origin and not overwrite:
        file.refuse_to_repurpose(origin, game)
    with needs_extra("train", "training"):
        from witchcore.training import ppo

    def network_after(latest: Round) -> Network:
        this_run = {
            "steps": latest.steps,
            "done": latest.done,
            "seed": seed,
            "opponents": opponents is not None,
        }
        runs = [*earlier_runs, this_run | dataclasses.asdict(settings)]
        notes = {"training": json.dumps(runs)}
        return Network.from_layers(latest.layers, game=game, temperature=settings.temperature, metadata=notes)

    rounds = ppo.learn(
        game,
        steps,
        opponents=opponents,
        start=None if origin is None else origin.layers(game),
        # A run that was cut short left its learning rate partway down, and this one takes it from there.
        done=earlier_runs[-1]["done"] % 1 if earlier_runs else 0.0,
        seed=seed if origin is None else _seed_after(origin, game, seed),
        settings=settings,
    )
    latest, saved_at = None, -float("inf")
    try:
        with Bar("Training", not callable(progress) and bool(progress)) as bar:
            for latest in rounds:
                # The first round is saved too, so that a path that cannot be written costs no time.
                if file and time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                    file.save(network_after(latest))
                    saved_at = time.monotonic()
                bar(latest.steps / steps)
                if callable(progress):
                    progress(latest)
    except BaseException as error:
        if latest and not file:
            file = Checkpoint(_temporary_file())
            error.add_note(f"The network so far is in {file.path}; pass that as start= to go on.")
        raise
    finally:
        if latest and file:
            file.save(network_after(latest))
    assert latest is not None
    return network_after(latest)


def _starting_point(start: object, game: Game[Any]) -> Network:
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
    # Only the sizes must agree, since a network for other cards or options is a good place to start.
    layers = start.layers(game)
    has, needs = (
        (len(layers[0][0]), len(layers[-1][1])),
        (game.observation_size, len(game.actions) + game.players),
    )
    if has != needs:
        sizes = f"it has {has[0]} inputs and {has[1]} outputs, and the game needs {needs[0]} and {needs[1]}"
        raise OptionError(f"training on {game!r} cannot start from that network: {sizes}")
    return start


def _runs(network: Network, game: Game[Any]) -> list[dict[str, Any]]:
    """Give the runs that made `network`, as far as its metadata tells."""
    try:
        runs = list(json.loads(network.metadata(game)["training"]))
        return runs if all(0 <= run["done"] <= 1 for run in runs) else []
    except (KeyError, TypeError, ValueError, RecursionError):
        return []


def _seed_after(start: Network, game: Game[Any], seed: int) -> int:
    """Mix `start` into `seed`, so that a run deals none of the games that made its start."""
    import hashlib

    digest = hashlib.sha256(json.dumps([seed, _runs(start, game)]).encode())
    for weights, bias in start.layers(game):
        digest.update(weights.tobytes() + bias.tobytes())
    return int.from_bytes(digest.digest()[:8])


def _temporary_file() -> str:
    import tempfile

    descriptor, path = tempfile.mkstemp(prefix="witchcore-", suffix=".safetensors")
    os.close(descriptor)
    return path
