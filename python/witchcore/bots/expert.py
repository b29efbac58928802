"""`Expert`: the strongest bot that there is for a game."""

from typing import Any, SupportsIndex

from witchcore import networks
from witchcore._core import Bot as EngineBot
from witchcore.bots.built_in import ITERATIONS, Analyst
from witchcore.bots.network import Network, Source
from witchcore.errors import OptionError
from witchcore.solution import solve


class Expert(Analyst):
    """Plays exactly where the game can be solved, else searches over the shipped network, else is `Mcts`.

    With `network`, which may be a file, it always searches over that one. Its work for a move is fixed.
    """

    _policy = "expert"

    def __init__(self, seed: SupportsIndex | None = None, *, network: Network | Source | None = None) -> None:
        super().__init__(seed)
        self.network = network if network is None or isinstance(network, Network) else Network(network)

    def _native(self, game: Any, salt: int) -> EngineBot:
        if self.network is not None:
            return EngineBot.expert(self.network._weights(game), salt)
        try:
            solve(game)
        except OptionError:
            if (data := networks.shipped(game)) is None:
                return EngineBot.mcts(ITERATIONS, salt)
            return EngineBot.expert(networks.parsed(data), salt)
        return EngineBot.perfect()

    def _arguments(self) -> list[str]:
        return [] if self.network is None else [f"network={self.network!r}"]
