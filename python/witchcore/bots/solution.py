"""Exact play of two-player Schoko-Hexe."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from witchcore._base import checks
from witchcore._base.errors import OptionError
from witchcore._base.exports import pickled_from
from witchcore._base.progress import Bar
from witchcore._core import View

if TYPE_CHECKING:
    from witchcore.core.game import Game


@pickled_from("witchcore")
@dataclass(frozen=True)
class Solution:
    """A solved game. `value` is seat 0's expected return when both seats play perfectly."""

    game: Game[Any]
    value: float

    def action_values(self, view: View[Any]) -> dict[str, float]:
        """Give the expected return of the seat to move after each of its actions, by name."""
        if not isinstance(view, View):
            raise TypeError(f"action_values takes a View, not {checks.shown(view)}")
        if view.game != self.game:
            raise OptionError(f"this solution is for {self.game!r}, and the view is of another game or deck")
        solve(view.game)
        return dict(view._action_values())


def solve(game: Game[Any], *, progress: bool = True) -> Solution:
    """Solve two-player Schoko-Hexe with at most 8 of each ingredient and 31 witches.

    A process solves each deck once. The full one takes some seconds, with a progress bar on a terminal.
    """
    checks.require_game(game)
    if game.rules_digest:
        raise OptionError("only the built-in two-player schoko_hexe can be solved, not rules in Python")
    with Bar("Solving", progress) as bar:
        return Solution(game, game._engine.solve(bar))
