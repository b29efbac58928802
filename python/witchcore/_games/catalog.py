"""The built-in games, by name."""

from typing import Any, Literal, overload

from witchcore._base.checks import nearest, shown
from witchcore._base.errors import OptionError
from witchcore._games.brew_and_fool.game import BrewAndFool
from witchcore._games.schoko_hexe.game import SchokoHexe
from witchcore._games.tricks_and_wits.game import TricksAndWits
from witchcore._games.witchs_brew.game import WitchsBrew
from witchcore.core.game import Game
from witchcore.core.specs.spelling import folded

#: In the order in which they are listed to users.
_GAMES: tuple[type[Game[Any]], ...] = (SchokoHexe, WitchsBrew, TricksAndWits, BrewAndFool)


def find(name: str) -> type[Game[Any]]:
    """Give the class of the game of that name or title, whatever its case, spaces and punctuation."""
    if not isinstance(name, str):
        raise TypeError(f"a game's name must be a string, not {shown(name)}")
    for kind in _GAMES:
        if folded(name) in (folded(kind.name), folded(kind._spec.title)):
            return kind
    raise OptionError(f"there is no game {shown(name)}, only {', '.join(games())}{nearest(name, games())}")


def games() -> tuple[str, ...]:
    """Give the names of the games."""
    return tuple(kind.name for kind in _GAMES)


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
    return find(name)(**options)
