"""`Expert`: the strongest bot that there is for a game."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, SupportsIndex

from witchcore._base.errors import OptionError
from witchcore._base.exports import pickled_from
from witchcore._core import Bot as EngineBot
from witchcore.bots import networks
from witchcore.bots.built_in import Analyst, Mcts, Perfect
from witchcore.bots.network import Network, Source
from witchcore.bots.solution import solve


def _as_network(network: Network | Source | None) -> Network | None:
    return network if network is None or isinstance(network, Network) else Network(network)


@pickled_from("witchcore.bots")
class Expert(Analyst):
    """Plays exactly where the game can be solved, else searches over the shipped network, else is `Mcts`.

    With `network`, which may be a file, it always searches over that one. Its work for a move is fixed.
    """

    _policy = "expert"
    _settings: ClassVar[Mapping[str, Callable[[Any], Any]]] = {**Analyst._settings, "network": _as_network}

    def __init__(self, seed: SupportsIndex | None = None, *, network: Network | Source | None = None) -> None:
        super().__init__(seed)
        self.network = _as_network(network)

    def _in(self, *games: Any) -> Analyst:
        """Give the strongest kind of bot that can play all of `games`."""
        if self.network is not None:
            return self
        if all(map(_is_solved, games)):
            return Perfect()
        return self if all(map(networks.shipped, games)) else Mcts(seed=self.seed)

    def _native(self, game: Any, salt: int) -> EngineBot:
        bot = self._in(game)
        if bot is self:
            return EngineBot.expert((self.network or Network())._weights(game), salt)
        if isinstance(bot, Mcts):
            warnings.warn(f"expert plays as mcts, since no network is shipped for {game!r}", stacklevel=1)
        return bot._native(game, salt)

    def _spelled(self) -> str:
        return "expert" + ("" if self.network is None else self.network._spelled().removeprefix("network"))

    def _arguments(self) -> list[str]:
        return [] if self.network is None else [f"network={self.network!r}"]


def _is_solved(game: Any) -> bool:
    try:
        solve(game)
    except OptionError:
        return False
    return True
