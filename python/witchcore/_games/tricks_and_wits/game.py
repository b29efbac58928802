"""The class that makes a game of Hocus Pocus: Tricks & Wits."""

from typing import Literal

from witchcore._games.tricks_and_wits.spec import SPEC
from witchcore._games.tricks_and_wits.table import TricksAndWitsTable
from witchcore._kit.specs import Cards
from witchcore.game import Game


class TricksAndWits(Game[TricksAndWitsTable]):
    """Two teams hunt a book among face-down cards. 2 to 4 players. The action cards are stand-ins."""

    name = SPEC.name
    _spec = SPEC
    _table_type = TricksAndWitsTable

    def __init__(
        self,
        *,
        players: int = SPEC.defaults["players"],
        lone: Literal["witches", "kids"] = SPEC.defaults["lone"],
        talk: bool = SPEC.defaults["talk"],
        cards: Cards | None = None,
    ) -> None:
        super().__init__(cards, {"players": players, "lone": lone, "talk": talk})
