"""A seating for any mix of lineups, over `play_rows`."""

import random
from typing import Any, Generic, Self

import numpy as np

from witchcore._core import State, game_seed
from witchcore._typing import TableT
from witchcore.errors import WitchcoreError
from witchcore.runs import seating as fixed
from witchcore.runs.intervals import RETURN_UNIT, whole_returns
from witchcore.runs.playouts import Playouts, play_rows


class Seating(Generic[TableT]):
    """Any number of players, of whom each game seats some."""

    def __init__(self, opening: State[TableT], players: Any, forgiving: bool = False) -> None:
        self._opening, self._players, self._forgiving = opening, players, forgiving
        self._are_native = all(fixed.native(player, opening.game) for player in players)
        is_table = self._are_native and len(players) == opening.game.players
        self.runner = fixed.Seating(opening, players).runner if is_table else None
        self._copies: dict[tuple[int, int], Any] = {}
        self.faults: dict[int, tuple[int, str]] = {}

    def play(
        self, seed: int, numbers: Any, threads: int, lineups: Any = None, keep: bool = False
    ) -> Playouts[TableT]:
        """Play a game for each of `numbers`."""
        count, seats = len(numbers), self._opening.game.players
        numbers = np.asarray(numbers, np.uint64)
        lineups = np.tile(np.arange(seats), (count, 1)) if lineups is None else lineups
        returns, winners = np.empty((count, seats), np.float32), np.empty((count, seats), np.bool_)
        decisions, truncated, kept = np.empty(count, np.int32), np.empty(count, np.bool_), []
        if self._are_native and not keep:
            codes = lineups.astype(np.int64) @ len(self._players) ** np.arange(seats)
            for code in np.unique(codes):
                rows = np.flatnonzero(codes == code)
                table = fixed.Seating(self._opening, [self._players[i] for i in lineups[rows[0]]])
                for run in np.split(rows, np.flatnonzero(np.diff(numbers[rows]) > 4) + 1):
                    span = range(int(numbers[run[0]]), int(numbers[run[-1]]) + 1)
                    got, at = play_rows(table, seed, span, threads), numbers[run] - numbers[run[0]]
                    returns[run], winners[run] = got.returns[at], got.winners[at]
                    decisions[run], truncated[run] = got.decisions[at], got.truncated[at]
        else:
            for row, number in enumerate(numbers.tolist()):
                state = self._game(seed, number, row, lineups[row].tolist())
                won, decisions[row], truncated[row] = state._outcome()
                returns[row] = np.divide(whole_returns(won, seats), RETURN_UNIT)
                winners[row] = won >> np.arange(seats) & 1
                kept += [state._encode()] if keep else []
        return Playouts(returns, winners, decisions, truncated, seed, 0, self._opening, [], kept)

    def _game(self, seed: int, number: int, row: int, lineup: list[int]) -> State[TableT]:
        own_seed = game_seed(seed, number)
        state = self._opening.clone(own_seed, chance="auto")
        luck = random.Random(own_seed)
        for seat, index in enumerate(lineup):
            if (index, seat) not in self._copies:
                self._copies[index, seat] = fixed.own_copy(self._players[index])
        bots = [self._copies[index, seat] for seat, index in enumerate(lineup)]
        try:
            for seat, bot in enumerate(bots):
                fixed.reset(bot, own_seed, seat)
            while (seat := state.current_player) >= 0:
                view = state.view()
                try:
                    action = view._admit(bots[seat](view))
                except (Exception, SystemExit) as error:
                    if not self._forgiving:
                        raise
                    cause = f"{type(error).__name__}: " * (not isinstance(error, WitchcoreError)) + str(error)
                    count, cause = self.faults.get(lineup[seat], (0, cause))
                    self.faults[lineup[seat]] = count + 1, cause
                    action = luck.choice(view.legal_actions())
                state.apply(action)
            for seat, bot in enumerate(bots):
                if hasattr(bot, "_finish"):
                    bot._finish(state.view(seat))
        except BaseException as error:
            again = f"play(game, bots, seed={seed}, start={number})"
            error.add_note(f"From the bot in seat {seat}, with seed {seed}, in game {number}: {again}")
            vars(error).update(_witchcore_player=lineup[seat], _witchcore_row=row)
            raise
        return state

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for bot in self._copies.values():
            if hasattr(bot, "_close"):
                bot._close()
