"""The class that makes a game of Schoko-Hexe."""

from witchcore._base import hooks
from witchcore._base.exports import pickled_from
from witchcore._games.schoko_hexe.spec import SPEC
from witchcore._games.schoko_hexe.table import SchokoHexeTable
from witchcore.core.game import Game
from witchcore.core.specs import Cards


@pickled_from("witchcore")
class SchokoHexe(Game[SchokoHexeTable]):
    """Push your luck for six ingredients. 2 to 6 players; `trading` needs 5 or 6."""

    name = SPEC.name
    _spec = SPEC
    _table_type = SchokoHexeTable

    def __init__(
        self,
        *,
        players: int = SPEC.defaults["players"],
        trading: bool = SPEC.defaults["trading"],
        cards: Cards | None = None,
    ) -> None:
        super().__init__(cards, {"players": players, "trading": trading})

    @staticmethod
    def _parts() -> "hooks.Parts":
        from witchcore._games.schoko_hexe.parts import PARTS

        return PARTS
