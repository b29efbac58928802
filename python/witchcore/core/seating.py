"""Players at a position, and the one way in which the engine is asked to play their games."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from witchcore._base.errors import HostError, WitchcoreError
from witchcore._core import Runner, State, View
from witchcore.core import players as prepare
from witchcore.core.players import Player
from witchcore.core.seat import Seat
from witchcore.core.table import TableT

#: Returns, winners, decisions and truncations, with a row for each game.
Rows = tuple[NDArray[np.float32], NDArray[np.bool_], NDArray[np.int32], NDArray[np.bool_]]
#: The ids of all decisions, and for each game the place of its first.
Kept = tuple[NDArray[np.uint8], NDArray[np.uint64]]

# Enough games in flight to share out evenly, when built-in bots' moves are being kept.
_GAMES_FOR_A_THREAD = 256


class Plan(NamedTuple):
    """Which games of the run that has `seed` to play: `games` from `start` on, or these `numbers`."""

    seed: int
    start: int
    games: int
    threads: int = 1
    numbers: NDArray[np.uint64] | None = None
    #: A player's index for each game and seat. Without them, each seat has the player of its own index.
    lineups: NDArray[np.uint16] | None = None

    def number(self, row: int) -> int:
        """Give the number of a row's game."""
        return self.start + row if self.numbers is None else int(self.numbers[row])

    def only(self, row: int) -> Plan:
        """Give the plan of one row."""
        return Plan(
            self.seed, self.number(row), 1, lineups=None if self.lineups is None else self.lineups[[row]]
        )


class Tally(NamedTuple):
    """The number of games for each set of winners (a bit for each seat), each length and each ending."""

    by_winners: list[int]
    by_length: list[int]
    by_turns: list[int]
    by_ending: list[int]
    truncated: int
    #: For each seat, the sums of its returns in sixtieths, of their squares and of their cubes.
    moments: list[list[int]]
    #: If asked for: the sums of each action, as in the core's `MoveTally`, and the finished games in order.
    moves: list[list[int]]
    games: list[State[Any]]


class Seating(Generic[TableT]):
    """Players at a state, or at samples of a view, for one run. Close it to end their processes.

    With `forgiving`, a bot's failure costs it a random move, and is counted in `faults`.
    """

    def __init__(
        self,
        opening: State[TableT] | View[TableT],
        players: Sequence[Player],
        forgiving: bool = False,
        first: int | None = None,
    ) -> None:
        self.opening, self.players, self.first, self._forgiving = opening, players, first, forgiving
        ready = {id(player): player for player in players}
        bots = {key: prepare.engine_bot(player, opening.game) for key, player in ready.items()}
        self.runner = Runner(opening, [bots[id(player)] for player in players], first=first)
        #: Whether any bot moves from outside the engine. Its games cannot be played again.
        self.has_guests = any(bot.is_guest for bot in bots.values())
        #: For each player's index, how often it failed and why it did first.
        self.faults: dict[int, tuple[int, str]] = {}
        self._first_faults: dict[int, int] = {}
        self._seats: dict[tuple[int, int], Seat] = {}

    def fill(self, plan: Plan, rows: Rows, keep: bool = False) -> Kept | None:
        """Play a game for each of the rows, and give their moves if asked to `keep` them."""
        return self.runner.fill(
            plan, rows, functools.partial(self._blame, plan), self._pooling(plan, keep), keep
        )

    def tally(self, plan: Plan, moves: bool = False, keep: bool = False) -> Tally:
        """Play the games and count them, in constant memory unless asked to `keep` them."""
        blame, pooling = functools.partial(self._blame, plan), self._pooling(plan, moves or keep)
        return Tally(*self.runner.tally(plan, blame, pooling, moves, keep))

    def close(self) -> None:
        """End the processes that the players have started."""
        for seat in self._seats.values():
            seat.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _pooling(self, plan: Plan, keep: bool) -> tuple[int, list[int], Any] | None:
        """Say how to play in a pool, which can ask guests, keep moves and go on after a fault."""
        may_forgive = self._forgiving and not all(map(prepare.is_built_in, self.players))
        if not (self.has_guests or keep or may_forgive):
            return None
        size = prepare.games_at_once(self.players) if self.has_guests else _GAMES_FOR_A_THREAD * plan.threads
        return size, prepare.queues(self.players), self._seat

    def _seat(self, index: int, seat: int) -> tuple[Player, Any, Any]:
        """Give a Python bot for one seat, with its `reset` and what hears the end of a game."""
        if (index, seat) not in self._seats:
            self._seats[index, seat] = Seat(self.players[index])
        return self._seats[index, seat].calls()

    def _forgives(self, index: int) -> bool:
        return self._forgiving

    def _blame(self, plan: Plan, error: BaseException, index: int, seat: int, row: int, _seed: int) -> None:
        """Count a bot's failure, or raise it with a note on how to repeat it."""
        if isinstance(error, HostError):
            raise error
        number = plan.number(row)
        if not (self._forgives(index) and isinstance(error, Exception | SystemExit)):
            note = f"From the bot in seat {seat}, with seed {plan.seed}, in game {number}"
            prepare.add_note(error, f"{note}: {self._call_for(plan.seed, number)}")
            vars(error).update(_witchcore_player=index, _witchcore_row=row)
            raise error
        count, cause = self.faults.get(index, (0, ""))
        # Batched games end in any order, and the first fault is that of the earliest game.
        if not count or number < self._first_faults[index]:
            cause = f"{type(error).__name__}: " * (not isinstance(error, WitchcoreError)) + str(error)
            self._first_faults[index] = number
        self.faults[index] = count + 1, cause

    def _call_for(self, seed: int, number: int) -> str:
        if isinstance(self.opening, View):
            return f"view.playouts(1, first={self.first}, bots=bots, seed={seed}, start={number})"
        if self.opening.history():
            return f"state.playouts(1, bots=bots, seed={seed}, start={number})"
        return f"play(game, bots, seed={seed}, start={number})"
