"""The registry: every game by its name, and the parts of each."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, overload

from witchcore._checks import nearest, shown
from witchcore._games import brew_and_fool, schoko_hexe, tricks_and_wits, witchs_brew
from witchcore._games.brew_and_fool import BrewAndFool as BrewAndFool
from witchcore._games.parts import Parts
from witchcore._games.schoko_hexe import SchokoHexe as SchokoHexe
from witchcore._games.tricks_and_wits import TricksAndWits as TricksAndWits
from witchcore._games.witchs_brew import WitchsBrew as WitchsBrew
from witchcore._kit.guide import Guide
from witchcore._kit.specs.spelling import folded
from witchcore.errors import OptionError
from witchcore.game import Game

_FOLDERS = (schoko_hexe, witchs_brew, tricks_and_wits, brew_and_fool)

#: Every game by its name, in the order in which they are listed to users.
GAMES: Mapping[str, Parts] = MappingProxyType({each.PARTS.spec.name: each.PARTS for each in _FOLDERS})

# Pickles name a class by its module, so they get this public one, and the folders stay free to move.
for _parts in GAMES.values():
    _parts.game.__module__ = __name__


def find(name: str) -> Parts:
    """Give the parts of the game of that name or title, whatever its case, spaces and punctuation."""
    if not isinstance(name, str):
        raise TypeError(f"a game's name must be a string, not {shown(name)}")
    for parts in GAMES.values():
        if folded(name) in (folded(parts.spec.name), folded(parts.spec.title)):
            return parts
    raise OptionError(f"there is no game {shown(name)}, only {', '.join(GAMES)}{nearest(name, GAMES)}")


def guide_for(game: Game[Any]) -> Guide:
    """Give a new guide to `game`."""
    return GAMES[game.name].guide(game)


def games() -> tuple[str, ...]:
    """Give the names of the games."""
    return tuple(GAMES)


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
    return find(name).game(**options)
