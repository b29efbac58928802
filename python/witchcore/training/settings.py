"""The hyperparameters. This module needs no JAX."""

import dataclasses
import math
import numbers

from witchcore import OptionError
from witchcore.tools import at_least, shown


@dataclasses.dataclass(frozen=True)
class Settings:
    """The hyperparameters. A pair goes in a straight line from its first number to its second."""

    #: Each round plays `horizon` steps in each of `lanes` games, then learns from each decision once.
    lanes: int = 256
    horizon: int = 128
    minibatch: int = 4096
    #: With opponents, the share of the lanes in which the network still plays itself.
    self_play: float = 0.0
    #: Muon's, for the hidden layers' weights. The rest use Adam, at `adam_share` of it.
    learning_rate: tuple[float, float] = (0.02, 0.0)
    adam_share: float = 0.1
    weight_decay: float = 0.025
    #: The reward for keeping the policy mixed.
    entropy: tuple[float, float] = (0.04, 0.004)
    #: The λ of the λ-returns.
    trace_decay: float = 0.87
    clip: float = 0.2
    value_weight: float = 2.0
    #: The result is an average of the weights over about this last share of the run.
    averaging: float = 0.1
    #: The trained bot divides its logits by this. By default it is 1, which keeps the odds of its bluffs, and
    #: 0.25 for a best response, which has nobody to keep guessing.
    temperature: float | None = None
    #: In self-play, the pull towards the policy of that average, without which play goes round in circles.
    #: This and `barrier` are divided by the square root of a seat's decisions in a random game.
    magnet: float = 0.6
    #: In self-play, the penalty on minus the mean logarithm of the legal moves' odds. It keeps bad moves
    #: rare but alive, so that the network learns to answer them.
    barrier: tuple[float, float] = (0.07, 0.007)

    def __post_init__(self) -> None:
        # Plain numbers are stored, since they go into the network's metadata as JSON.
        for field in dataclasses.fields(self):
            name, value = field.name, getattr(self, field.name)
            if value is None and field.default is None:
                continue
            if isinstance(field.default, int):
                value = at_least(name, value, 1)
            elif not isinstance(field.default, tuple):
                value = _amount(name, value)
            elif isinstance(value, tuple | list) and len(value) == 2:
                value = tuple(_amount(name, end) for end in value)
            else:
                raise TypeError(f"{name} must be a pair, for the start and the end, not {shown(value)}")
            object.__setattr__(self, name, value)
        for name in ("self_play", "trace_decay"):
            if getattr(self, name) > 1:
                raise OptionError(f"{name} must be from 0 to 1, not {getattr(self, name)}")
        if self.temperature is not None and not 0.001 <= self.temperature <= 1000:
            raise OptionError(f"temperature must be from 0.001 to 1000, not {self.temperature}")


def _amount(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {shown(value)}")
    if not 0 <= float(value) < math.inf:
        raise OptionError(f"{name} must be 0 or more, and finite, not {shown(value)}")
    return float(value)
