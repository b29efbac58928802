"""What the tables of all games share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from witchcore._frozen import plain

#: A read-only count of each kind, zeros included.
Counts = Mapping[str, int]


@dataclass(frozen=True)
class Table(ABC):
    """A game's table. Fields with a value for each seat are tuples by absolute seat."""

    def to_dict(self) -> dict[str, Any]:
        """Give all fields as plain values, ready for JSON."""
        return {name: plain(value) for name, value in vars(self).items()}

    @abstractmethod
    def lines(self) -> Iterator[tuple[str, str]]:
        """Describe the table for a person, as a label and a text for each line."""

    @classmethod
    def _from_core(cls, fields: Mapping[str, Any]) -> Self:
        return cls(**fields)

    def __str__(self) -> str:
        lines = list(self.lines())
        width = max(len(label) for label, _ in lines)
        return "\n".join(f"{label:<{width}}  {text}" for label, text in lines)
