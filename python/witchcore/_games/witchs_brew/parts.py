"""The parts of Witch's Brew that playing it does not need."""

from witchcore._games.witchs_brew import reference, symmetry
from witchcore._games.witchs_brew.guide import WitchsBrewGuide
from witchcore._games.witchs_brew.house import HOUSE
from witchcore._games.witchs_brew.picture import WitchsBrewPicture
from witchcore.rules.parts import Parts

PARTS = Parts(
    reference=reference.WitchsBrew,
    house=HOUSE,
    guide=WitchsBrewGuide,
    picture=WitchsBrewPicture,
    symmetry=symmetry.symmetry,
)
