"""`train`: a run of PPO with checked arguments, progress and checkpoints."""

from __future__ import annotations

import dataclasses
import json
import os
import time
from collections.abc import Callable
from typing import Any, SupportsIndex

from witchcore import Game, tools
from witchcore.bots import Bots, Network
from witchcore.tools import Bar, Checkpoint, needs_extra
from witchcore.training import starts
from witchcore.training.rounds import Round
from witchcore.training.settings import Settings

_CHECKPOINT_SECONDS = 30
#: How far whole numbers may move the odds of any move.
_MAX_ROUNDING = 0.01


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
    responds = opponents is not None and not settings.self_play
    temperature = settings.temperature or (0.25 if responds else 1.0)
    origin = None if start is None else starts.load(start, game)
    table = game if origin is None else starts.table_of(origin, game)
    earlier_runs = [] if origin is None else starts.runs(origin, game)
    file = None if checkpoint is None else Checkpoint(checkpoint)
    if file and origin and not overwrite:
        file.refuse_to_repurpose(origin, game)
    with needs_extra("train", "training"):
        from witchcore.training import model, ppo
    layers = None if origin is None else origin.layers(game)
    if layers and table != game:
        layers = model.carried_over(layers, table, game, seed)

    def network_after(latest: Round) -> Network:
        this_run = {
            "steps": latest.steps,
            "done": latest.done,
            "seed": seed,
            "opponents": opponents is not None,
        }
        runs = [*earlier_runs, this_run | dataclasses.asdict(settings) | {"temperature": temperature}]
        return _network(latest, game, temperature, {"training": json.dumps(runs)})

    rounds = ppo.learn(
        game,
        steps,
        opponents=opponents,
        start=layers,
        # A run that was cut short left its learning rate partway down, and this one takes it from there.
        done=earlier_runs[-1]["done"] % 1 if earlier_runs else 0.0,
        seed=seed if origin is None else starts.seed_after(origin, game, seed),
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


def _network(latest: Round, game: Game[Any], temperature: float, notes: dict[str, str]) -> Network:
    """Give the network in whole numbers, which are quicker, unless they would change how it plays."""
    whole, floats = (
        Network.from_layers(
            latest.layers, game=game, temperature=temperature, metadata=notes | {"witchcore_network": version}
        )
        for version in "12"
    )
    rounded, exact = (
        network.evaluate(latest.observations, latest.masks, game)[0] for network in (whole, floats)
    )
    return whole if len(exact) and abs(rounded - exact).max() <= _MAX_ROUNDING else floats


def _temporary_file() -> str:
    import tempfile

    descriptor, path = tempfile.mkstemp(prefix="witchcore-", suffix=".safetensors")
    os.close(descriptor)
    return path
