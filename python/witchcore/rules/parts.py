"""What a game carries for people and for training, beside its options, cards and table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from witchcore.core.game import Game
from witchcore.rules.drawing.picture import Picture
from witchcore.rules.guide import Guide
from witchcore.rules.house import House
from witchcore.rules.language import Rules
from witchcore.rules.symmetry import Symmetry


@dataclass(frozen=True, kw_only=True)
class Parts:
    """What a game's class gives from `_parts()`. Each default works for any game."""

    #: The rules in plain Python.
    reference: type[Rules] | None = None
    #: How to read the state of rules that derive from those.
    house: House | None = None
    #: The game in words. The plain guide works from the names of the moves alone.
    guide: type[Guide] = Guide
    #: The table as a drawing. The plain picture writes out the table's lines.
    picture: type[Picture[Any]] = Picture
    #: What training may treat alike. The plain one has nothing.
    symmetry: Callable[[Game[Any]], Symmetry] = lambda game: Symmetry()
