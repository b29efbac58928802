"""`train`: a run of PPO with checked arguments, progress and checkpoints."""

from __future__ import annotations

import dataclasses
import json
import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, SupportsIndex

from witchcore import _arguments, _checks, networks
from witchcore._progress import Bar
from witchcore.bots import Bots, Network, named
from witchcore.bots.network import Source
from witchcore.catalog import load
from witchcore.errors import OptionError
from witchcore.game import Game
from witchcore.training.settings import Settings

if TYPE_CHECKING:
    from witchcore.training.ppo import Round

_CHECKPOINT_SECONDS = 30


def train(
    game: Game[Any],
    *,
    steps: SupportsIndex,
    opponents: Bots | None = None,
    start: Network | Source | None = None,
    seed: SupportsIndex | None = None,
    progress: bool | Callable[[Round], object] = False,
    checkpoint: Source | None = None,
    settings: Settings | None = None,
) -> Network:
    """Train a network on at least `steps` decisions: by self-play, or as a best response to `opponents`.

    `start` is a network to go on from, or its file, or `"network"` for the shipped one. `progress` shows a
    bar, or is a function to call after each round. The network so far is saved to `checkpoint` twice a
    minute, at the end, and when Ctrl-C or an error ends the run.
    """
    _arguments.require_game(game)
    steps, seed = _arguments.at_least("steps", steps, 1), _checks.seed(seed)
    settings = Settings() if settings is None else settings
    if not isinstance(settings, Settings):
        raise TypeError(f"settings must be a witchcore.training.Settings, not {_checks.shown(settings)}")
    origin = None if start is None else _starting_point(start, game)
    earlier_runs = [] if origin is None else _runs(origin, game)
    try:
        from witchcore.training import ppo
    except ModuleNotFoundError as error:
        remedy = 'in a checkout of witchcore, run: pip install ".[train]"'
        raise ModuleNotFoundError(
            f"training needs the module {error.name}; {remedy}", name=error.name
        ) from error

    def network_after(latest: Round) -> Network:
        this_run = {
            "steps": latest.steps,
            "done": latest.done,
            "seed": seed,
            "opponents": opponents is not None,
        }
        runs = [*earlier_runs, this_run | dataclasses.asdict(settings)]
        metadata = {"training": json.dumps(runs), "temperature": str(settings.temperature)}
        return Network._of(latest.layers, networks.description(game) | metadata, None)

    rounds = ppo.learn(
        game,
        steps,
        opponents=opponents,
        start=None if origin is None else origin.layers(game),
        # A run that was cut short left its learning rate partway down, and this one takes it from there.
        done=earlier_runs[-1]["done"] % 1 if earlier_runs else 0.0,
        seed=seed,
        settings=settings,
    )
    latest, saved_at = None, -float("inf")
    try:
        with Bar("Training", not callable(progress) and bool(progress)) as bar:
            for latest in rounds:
                # The first round is saved too, so that a path that cannot be written costs no time.
                if checkpoint is not None and time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                    network_after(latest).save(checkpoint)
                    saved_at = time.monotonic()
                bar(latest.steps / steps)
                if callable(progress):
                    progress(latest)
    except KeyboardInterrupt as interrupt:
        if latest is not None and checkpoint is None:
            checkpoint = _temporary_file()
            interrupt.add_note(f"The network so far is in {checkpoint}; pass that as start= to go on.")
        raise
    finally:
        if latest is not None and checkpoint is not None:
            network_after(latest).save(checkpoint)
    assert latest is not None
    return network_after(latest)


def _starting_point(start: object, game: Game[Any]) -> Network:
    if start == "network":
        # The shipped one does not play other cards, but it is a good start for them.
        built_in = load(game.name, **game.options)
        start = Network._of(Network().layers(built_in), Network().metadata(built_in), None)
    elif isinstance(start, str) and start.startswith("network:"):
        start = named(start)
    elif isinstance(start, str | os.PathLike):
        start = Network(start)
    if not isinstance(start, Network):
        raise TypeError(f"start must be a Network or the path of one, not {_checks.shown(start)}")
    # Only the sizes must agree, since a network for other cards or options is a good place to start.
    if reason := networks.wrong_size(networks.parsed(start._contents(game)), game):
        raise OptionError(f"training on {game!r} cannot start from that network: {reason}")
    return start


def _runs(network: Network, game: Game[Any]) -> list[dict[str, Any]]:
    """Give the runs that made `network`, as far as its metadata tells."""
    try:
        runs = list(json.loads(network.metadata(game)["training"]))
        return runs if all(0 <= run["done"] <= 1 for run in runs) else []
    except (KeyError, TypeError, ValueError, RecursionError):
        return []


def _temporary_file() -> str:
    import tempfile

    descriptor, path = tempfile.mkstemp(prefix="witchcore-", suffix=".safetensors")
    os.close(descriptor)
    return path
