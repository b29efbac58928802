"""The parts of Schoko-Hexe that playing it does not need."""

from witchcore._games.schoko_hexe import reference, symmetry
from witchcore._games.schoko_hexe.guide import SchokoHexeGuide
from witchcore._games.schoko_hexe.house import HOUSE
from witchcore._games.schoko_hexe.picture import SchokoHexePicture
from witchcore.rules.parts import Parts

PARTS = Parts(
    reference=reference.SchokoHexe,
    house=HOUSE,
    guide=SchokoHexeGuide,
    picture=SchokoHexePicture,
    symmetry=symmetry.symmetry,
)
