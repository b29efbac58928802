"""The class that makes a game of Brew & Fool."""

from typing import Literal

from witchcore._base import hooks
from witchcore._base.exports import pickled_from
from witchcore._games.brew_and_fool.spec import SPEC
from witchcore._games.brew_and_fool.table import BrewAndFoolTable
from witchcore.core.game import Game
from witchcore.core.specs import Cards


@pickled_from("witchcore")
class BrewAndFool(Game[BrewAndFoolTable]):
    """Give the Royal an ingredient, or fool them and risk a fine. 3 to 6 players. The cards are stand-ins."""

    name = SPEC.name
    _spec = SPEC
    _table_type = BrewAndFoolTable

    def __init__(
        self,
        *,
        players: int = SPEC.defaults["players"],
        emblem: Literal["lot", "rotate"] = SPEC.defaults["emblem"],
        hand: int = SPEC.defaults["hand"],
        draws: int = SPEC.defaults["draws"],
        deposits: int = SPEC.defaults["deposits"],
        max_rounds: int = SPEC.defaults["max_rounds"],
        alike_to_win: int = SPEC.defaults["alike_to_win"],
        cards: Cards | None = None,
    ) -> None:
        options = {"hand": hand, "draws": draws, "deposits": deposits, "max_rounds": max_rounds}
        super().__init__(
            cards, {"players": players, "emblem": emblem, **options, "alike_to_win": alike_to_win}
        )

    @staticmethod
    def _parts() -> "hooks.Parts":
        from witchcore._games.brew_and_fool.parts import PARTS

        return PARTS
