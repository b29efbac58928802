"""The games, by name: the built-in ones, and those that packages offer."""

from typing import Any, Literal, overload

from witchcore._base import hooks
from witchcore._base.checks import nearest, shown
from witchcore._base.errors import OptionError
from witchcore._games.brew_and_fool.game import BrewAndFool
from witchcore._games.schoko_hexe.game import SchokoHexe
from witchcore._games.tricks_and_wits.game import TricksAndWits
from witchcore._games.witchs_brew.game import WitchsBrew
from witchcore.core.game import Game
from witchcore.core.specs import Spec
from witchcore.core.specs.spelling import folded

#: In the order in which they are listed to users.
_GAMES: tuple[type[Game[Any]], ...] = (SchokoHexe, WitchsBrew, TricksAndWits, BrewAndFool)


def find(name: str, *, installed: bool = True) -> Any:
    """Give the class of the game of that name or title, whatever its case, spaces and punctuation."""
    for kind in _GAMES:
        if folded(name) in (folded(kind.name), folded(kind._spec.title)):
            return kind
    if installed and (rules := hooks.offered_rules(name)):
        return rules
    names = games(installed=installed)
    raise OptionError(f"there is no game {shown(name)}, only {', '.join(names)}{nearest(name, names)}")


def games(*, installed: bool = True) -> tuple[str, ...]:
    """Give the names of the built-in games, and then of those that `installed` packages offer."""
    return tuple(dict.fromkeys([*(kind.name for kind in _GAMES), *(hooks.offers() if installed else ())]))


def spec_of(game: "str | type[hooks.Rules]") -> Spec:
    """Give the declaration of whatever `load` takes, without loading it."""
    kind = find(game) if isinstance(game, str) else game
    return kind._spec if kind in _GAMES else hooks.declared_spec(kind)


@overload
def load(name: Literal["schoko_hexe"], **options: Any) -> SchokoHexe: ...
@overload
def load(name: Literal["witchs_brew"], **options: Any) -> WitchsBrew: ...
@overload
def load(name: Literal["tricks_and_wits"], **options: Any) -> TricksAndWits: ...
@overload
def load(name: Literal["brew_and_fool"], **options: Any) -> BrewAndFool: ...
@overload
def load(name: "str | type[hooks.Rules]", **options: Any) -> Game[Any]: ...
def load(name: Any, **options: Any) -> Game[Any]:
    """Give the game of that name, or of your own `Rules` class, with options and `cards=`."""
    kind = find(name) if isinstance(name, str) else name
    game: Game[Any] = (
        kind(**options) if isinstance(kind, type) and kind in _GAMES else hooks.load_rules(kind, **options)
    )
    return game
