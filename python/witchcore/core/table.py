"""What the tables of all games share."""

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from witchcore._base.exports import pickled_from
from witchcore._base.frozen import plain
from witchcore._base.text import in_words
from witchcore._core import TableField

#: A read-only count of each kind, zeros included.
Counts = Mapping[str, int]


class _Attributes:
    """Has the plain `__dict__`, which `Table` hides."""


_attributes = vars(_Attributes)["__dict__"].__get__


@pickled_from("witchcore")
@dataclass(frozen=True)
class Table(_Attributes):
    """A game's table. Fields with a value for each seat are tuples by absolute seat."""

    # A subclass declares its fields once, as a frozen dataclass. A table from the engine holds only a
    # `_source`, from which each `TableField` builds its value when it is first read.

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # `dataclass` has not seen this class yet, so its fields so far are the inherited ones.
        for index, name in enumerate(inspect.get_annotations(cls), start=len(fields(cls))):
            if name not in vars(cls):
                setattr(cls, name, TableField(name, index))

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        attributes: dict[str, Any] = _attributes(self)
        if "_source" in attributes:
            attributes.update({field.name: getattr(self, field.name) for field in fields(self)})
            attributes.pop("_source", None)
        return attributes

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)

    def to_dict(self) -> dict[str, Any]:
        """Give all fields as plain values, ready for JSON."""
        source = _attributes(self).get("_source")
        values: dict[str, Any] = source.to_dict() if source else plain(vars(self))
        return values

    def lines(self) -> Iterator[tuple[str, str]]:
        """Describe the table, as a label and a text for each line: by default, for each field."""
        for name, value in self.to_dict().items():
            yield name.replace("_", " "), in_words(value)

    def __str__(self) -> str:
        lines = list(self.lines())
        width = max(len(label) for label, _ in lines or [("", "")])
        return "\n".join(f"{label:<{width}}  {text}" for label, text in lines)


if TYPE_CHECKING:
    # Type checkers ship this module. The default lets users write a bare `View` under `mypy --strict`.
    from typing_extensions import TypeVar

    TableT = TypeVar("TableT", bound=Table, default=Any, covariant=True)
else:
    from typing import TypeVar

    TableT = TypeVar("TableT", bound=Table, covariant=True)
