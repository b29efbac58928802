"""All of Hocus Pocus: Tricks & Wits that is written in Python."""

from witchcore._games.parts import Parts
from witchcore._games.tricks_and_wits import reference, symmetry
from witchcore._games.tricks_and_wits.game import TricksAndWits
from witchcore._games.tricks_and_wits.guide import TricksAndWitsGuide
from witchcore._games.tricks_and_wits.picture import TricksAndWitsPicture

__all__ = ["PARTS", "TricksAndWits"]

PARTS = Parts(
    game=TricksAndWits,
    reference=reference.TricksAndWits,
    guide=TricksAndWitsGuide,
    picture=TricksAndWitsPicture,
    symmetry=symmetry.symmetry,
)
