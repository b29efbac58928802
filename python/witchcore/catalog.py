"""The four games, by class and by name."""

from typing import Any, Literal, overload

from witchcore import specs
from witchcore.game import Game
from witchcore.specs import Cards
from witchcore.tables import BrewAndFoolTable, SchokoHexeTable, TricksAndWitsTable, WitchsBrewTable


class SchokoHexe(Game[SchokoHexeTable]):
    """Push your luck for six ingredients. 2 to 6 players; `trading` needs 5 or 6."""

    name = "schoko_hexe"
    _table_type = SchokoHexeTable

    def __init__(self, *, players: int = 2, trading: bool = False, cards: Cards | None = None) -> None:
        super().__init__(cards, {"players": players, "trading": trading})


class WitchsBrew(Game[WitchsBrewTable]):
    """Pick five roles in secret, then claim each one or take its favor. 3 to 5 players."""

    name = "witchs_brew"
    _table_type = WitchsBrewTable

    def __init__(
        self, *, players: int = 4, barred_roles: bool = False, max_sets: int = 100, cards: Cards | None = None
    ) -> None:
        super().__init__(cards, {"players": players, "barred_roles": barred_roles, "max_sets": max_sets})


class TricksAndWits(Game[TricksAndWitsTable]):
    """Two teams hunt a book among face-down cards. 2 to 4 players. The action cards are stand-ins."""

    name = "tricks_and_wits"
    _table_type = TricksAndWitsTable

    def __init__(
        self,
        *,
        players: int = 4,
        lone: Literal["witches", "kids"] = "witches",
        talk: bool = False,
        cards: Cards | None = None,
    ) -> None:
        super().__init__(cards, {"players": players, "lone": lone, "talk": talk})


class BrewAndFool(Game[BrewAndFoolTable]):
    """Give the Royal an ingredient, or fool them and risk a fine. 3 to 6 players. The cards are stand-ins."""

    name = "brew_and_fool"
    _table_type = BrewAndFoolTable

    def __init__(
        self,
        *,
        players: int = 4,
        emblem: Literal["lot", "rotate"] = "lot",
        hand: int = 5,
        draws: int = 2,
        deposits: int = 2,
        max_rounds: int = 200,
        cards: Cards | None = None,
    ) -> None:
        options = {"hand": hand, "draws": draws, "deposits": deposits, "max_rounds": max_rounds}
        super().__init__(cards, {"players": players, "emblem": emblem, **options})


_CLASSES: dict[str, type[Game[Any]]] = {
    game_type.name: game_type for game_type in (SchokoHexe, WitchsBrew, TricksAndWits, BrewAndFool)
}


def games() -> tuple[str, ...]:
    """Give the names of the games."""
    return tuple(_CLASSES)


@overload
def load(name: Literal["schoko_hexe"], **options: Any) -> SchokoHexe: ...
@overload
def load(name: Literal["witchs_brew"], **options: Any) -> WitchsBrew: ...
@overload
def load(name: Literal["tricks_and_wits"], **options: Any) -> TricksAndWits: ...
@overload
def load(name: Literal["brew_and_fool"], **options: Any) -> BrewAndFool: ...
@overload
def load(name: str, **options: Any) -> Game[Any]: ...
def load(name: str, **options: Any) -> Game[Any]:
    """Give the game of that name, whatever its case, spaces and punctuation, with options and `cards=`."""
    return _CLASSES[specs.find(name).name](**options)
