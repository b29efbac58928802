"""The registry of games. Each has a module here, and its built-in cards in `witchcore/cards`."""

from collections.abc import Mapping
from types import MappingProxyType

from witchcore.specs.games import brew_and_fool, schoko_hexe, tricks_and_wits, witchs_brew
from witchcore.specs.spec import Spec

_GAMES = (
    schoko_hexe.SPEC,
    witchs_brew.SPEC,
    tricks_and_wits.SPEC,
    brew_and_fool.SPEC,
)

#: Every game by its name, in the order in which they are listed to users.
SPECS: Mapping[str, Spec] = MappingProxyType({spec.name: spec for spec in _GAMES})
