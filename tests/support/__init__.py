"""What the tests share: every game's hooks and configurations, and ways to play."""

import importlib

import witchcore
from support.playing import (
    BACK_ENDS,
    CHANCE,
    TERMINAL,
    assert_within_bounds,
    at_chance,
    counts,
    faces,
    finish,
    loader,
    lock_step,
    preferring,
    quirky,
    replay_on_both,
    snapshot,
    table_of,
    uniform,
    walk,
)

__all__ = [
    "BACK_ENDS",
    "CHANCE",
    "CONFIGS",
    "HOOKS",
    "TERMINAL",
    "assert_within_bounds",
    "at_chance",
    "config_id",
    "counts",
    "faces",
    "finish",
    "loader",
    "lock_step",
    "players_near",
    "preferring",
    "quirky",
    "replay_on_both",
    "snapshot",
    "table_of",
    "uniform",
    "walk",
]

HOOKS = {name: importlib.import_module(f"games.{name}.hooks").HOOKS for name in witchcore.games()}
#: Every game, player count, flag and choice, as `(name, options)`.
CONFIGS = [(name, options) for name, hooks in HOOKS.items() for options in hooks.configs]


def players_near(name, wanted):
    """Give the number of players that the game allows and that is nearest to `wanted`."""
    allowed = sorted((HOOKS[name].defaults | options)["players"] for options in HOOKS[name].configs)
    return min(allowed, key=lambda players: abs(players - wanted))


def config_id(config):
    """Name a configuration for a test's id, as in `tricks_and_wits-3-kids-talk`."""
    name, options = config
    return "-".join([name, *(key if value is True else str(value) for key, value in options.items())])
