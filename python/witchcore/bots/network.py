"""`Network`: a trained policy and value network as a bot."""

from __future__ import annotations

import json
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, SupportsIndex

from witchcore._base import checks
from witchcore._base.errors import OptionError
from witchcore._base.exports import pickled_from
from witchcore._base.replacing import checked_path, replacing
from witchcore._core import Bot as EngineBot
from witchcore._core import View, Weights
from witchcore.bots import networks
from witchcore.bots.analysis import Analysis
from witchcore.bots.built_in import Analyst

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from witchcore.core.game import Game

    Floats = NDArray[np.floating[Any]]

Source = str | os.PathLike[str]


def _checked_temperature(temperature: object) -> float | None:
    if temperature is None:
        return None
    if checks.is_bool(temperature) or not isinstance(temperature, numbers.Real):
        raise TypeError(f"temperature must be a number, not {checks.shown(temperature)}")
    if not 0.001 <= float(temperature) <= 1000:
        raise OptionError(f"the temperature must be from 0.001 to 1000, not {checks.shown(temperature)}")
    return float(temperature)


@pickled_from("witchcore.bots")
class Network(Analyst):
    """Draws each move from a small neural network's policy, in about a microsecond.

    `source` is a safetensors file, which is read at once. Without one, it plays the shipped network for
    whichever game it is in. Its logits are divided by `temperature`, or by default by the file's own.
    """

    _policy = "network"
    temperature: float | None = None
    _settings: ClassVar[Mapping[str, Callable[[Any], Any]]] = {
        **Analyst._settings,
        "temperature": _checked_temperature,
    }

    def __init__(
        self,
        source: Source | None = None,
        seed: SupportsIndex | None = None,
        *,
        temperature: float | None = None,
    ) -> None:
        super().__init__(seed)
        self.temperature = temperature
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

    def evaluate(
        self, observations: ArrayLike, masks: ArrayLike, game: Game[Any] | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Give for each row how often it plays each action, and each seat's return, clockwise from the mover.

        A search tells it the `game`. Without one, the shipped network is that which has the arrays' sizes.
        """
        import numpy as np

        from witchcore.bots import answers

        seen, allowed = np.asarray(observations), np.asarray(masks)
        if seen.dtype != np.uint8 or (seen.ndim, allowed.ndim) != (2, 2) or allowed.dtype.kind not in "biu":
            got = " and ".join(answers.described(each, each) for each in (seen, allowed))
            raise TypeError(f"evaluate takes rows of uint8 observations and of bool masks, not {got}")
        if (game := game or answers.searched.get()) is not None:
            checks.require_game(game)
            weights, (low, high) = self._weights(game), game.return_range
        else:
            data = self._data or networks.shipped_for(seen.shape[1], allowed.shape[1])
            weights = networks.parsed(self._tempered(data) if data else self._contents(None))
            low, high = json.loads(weights.metadata.get("returns", "[-1, 1]"))
        priors, values = weights.judge(np.ascontiguousarray(seen), np.ascontiguousarray(allowed, np.bool_))
        values = values.reshape(len(seen), weights.outputs - allowed.shape[1])
        return priors.reshape(allowed.shape), values * np.float32((high - low) / 2) + np.float32(
            (high + low) / 2
        )

    def analyze(self, view: View[Any]) -> Analysis:
        """Give how often it plays each legal move of the seat of `view`, and its value of the position."""
        moves = [(name, *opinion) for name, opinion in super().analyze(view).items()]
        _, values = self.evaluate(view.observation()[None], view.legal_mask()[None], view.game)
        return Analysis(moves, float(values[0, 0]))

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
            return self._tempered(self._data)
        if game is None:
            raise OptionError("a network is shipped for each game, so say which with game=")
        checks.require_game(game)
        if (data := networks.shipped(game)) is None:
            raise OptionError(f"no network is shipped for {game!r}; {networks.remedy(game)}")
        return self._tempered(data)

    def _tempered(self, data: bytes) -> bytes:
        return data if self.temperature is None else networks.tempered(data, self.temperature)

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
        temperature = [] if self.temperature is None else [f"temperature={self.temperature}"]
        return ([] if self._data is None else [source]) + temperature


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
