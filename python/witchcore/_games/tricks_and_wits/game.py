"""The class that makes a game of Hocus Pocus: Tricks & Wits."""

from typing import Literal

from witchcore._base import hooks
from witchcore._base.exports import pickled_from
from witchcore._games.tricks_and_wits.spec import SPEC
from witchcore._games.tricks_and_wits.table import TricksAndWitsTable
from witchcore.core.game import Game
from witchcore.core.specs import Cards


@pickled_from("witchcore")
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
        super().__init__(cards, {"players": players, "lone": lone, "talk": talk, "pairs_leave": pairs_leave})

    @staticmethod
    def _parts() -> "hooks.Parts":
        from witchcore._games.tricks_and_wits.parts import PARTS

        return PARTS
