"""The parts of Brew & Fool that playing it does not need."""

from witchcore._games.brew_and_fool import reference, symmetry
from witchcore._games.brew_and_fool.guide import BrewAndFoolGuide
from witchcore._games.brew_and_fool.house import HOUSE
from witchcore._games.brew_and_fool.picture import BrewAndFoolPicture
from witchcore.rules.parts import Parts

PARTS = Parts(
    reference=reference.BrewAndFool,
    house=HOUSE,
    guide=BrewAndFoolGuide,
    picture=BrewAndFoolPicture,
    symmetry=symmetry.symmetry,
)
