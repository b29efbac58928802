"""The class that makes a game of Hocus Pocus: Tricks & Wits."""

from typing import Literal

from witchcore._games.tricks_and_wits.spec import SPEC
from witchcore._games.tricks_and_wits.table import PairsLastTable, TricksAndWitsTable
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
        pairs_leave: Literal["first", "last"] = SPEC.defaults["pairs_leave"],
        cards: Cards | None = None,
    ) -> None:
        if pairs_leave == "last":
            vars(self)["_table_type"] = PairsLastTable
        super().__init__(cards, {"players": players, "lone": lone, "talk": talk, "pairs_leave": pairs_leave})
