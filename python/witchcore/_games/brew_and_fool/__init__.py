"""All of Brew & Fool that is written in Python."""

from witchcore._games.brew_and_fool import reference, symmetry
from witchcore._games.brew_and_fool.game import BrewAndFool
from witchcore._games.brew_and_fool.guide import BrewAndFoolGuide
from witchcore._games.brew_and_fool.picture import BrewAndFoolPicture
from witchcore._games.parts import Parts

__all__ = ["PARTS", "BrewAndFool"]

PARTS = Parts(
    game=BrewAndFool,
    reference=reference.BrewAndFool,
    guide=BrewAndFoolGuide,
    picture=BrewAndFoolPicture,
    symmetry=symmetry.symmetry,
)
