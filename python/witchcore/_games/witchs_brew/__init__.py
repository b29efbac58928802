"""All of Witch's Brew that is written in Python."""

from witchcore._games.parts import Parts
from witchcore._games.witchs_brew import reference, symmetry
from witchcore._games.witchs_brew.game import WitchsBrew
from witchcore._games.witchs_brew.guide import WitchsBrewGuide
from witchcore._games.witchs_brew.picture import WitchsBrewPicture

__all__ = ["PARTS", "WitchsBrew"]

PARTS = Parts(
    game=WitchsBrew,
    reference=reference.WitchsBrew,
    guide=WitchsBrewGuide,
    picture=WitchsBrewPicture,
    symmetry=symmetry.symmetry,
)
