"""Whole games, with one row of results for each."""

from __future__ import annotations

import copy
from dataclasses import dataclass
from typing import Any, Generic, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from witchcore._base import checks
from witchcore._base.checks import check_version
from witchcore._base.errors import RecordError
from witchcore._base.exports import pickled_from
from witchcore._core import Runner, State, View, empty_rows, restore_state
from witchcore.core.players import Bots, as_players
from witchcore.core.seating import Kept, Plan, Seating
from witchcore.core.table import TableT
from witchcore.core.trajectories import Trajectories

_FORMAT = 3
# Below this many games, the moves that are kept cannot fill a machine.
_MANY = 100_000


@pickled_from("witchcore")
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
    # The extension fills these in where it plays alone, and relies on the defaults.
    _opening: State[TableT] | View[TableT]
    #: Bots that run inside the engine play a game again when it is asked for. Other bots' moves are kept.
    _players: Bots | None = None
    _kept: Kept | None = None
    _first: int | None = None
    _numbers: NDArray[np.uint64] | None = None
    _lineups: NDArray[np.uint16] | None = None
    #: The bots as they played, whatever has been changed since. This is not stored.
    _seated: Seating[TableT] | None = None

    def replay(self, i: SupportsIndex) -> State[TableT]:
        """Give the game of row `i` as a finished `State` with its whole history."""
        row = checks.index("game", i, len(self))
        plan = self._plan().only(row)
        if self._kept is None:
            again = play_rows(self._seating(), plan, keep=True)
            if again.decisions[0] != self.decisions[row] or (again.winners[0] != self.winners[row]).any():
                raise RecordError(
                    f"game {row} of this run came out differently when its bots played it again"
                )
            return again.replay(0)
        moves, first = self._kept[0], int(self._kept[1][row])
        own_moves = moves[first : first + int(self.decisions[row])].tobytes()
        return Runner(self._opening, []).replay(plan, own_moves)

    def trajectories(
        self, *, threads: SupportsIndex | None = None, all_observations: bool = False
    ) -> Trajectories:
        """Give every decision of these games as arrays. What does not fit in memory is a `MemoryError`.

        With `all_observations`, they include what every seat saw at each decision.
        """
        if not checks.is_bool(all_observations):
            raise TypeError(f"all_observations must be True or False, not {checks.shown(all_observations)}")
        plan = self._plan()._replace(threads=checks.threads(threads))
        decisions = int(self.decisions.sum(dtype=np.int64))
        steps = Trajectories._empty(self._opening.game, len(self), decisions, all_observations)
        if self._kept is None:
            self._seating().runner.trace(plan, self.decisions, self.winners, None, steps)
        else:
            Runner(self._opening, []).trace(plan, self.decisions, self.winners, self._kept, steps)
        return steps

    def __len__(self) -> int:
        return len(self.decisions)

    def __repr__(self) -> str:
        return f"<Playouts: {len(self):,} games of {self._opening.game!r} with seed {self.seed}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"format": _FORMAT, **{name.lstrip("_"): getattr(self, name) for name in _STORED}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = state if "format" in state else _from_format_1(state)
        check_version("the playouts' format", state["format"], _FORMAT)
        if state["format"] < 3 and isinstance(state["opening"], State):
            # Such a run may hold its state's real future, which only manual chance does not avoid.
            state = state | {"opening": state["opening"].clone(chance="manual")}
        vars(self).update({name: state[name.lstrip("_")] for name in _STORED})

    def _plan(self) -> Plan:
        return Plan(self.seed, self.start, len(self), numbers=self._numbers, lineups=self._lineups)

    def _seating(self) -> Seating[TableT]:
        if self._seated is not None:
            return self._seated
        # A tournament's rows come with any number of players, and their lineups.
        players: Any = self._players
        players = as_players(players, self._opening.game.players) if self._lineups is None else players
        return Seating(self._opening, players, first=self._first)


_STORED = (
    *("returns", "winners", "decisions", "truncated", "seed", "start"),
    *("_opening", "_players", "_kept", "_first", "_numbers", "_lineups"),
)


def _from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 was the attributes themselves, and kept each game as a pickled state."""
    state = {name.lstrip("_"): old.get(name) for name in _STORED} | {"format": 2, "kept": None}
    if old["_kept"]:
        game, earlier = old["_opening"].game, len(old["_opening"].history())
        ids = {name: id_ for id_, name in enumerate(game.actions)}
        steps = (step for data in old["_kept"] for step in restore_state(game, data).history()[earlier:])
        moves = np.fromiter((ids[step] for step in steps if step in ids), np.uint8)
        ends = np.cumsum(old["decisions"])
        state |= {"players": None, "kept": (moves, (ends - old["decisions"]).astype(np.uint64))}
    return state


def play_out(
    opening: State[TableT] | View[TableT], bots: Bots, first: int | None, games: tuple[int, int, int, int]
) -> Playouts[TableT]:
    """Seat `bots`, and play. The extension has checked the rest, and `games` begins a `Plan`."""
    with Seating(opening, as_players(bots, opening.game.players), first=first) as seating:
        return play_rows(seating, Plan(*games), keep=seating.has_guests)


def play_rows(seating: Seating[TableT], plan: Plan, *, keep: bool) -> Playouts[TableT]:
    """Play the games of `plan`. With `keep`, their moves are kept and the players are not."""
    move_bytes = 0
    if keep and plan.games > _MANY:
        # Each game adds a byte for each decision, and the place of its first.
        move_bytes = 8 + int(seating.opening.playouts(32, seed=0).decisions.mean())
    rows = empty_rows(plan.games, seating.opening.game.players, move_bytes)
    kept = seating.fill(plan, rows, keep) if plan.games else None
    players = None if keep else list(map(copy.copy, seating.players))
    return Playouts(
        *rows,
        plan.seed,
        plan.start,
        seating.opening,
        players,
        kept,
        seating.first,
        plan.numbers,
        plan.lineups,
        None if keep else seating,
    )
