"""The type variable that ties a game to its `Table`."""

from typing import TYPE_CHECKING, Any

from witchcore._kit.table import Table

if TYPE_CHECKING:
    # Type checkers ship this module. The default lets users write a bare `View` under `mypy --strict`.
    from typing_extensions import TypeVar

    TableT = TypeVar("TableT", bound=Table, default=Any, covariant=True)
else:
    from typing import TypeVar

    TableT = TypeVar("TableT", bound=Table, covariant=True)
