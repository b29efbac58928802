"""The parts of Hocus Pocus: Tricks & Wits that playing it does not need."""

from witchcore._games.tricks_and_wits import reference, symmetry
from witchcore._games.tricks_and_wits.guide import TricksAndWitsGuide
from witchcore._games.tricks_and_wits.house import HOUSE
from witchcore._games.tricks_and_wits.picture import TricksAndWitsPicture
from witchcore.rules.parts import Parts

PARTS = Parts(
    reference=reference.TricksAndWits,
    house=HOUSE,
    guide=TricksAndWitsGuide,
    picture=TricksAndWitsPicture,
    symmetry=symmetry.symmetry,
)
