"""What training reports as it goes. This module needs no JAX."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from witchcore.training.model import Layers


@dataclasses.dataclass(frozen=True)
class Round:
    """Where training stands after a round."""

    #: The decisions that this run has played.
    steps: int
    #: How far the schedules have got, from 0 to 1.
    done: float
    #: The weights so far, as `Network.from_layers` takes them.
    layers: Layers = dataclasses.field(repr=False, compare=False)
    #: Both are means over the decisions that had a choice, and 0 in a round without one.
    entropy: float
    value_error: float
    #: Some of those decisions, a row each, as `Network.evaluate` takes them.
    observations: NDArray[np.uint8] = dataclasses.field(repr=False, compare=False)
    masks: NDArray[np.bool_] = dataclasses.field(repr=False, compare=False)
