"""Games as data, with a row for each decision."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from witchcore._base import checks
from witchcore._base.exports import pickled_from


@pickled_from("witchcore")
@dataclass(frozen=True, eq=False, repr=False)
class Trajectories:
    """Every decision of a run, game after game and in the order of play."""

    #: What the seat to move saw, what it could play, the id that it played, and which seat that was.
    observations: NDArray[np.uint8]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int32]
    seats: NDArray[np.int32]
    #: The game's row in the run, and the return that the seat got at its end.
    games: NDArray[np.int64]
    returns: NDArray[np.float32]
    #: These two have a row for each game: an index of `game.endings`, and the end as seat 0 sees it.
    endings: NDArray[np.int32]
    final_observations: NDArray[np.uint8]
    #: If asked for: every seat's own observation at each decision, by seat.
    all_observations: NDArray[np.uint8] | None = None

    @classmethod
    def _empty(cls, game: Any, games: int, decisions: int, all_observations: bool) -> Self:
        seats = game.players if all_observations else 0
        size, actions = game.observation_size, len(game.actions)
        checks.require_memory(
            f"the trajectories of {games:,} games",
            decisions * ((1 + seats) * size + actions + 20) + games * (size + 4),
            "; play the run in pieces with start=",
        )
        return cls(
            np.empty((decisions, size), np.uint8),
            np.empty((decisions, actions), np.bool_),
            np.empty(decisions, np.int32),
            np.empty(decisions, np.int32),
            np.empty(decisions, np.int64),
            np.empty(decisions, np.float32),
            np.empty(games, np.int32),
            np.empty((games, size), np.uint8),
            np.empty((decisions, seats, size), np.uint8) if all_observations else None,
        )

    def __len__(self) -> int:
        return len(self.actions)

    def __repr__(self) -> str:
        return f"<Trajectories: {len(self):,} decisions in {len(self.endings):,} games>"
