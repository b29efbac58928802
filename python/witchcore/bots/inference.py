"""`model=`: samples weighted by how likely a network was to make the moves that a seat saw."""

import functools
from typing import Any, TypeAlias

from witchcore._base import checks
from witchcore._base.errors import OptionError
from witchcore._core import View, Weights
from witchcore.bots.names import named
from witchcore.bots.network import Network

Model: TypeAlias = Network | str


def checked_model(model: object) -> Network:
    """Give the network that `model` is or names."""
    is_name = isinstance(model, str) and model.partition(":")[0].strip().lower() == "network"
    network = named(str(model)) if is_name else model
    if not isinstance(network, Network):
        error = OptionError if isinstance(model, str) else TypeError
        raise error(f"model must be a Network, 'network' or 'network:FILE', not {checks.shown(model)}")
    return network


def weighted(view: View[Any], model: Model) -> View[Any]:
    """Give `view` with all its samples weighted by `model`."""
    return _weighted(view, checked_model(model)._weights(view.game))


# Weighting takes as long as many thousands of samples, and a bot often draws those one at a time.
@functools.lru_cache(maxsize=16)
def _weighted(view: View[Any], weights: Weights) -> View[Any]:
    return view._weighted(weights)
