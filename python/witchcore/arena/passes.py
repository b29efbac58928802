"""How the pieces of a tournament are played, wherever that is, and how their results are added up."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from witchcore.arena import recording
from witchcore.arena.referee import Referee
from witchcore.arena.schedule import Schedule
from witchcore.arena.scoring import Estimates, Moments, Scores
from witchcore.arena.standings import Faults, Replay
from witchcore.core.game import Game
from witchcore.core.playouts import Playouts, play_rows
from witchcore.core.seating import Plan, Seating
from witchcore.records.record import outcome_of

# Bounds the arrays of one pass.
_GAMES_AT_ONCE = 1 << 16

#: The first game with each outcome for each entrant.
_Replays = dict[tuple[str, str], Replay]


class Pass(NamedTuple):
    """The results of some blocks."""

    blocks: int
    moments: Moments
    faults: Faults
    clocks: NDArray[np.float64]
    records: list[bytes]
    replays: _Replays


class Passes(NamedTuple):
    """How a piece is played, in passes that end at every look. This travels to the workers."""

    #: The entrants, and then the field if there is one.
    names: Sequence[str]
    schedule: Schedule
    seed: int
    looks: Sequence[int]
    recorded: bool

    def play(self, referee: Seating[Any], blocks: range, threads: int) -> list[Pass]:
        """Play `blocks`."""
        assert isinstance(referee, Referee)
        at_once = max(1, _GAMES_AT_ONCE // self.schedule.games_in(1))
        ends = sorted({*blocks[::at_once], *(look for look in self.looks if look in blocks), blocks.stop})
        return [self._pass(referee, range(*each), threads) for each in itertools.pairwise(ends)]

    def _pass(self, referee: Referee, blocks: range, threads: int) -> Pass:
        game, fixtures = referee.opening.game, self.schedule.fixtures(blocks)
        by_seat = fixtures.lineups.take(game.teams, axis=1)
        clocks = np.array(referee.clocks)
        referee.faults.clear()
        referee.forfeits.clear()
        games = Plan(self.seed, 0, len(by_seat), threads, fixtures.numbers, by_seat)
        try:
            rows = play_rows(referee, games, keep=self.recorded)
        except BaseException as error:
            if (entrant := getattr(error, "_witchcore_player", None)) is not None:
                did = "was thinking" if isinstance(error, KeyboardInterrupt) else "failed"
                note = f"The entrant {self.names[entrant]!r} {did}."
                if (row := getattr(error, "_witchcore_row", None)) is not None:
                    note += f" The entrants by seat were {[self.names[each] for each in by_seat[row]]}."
                error.add_note(note)
            raise
        moments = Moments.of(Scores.of(game, rows, fixtures, self.schedule, referee.forfeits))
        first = self.schedule.games_in(blocks.start)
        kept = self._records(rows, by_seat, referee.forfeits, first) if self.recorded else ([], {})
        return Pass(len(blocks), moments, dict(referee.faults), np.array(referee.clocks) - clocks, *kept)

    def _records(
        self, rows: Playouts[Any], by_seat: NDArray[np.uint16], forfeits: set[tuple[int, int]], first: int
    ) -> tuple[list[bytes], _Replays]:
        """Give each game's line, and the games that a page may replay. `first` is the first one's number."""
        lines, replays = list[bytes](), _Replays()
        for row, entrants in enumerate(by_seat.tolist()):
            end, players = rows.replay(row), [self.names[each] for each in entrants]
            out = [seat for seat, side in enumerate(end.game.teams) if (row, side) in forfeits]
            lines.append(recording.line(end, players, out))
            for name in players:
                outcome = outcome_of(name, players, out, end.winners())
                # What another's random moves have decided says little about an entrant.
                if (outcome == "forfeited" or not out) and (name, outcome) not in replays:
                    replays[name, outcome] = first + row, end.history(), players, out
        return lines, replays


class Tally:
    """What has been counted so far."""

    #: What the latest look found.
    estimates: Estimates

    def __init__(
        self,
        game: Game[Any],
        schedule: Schedule,
        looks: Mapping[int, float],
        write: recording.Writer,
        has_forfeits: bool,
    ) -> None:
        self.blocks = 0
        self.faults: dict[int, tuple[int, str]] = {}
        self.clocks = np.zeros((schedule.entrants, 2))
        self.replays = _Replays()
        self._moments: Moments | None = None
        self._game, self._schedule, self._looks, self._write = game, schedule, looks, write
        self._has_forfeits = has_forfeits

    def add(self, passes: Sequence[Pass]) -> bool:
        """Count the next passes, and tell whether the tournament is decided."""
        for blocks, moments, faults, clocks, records, replays in passes:
            self.blocks += blocks
            self._moments = moments.plus(self._moments)
            self.clocks += clocks[: len(self.clocks)]
            self.replays = replays | self.replays
            self._write(records)
            for entrant, (count, cause) in faults.items():
                so_far, first_cause = self.faults.get(entrant, (0, cause))
                self.faults[entrant] = so_far + count, first_cause
            if risk := self._looks.get(self.blocks):
                games, deals = self._schedule.games_in(self.blocks), self._schedule.deals_in(self.blocks)
                how = {
                    "alone": self._schedule.has_field,
                    "forfeits": self._has_forfeits and bool(self.faults),
                }
                self.estimates = Estimates(self._moments, games, deals, self._game, risk, **how)
                if self.estimates.is_decided():
                    return True
        return False
