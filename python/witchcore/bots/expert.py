"""`Expert`: the strongest bot that there is for a game."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, SupportsIndex, cast

from witchcore._base import checks
from witchcore._base.errors import OptionError
from witchcore._base.exports import pickled_from
from witchcore._core import Bot as EngineBot
from witchcore.bots import networks
from witchcore.bots.built_in import ITERATIONS, Analyst, Mcts, Perfect
from witchcore.bots.network import Network, Source
from witchcore.bots.solution import solve

SIMULATIONS = 800
MAX_SIMULATIONS = 10**6


def _as_network(network: Network | Source | None) -> Network | None:
    return network if network is None or isinstance(network, Network) else Network(network)


@pickled_from("witchcore.bots")
class Expert(Analyst):
    """Plays exactly where the game can be solved, else searches over the shipped network, else is `Mcts`.

    With `network`, which may be a file, it always searches over that one. A move takes about `simulations`.
    """

    _policy = "expert"
    simulations: int = SIMULATIONS
    _settings: ClassVar[Mapping[str, Callable[[Any], Any]]] = {
        **Analyst._settings,
        "network": _as_network,
        "simulations": lambda simulations: checks.integer("simulations", simulations, 1, MAX_SIMULATIONS),
    }

    def __init__(
        self,
        seed: SupportsIndex | None = None,
        *,
        network: Network | Source | None = None,
        simulations: SupportsIndex = SIMULATIONS,
    ) -> None:
        super().__init__(seed)
        self.network, self.simulations = _as_network(network), cast(int, simulations)

    def _in(self, *games: Any) -> Analyst:
        """Give the strongest kind of bot that can play all of `games`."""
        if self.network is not None:
            return self
        if all(map(_is_solved, games)):
            return Perfect()
        if all(map(networks.shipped, games)):
            return self
        return Mcts(ITERATIONS * self.simulations // SIMULATIONS, self.seed)

    def _native(self, game: Any, salt: int) -> EngineBot:
        bot = self._in(game)
        if bot is self:
            return EngineBot.expert((self.network or Network())._weights(game), self.simulations, salt)
        if isinstance(bot, Mcts):
            warnings.warn(f"expert plays as mcts, since no network is shipped for {game!r}", stacklevel=1)
        return bot._native(game, salt)

    def _spelled(self) -> str:
        budget = "" if self.simulations == SIMULATIONS else f":{self.simulations}"
        file = "" if self.network is None else self.network._spelled().removeprefix("network")
        return f"expert{budget}{file}"

    def _arguments(self) -> list[str]:
        network = [] if self.network is None else [f"network={self.network!r}"]
        return network + ([] if self.simulations == SIMULATIONS else [f"simulations={self.simulations}"])


def _is_solved(game: Any) -> bool:
    try:
        solve(game)
    except OptionError:
        return False
    return True
