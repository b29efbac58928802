"""The class that makes a game of Witch's Brew."""

from witchcore._base import hooks
from witchcore._base.exports import pickled_from
from witchcore._games.witchs_brew.spec import SPEC
from witchcore._games.witchs_brew.table import WitchsBrewTable
from witchcore.core.game import Game
from witchcore.core.specs import Cards


@pickled_from("witchcore")
class WitchsBrew(Game[WitchsBrewTable]):
    """Pick five roles in secret, then claim each one or take its favor. 3 to 5 players."""

    name = SPEC.name
    _spec = SPEC
    _table_type = WitchsBrewTable

    def __init__(
        self,
        *,
        players: int = SPEC.defaults["players"],
        barred_roles: bool = SPEC.defaults["barred_roles"],
        max_sets: int = SPEC.defaults["max_sets"],
        ravens_to_end: int = SPEC.defaults["ravens_to_end"],
        cards: Cards | None = None,
    ) -> None:
        options = {"barred_roles": barred_roles, "max_sets": max_sets, "ravens_to_end": ravens_to_end}
        super().__init__(cards, {"players": players, **options})

    @staticmethod
    def _parts() -> "hooks.Parts":
        from witchcore._games.witchs_brew.parts import PARTS

        return PARTS
