"""The seating of a tournament, which also keeps the entrants' clocks and notes who forfeits."""

import copy
import time
from collections.abc import Callable, Sequence
from typing import Any, Literal

from witchcore._base.errors import HostError
from witchcore.bots.batched import Batched
from witchcore.bots.loading import Broken
from witchcore.bots.process import Process
from witchcore.core.game import Game
from witchcore.core.players import Player, as_native
from witchcore.core.seating import Plan, Seating

OnError = Literal["raise", "random", "forfeit"]

# A bot this quick is no longer timed after so many moves, since the clock would slow it down.
_QUICK_SECONDS = 1e-5
_ENOUGH_MOVES = 10_000


class _ForfeitedError(Exception):
    """Takes the place of a move in a game that the bot has forfeited."""


class Referee(Seating[Any]):
    """Seats `players`. A player beyond the `entrants` is the field, whose failure stops the run."""

    def __init__(self, game: Game[Any], players: Sequence[Player], entrants: int, on_error: OnError) -> None:
        self._teams, self._entrants, self._on_error = game.teams, entrants, on_error
        #: By player: its seconds and its moves so far.
        self.clocks = [[0.0, 0.0] for _ in players]
        #: The row and the side of each forfeit.
        self.forfeits: set[tuple[int, int]] = set()
        # The players and seats that have forfeited their game, until the next one begins.
        self._out: set[tuple[int, int]] = set()
        timed = list(map(_timed_if_batched, players, self.clocks))
        super().__init__(game.new_state(0, chance="manual"), timed, forgiving=on_error != "raise")

    def _forgives(self, index: int) -> bool:
        return super()._forgives(index) and index < self._entrants

    def _seat(self, index: int, seat: int) -> tuple[Player, Any, Any]:
        player, reset, finish = super()._seat(index, seat)
        clock, out, place, now = self.clocks[index], self._out, (index, seat), time.perf_counter
        is_program, may_be_out = isinstance(player, Process), bool(reset) and self._on_error == "forfeit"
        is_quick = clock[1] >= _ENOUGH_MOVES and clock[0] < _QUICK_SECONDS * clock[1]
        if isinstance(player, Broken) or (is_quick and not may_be_out):
            return player, reset, finish

        def move(view: Any) -> Any:
            # Only a bot with a `reset` plays one game at a time. Asking it again might cost a timeout a move.
            if may_be_out and place in out:
                raise _ForfeitedError
            began = now()
            try:
                return player(view)
            finally:
                if not (is_program and player._was_starting):  # type: ignore[attr-defined]
                    clock[0] += now() - began
                    clock[1] += 1

        def begin(seed: int) -> None:
            out.discard(place)
            reset(seed)

        return move, reset and begin, finish

    def _blame(self, plan: Plan, error: BaseException, index: int, seat: int, row: int, _seed: int) -> None:
        is_fault = isinstance(error, Exception | SystemExit) and not isinstance(error, HostError)
        if self._on_error == "forfeit" and is_fault and self._forgives(index):
            self._out.add((index, seat))
            if (row, self._teams[seat]) in self.forfeits:
                return
            self.forfeits.add((row, self._teams[seat]))
        super()._blame(plan, error, index, seat, row, _seed)


def _timed_if_batched(player: Player, clock: list[float]) -> Player:
    if not isinstance(native := as_native(player), Batched):
        return player
    policy: Callable[..., Any] = native.function

    def timed(observations: Any, *more: Any) -> Any:
        began = time.perf_counter()
        try:
            return policy(observations, *more)
        finally:
            clock[0] += time.perf_counter() - began
            clock[1] += len(observations)

    bot = copy.copy(native)
    vars(bot)["function"] = timed
    return bot
