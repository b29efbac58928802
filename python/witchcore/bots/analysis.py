"""What a bot thinks of each legal move."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from witchcore._base import checks
from witchcore._base.exports import pickled_from
from witchcore._base.grid import Grid
from witchcore._core import View
from witchcore.core.native import Native


@pickled_from("witchcore.bots")
class Assessment(NamedTuple):
    """A bot's opinion of one move."""

    #: The bot's preference for it. The weights of all legal moves sum to 1.
    weight: float
    #: The mover's expected return after it, or `None` where the bot has no estimate.
    value: float | None


@pickled_from("witchcore.bots")
class Analysis(Mapping[str, Assessment]):
    """An `Assessment` for each legal move's name, from the best move down."""

    _value: float | None = None

    def __init__(self, moves: Iterable[tuple[str, float, float | None]], value: float | None = None) -> None:
        self._value = value
        self._moves = {name: Assessment(weight, value) for name, weight, value in moves}

    @property
    def best(self) -> str:
        """The name of the move that the bot likes most."""
        return next(iter(self._moves))

    @property
    def value(self) -> float | None:
        """The mover's expected return here: a network's own estimate, or else the value of the best move."""
        return self[self.best].value if self._value is None else self._value

    def to_dict(self) -> dict[str, Any]:
        """Give the analysis as plain data, ready for JSON."""
        return {
            "best": self.best,
            "value": self.value,
            "moves": {name: row._asdict() for name, row in self.items()},
        }

    def __getitem__(self, name: str) -> Assessment:
        return self._moves[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._moves)

    def __len__(self) -> int:
        return len(self._moves)

    def _grid(self) -> Grid:
        rows = [
            [name, f"{weight:.1%}", "-" if value is None else f"{value:+.3f}"]
            for name, (weight, value) in self.items()
        ]
        return Grid(["move", "weight", "value"], rows)

    def __repr__(self) -> str:
        return str(self._grid())

    def _repr_html_(self) -> str:
        return self._grid().html(f"Best: {self.best}")


def analysis_of(bot: Native, view: View[Any]) -> Analysis:
    """Have the engine say what `bot` thinks."""
    if not isinstance(view, View):
        raise TypeError(f"analyze takes a View, not {checks.shown(view)}")
    moves = view._analyze(*bot._ready_for(view))
    return Analysis((view.game.actions[action], weight, value) for action, weight, value in moves)
