"""`Network`: a trained policy and value network as a bot."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

from witchcore._base import checks
from witchcore._base.errors import OptionError
from witchcore._base.exports import pickled_from
from witchcore._base.replacing import checked_path, replacing
from witchcore._core import Bot as EngineBot
from witchcore._core import Weights
from witchcore.bots import networks
from witchcore.bots.built_in import Analyst

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from witchcore.core.game import Game

    Floats = NDArray[np.floating[Any]]

Source = str | os.PathLike[str]


@pickled_from("witchcore.bots")
class Network(Analyst):
    """Draws each move from a small neural network's policy, in about a microsecond.

    `source` is a safetensors file, which is read at once. Without one, it plays the shipped network for
    whichever game it is in.
    """

    _policy = "network"

    def __init__(self, source: Source | None = None, seed: SupportsIndex | None = None) -> None:
        super().__init__(seed)
        if not (source is None or isinstance(source, str | os.PathLike)):
            raise TypeError(f"source must be the path of a file, not {checks.shown(source)}")
        self.source = None if source is None else os.fsdecode(source)
        self._data = None if self.source is None else networks.read(self.source)

    @classmethod
    def from_layers(
        cls,
        layers: Iterable[tuple[ArrayLike, ArrayLike]],
        *,
        game: Game[Any] | None = None,
        temperature: float = 1.0,
        seed: SupportsIndex | None = None,
        metadata: Mapping[str, str] | None = None,
    ) -> Self:
        """Make a network from a `(weights, bias)` for each layer, which gives `inputs @ weights + bias`.

        There is a ReLU between layers. The inputs are the square roots of the observation. The outputs are a
        logit for each action, then a value for each seat, clockwise from the mover. With `game`, the network
        plays only that game; without, any that has its sizes. Its logits are divided by `temperature`.
        `metadata` goes into its file, over what `game` and `temperature` put there.
        """
        if game is not None:
            checks.require_game(game)
        if isinstance(layers, str | bytes | Mapping) or not isinstance(layers, Iterable):
            raise TypeError(f"layers must be a list of (weights, bias) pairs, not {checks.shown(layers)}")
        notes = ({} if game is None else networks.description(game)) | {"temperature": str(temperature)}
        network = cls(seed=seed)
        flat = [_flattened(index, layer) for index, layer in enumerate(layers)]
        network._data = Weights(flat, notes | dict(metadata or {})).to_safetensors()
        if game is not None:
            network._weights(game)
        return network

    def layers(self, game: Game[Any] | None = None) -> list[tuple[Floats, Floats]]:
        """Give what `from_layers` takes. The shipped network needs its `game`."""
        return [
            (_narrowed(weights).reshape(-1, len(bias)), _narrowed(bias))
            for weights, bias in networks.parsed(self._contents(game)).layers()
        ]

    def metadata(self, game: Game[Any] | None = None) -> dict[str, str]:
        """Give what the file says of its game and its training. The shipped network needs its `game`."""
        return networks.parsed(self._contents(game)).metadata

    def save(self, path: Source, game: Game[Any] | None = None) -> None:
        """Write a safetensors file, whole or not at all, and gzipped if its name ends in `.gz`.

        The shipped network needs its `game`.
        """
        data = self._contents(game)
        with replacing(checked_path(path)) as write:
            write(data)

    def _contents(self, game: Game[Any] | None) -> bytes:
        if self._data is not None:
            return self._data
        if game is None:
            raise OptionError("a network is shipped for each game, so say which with game=")
        checks.require_game(game)
        if (data := networks.shipped(game)) is None:
            raise OptionError(f"no network is shipped for {game!r}; {networks.remedy(game)}")
        return data

    def _weights(self, game: Game[Any]) -> Weights:
        data = self._contents(game)
        if reason := networks.misfit(data, game):
            name = "the network" if self.source is None else checks.shown_path(self.source)
            raise OptionError(f"{name} does not fit {game!r}: {reason}; {networks.remedy(game)}")
        return networks.parsed(data)

    def _native(self, game: Any, salt: int) -> EngineBot:
        return EngineBot.network(self._weights(game), salt)

    def _arguments(self) -> list[str]:
        source = "<layers>" if self.source is None else repr(self.source)
        return [] if self._data is None else [source]


def _narrowed(numbers: list[float]) -> Floats:
    """Give the numbers as float32, unless that would round them."""
    import numpy as np

    doubles = np.array(numbers)
    singles = doubles.astype(np.float32)
    return singles if (singles == doubles).all() else doubles


def _flattened(index: int, layer: tuple[ArrayLike, ArrayLike]) -> tuple[list[float], list[float]]:
    import numpy as np

    try:
        # PyTorch's parameters give up their numbers only once they are detached.
        weights, bias = (
            np.asarray(getattr(part, "detach", lambda part=part: part)(), float) for part in layer
        )
    except (TypeError, ValueError) as error:
        raise TypeError(f"layer {index} must be a pair of arrays of numbers, (weights, bias)") from error
    if weights.ndim != 2 or bias.shape != weights.shape[1:]:
        hint = "; transpose the weights" if weights.ndim == 2 and bias.shape == weights.shape[:1] else ""
        raise OptionError(
            f"layer {index} needs weights of the shape (inputs, outputs) and a bias of the shape (outputs,), "
            f"not {weights.shape} and {bias.shape}{hint}"
        )
    return weights.ravel().tolist(), bias.tolist()
