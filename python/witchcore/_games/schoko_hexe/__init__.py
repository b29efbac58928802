"""All of Schoko-Hexe that is written in Python."""

from witchcore._games.parts import Parts
from witchcore._games.schoko_hexe import reference, symmetry
from witchcore._games.schoko_hexe.game import SchokoHexe
from witchcore._games.schoko_hexe.guide import SchokoHexeGuide
from witchcore._games.schoko_hexe.picture import SchokoHexePicture

__all__ = ["PARTS", "SchokoHexe"]

PARTS = Parts(
    game=SchokoHexe,
    reference=reference.SchokoHexe,
    guide=SchokoHexeGuide,
    picture=SchokoHexePicture,
    symmetry=symmetry.symmetry,
)
