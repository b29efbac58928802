"""Each game in words, for people at the keyboard. A game that has no guide of its own gets the plain one."""

from typing import Any

from witchcore.cli.guides.base import Guide, Remark, Step
from witchcore.cli.guides.brew_and_fool import BrewAndFoolGuide
from witchcore.cli.guides.schoko_hexe import SchokoHexeGuide
from witchcore.cli.guides.tricks_and_wits import TricksAndWitsGuide
from witchcore.cli.guides.witchs_brew import WitchsBrewGuide
from witchcore.game import Game

__all__ = ["Guide", "Remark", "Step", "guide_for"]

_GUIDES: dict[str, type[Guide]] = {
    "schoko_hexe": SchokoHexeGuide,
    "witchs_brew": WitchsBrewGuide,
    "tricks_and_wits": TricksAndWitsGuide,
    "brew_and_fool": BrewAndFoolGuide,
}


def guide_for(game: Game[Any]) -> Guide:
    """Give a new guide to `game`."""
    return _GUIDES.get(game.name, Guide)(game)
