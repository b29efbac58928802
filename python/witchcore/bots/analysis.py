"""What a bot thinks of each legal move."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from witchcore._base.exports import pickled_from
from witchcore._base.grid import Grid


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

    def __init__(self, moves: Iterable[tuple[str, float, float | None]]) -> None:
        self._moves = {name: Assessment(weight, value) for name, weight, value in moves}

    @property
    def best(self) -> str:
        """The name of the move that the bot likes most."""
        return next(iter(self._moves))

    def to_dict(self) -> dict[str, Any]:
        """Give the analysis as plain data, ready for JSON."""
        return {"best": self.best, "moves": {name: row._asdict() for name, row in self.items()}}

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
