"""Whole games, with one row of results for each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from witchcore import _arguments, _checks
from witchcore._core import State, restore_state
from witchcore._typing import TableT
from witchcore.bots import Bots
from witchcore.runs.intervals import RETURN_UNIT, whole_returns
from witchcore.runs.seating import Player, Seating, as_players

if TYPE_CHECKING:
    from witchcore.game import Game


@dataclass(frozen=True, eq=False, repr=False)
class Playouts(Generic[TableT]):
    """The results of games `start` onward of the run that has `seed`, one row for each game."""

    #: Games by seats.
    returns: NDArray[np.float32]
    winners: NDArray[np.bool_]
    #: How many decisions each playout took, from the position where it began.
    decisions: NDArray[np.int32]
    truncated: NDArray[np.bool_]
    seed: int
    start: int
    _opening: State[TableT]
    #: Built-in bots play a game again when it is asked for. With a Python bot, each game's steps are kept.
    _players: Sequence[Player]
    _kept: Sequence[bytes]

    def replay(self, i: SupportsIndex) -> State[TableT]:
        """Give the game of row `i` as a finished `State` with its whole history."""
        row = _arguments.index("game", i, len(self))
        if self._kept:
            return restore_state(self._opening.game, self._kept[row])
        return Seating(self._opening, self._players).play(self.seed, self.start + row)

    def __len__(self) -> int:
        return len(self.decisions)

    def __repr__(self) -> str:
        return f"<Playouts: {len(self):,} games of {self._opening.game!r} with seed {self.seed}>"


def play_out(
    opening: State[TableT],
    n: SupportsIndex,
    *,
    seed: SupportsIndex | None = None,
    start: SupportsIndex = 0,
    bots: Bots | None = None,
    threads: SupportsIndex | None = None,
) -> Playouts[TableT]:
    """Check the arguments of `Game.playouts` or `State.playouts`, and play."""
    numbers, seed, threads = (
        _arguments.game_numbers(start, n),
        _checks.seed(seed),
        _arguments.threads(threads),
    )
    players = as_players(bots, opening.game.players)
    return play_rows(Seating(opening, players), seed, numbers, threads)


def play_rows(seating: Seating[TableT], seed: int, numbers: range, threads: int) -> Playouts[TableT]:
    """Play the games with these numbers."""
    games, seats = numbers.stop - numbers.start, seating.opening.game.players
    _arguments.require_memory(f"{games:,} playouts", games * 5 * (seats + 1))
    arrays = returns, winners, decisions, truncated = (
        np.empty((games, seats), np.float32),
        np.zeros((games, seats), np.bool_),
        np.empty(games, np.int32),
        np.zeros(games, np.bool_),
    )
    kept = []
    if seating.runner and games:
        seating.runner.fill(seed, numbers.start, threads, arrays)
    elif games:
        outcomes = []
        for number in numbers:
            state = seating.play(seed, number)
            outcomes.append(state._outcome())
            kept.append(state._encode())
        winner_sets, lengths, truncated[:] = np.array(outcomes).T
        returns[:] = np.divide([whole_returns(each, seats) for each in range(1 << seats)], RETURN_UNIT)[
            winner_sets
        ]
        winners[:] = winner_sets[:, None] >> np.arange(seats) & 1
        decisions[:] = lengths - seating.opening._outcome()[1]
    return Playouts(*arrays, seed, numbers.start, seating.opening, [] if kept else seating.players, kept)


def play(
    game: Game[TableT], bots: Bots | None, *, seed: SupportsIndex | None = None, start: SupportsIndex = 0
) -> State[TableT]:
    """Play game `start` of the run that has `seed`, and give its finished `State`."""
    _arguments.require_game(game)
    number, seed = _arguments.game_numbers(start, 1).start, _checks.seed(seed)
    return Seating(game.new_state(0, chance="manual"), as_players(bots, game.players)).play(seed, number)
