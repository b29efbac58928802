"""What a game's folder hands to the catalog."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from witchcore._kit.drawing.picture import Picture
from witchcore._kit.guide import Guide
from witchcore._kit.reference import Position
from witchcore._kit.specs import Spec
from witchcore._kit.symmetry import Symmetry
from witchcore.game import Game


@dataclass(frozen=True, kw_only=True)
class Parts:
    """The Python side of one game."""

    game: type[Game[Any]]
    #: The rules in plain Python.
    reference: type[Position]
    #: The game in words. The plain guide works from the names of the moves alone.
    guide: type[Guide] = Guide
    #: The table as a drawing. The plain picture writes out the table's lines.
    picture: type[Picture[Any]] = Picture
    #: What training may treat alike. The plain one has nothing.
    symmetry: Callable[[Game[Any]], Symmetry] = lambda game: Symmetry()

    @property
    def spec(self) -> Spec:
        """The game's names, its options and the shape of its cards."""
        return self.game._spec
