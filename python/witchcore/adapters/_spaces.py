"""A game's observations and actions as Gymnasium spaces."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from witchcore import Game


def observation_space(game: Game[Any]) -> spaces.Space[NDArray[np.uint8]]:
    """Make the space of `view.observation()`."""
    return spaces.Box(0, 255, (game.observation_size,), np.uint8)


def mask_space(game: Game[Any]) -> spaces.Space[NDArray[np.int8]]:
    """Make the space of action masks, in the one dtype that `Discrete.sample` takes."""
    return spaces.Box(0, 1, (len(game.actions),), np.int8)


def action_space(game: Game[Any]) -> spaces.Space[Any]:
    """Make the space of ids in `game.actions`."""
    return spaces.Discrete(len(game.actions))
