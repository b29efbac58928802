"""`tournament`: bots against each other, on the same deals from every side."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, SupportsIndex

from witchcore import _arguments, _checks
from witchcore._files import Source
from witchcore.bots import Bot, BuiltIn
from witchcore.errors import OptionError
from witchcore.game import Game
from witchcore.runs import recording
from witchcore.runs.players import Player, as_player
from witchcore.runs.playouts import play_rows
from witchcore.runs.schedule import Lineup, Schedule, plan
from witchcore.runs.scoring import Estimates, Moments, Scores
from witchcore.runs.seating import Plan, Seating
from witchcore.runs.sequential import Duel
from witchcore.runs.sharing import Job, share_out
from witchcore.runs.standings import Faults, Standings

_MAX_PAIRS = 10_000
# Bounds the arrays of one pass, and keeps its sums within 63 bits.
_GAMES_AT_ONCE = 1 << 16


def tournament(
    game: Game[Any],
    entrants: Mapping[str, Bot],
    *,
    games: SupportsIndex,
    lineup: Sequence[str] | None = None,
    seed: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
    executor: Any = None,
    progress: bool = False,
    duplicate: bool = True,
    on_error: Literal["raise", "random"] = "raise",
    until: Literal["decided"] | None = None,
    records: Source | None = None,
) -> Standings:
    """Play about `games` games between the named bots, and give their standings.

    A side is a team, or else a seat. Entrants meet in every order alike, unless `lineup` names one for each
    side. Each deal is played in every rotation over the sides, or only once with `duplicate=False`.

    With `on_error="random"`, a bot's failure costs it a random move and is counted in `faults`. With
    `until="decided"`, two entrants stop as soon as one is clearly better. `records` is a file for the games.
    """
    _arguments.require_game(game)
    players, names, sides = _players(entrants), list(entrants), len(set(game.teams))
    wanted, seed = _checks.integer("games", games, 1, 2**64), _checks.seed(seed)
    if not _checks.is_bool(duplicate):
        raise TypeError(f"duplicate must be True or False, not {_checks.shown(duplicate)}")
    forgiving = _is_second("on_error", on_error, "raise", "random")
    sequential = _is_second("until", until, None, "decided")
    if sequential and len(names) != 2:
        raise OptionError(f"until='decided' compares two entrants, not {len(names)}")
    order = None if lineup is None else _lineup(names, sides, lineup)
    schedule = plan(len(names), sides, wanted, seed, lineup=order, duplicate=duplicate, alike=sequential)

    at_once = max(1, _GAMES_AT_ONCE // max(schedule.games_in(1), len(names)))
    if sequential and forgiving and not all(isinstance(player, BuiltIn) for player in players):
        # Faults are known by pass, and those after the deciding block must not count.
        at_once = 1
    passes = _Passes(game.teams, names, schedule, seed, at_once, sequential, records is not None)
    job = Job(game, players, passes.play, schedule.blocks_for(wanted), forgiving, may_stop=sequential)
    with recording.writer(records) as write:
        tally = _Tally(schedule, write)
        share_out(job, tally.add, threads, executor, progress)

    blocks = tally.duel.blocks if sequential else job.total
    played, deals = schedule.games_in(blocks), schedule.deals_in(blocks)
    evidence = tally.duel if tally.moments is None else Estimates(tally.moments, played, deals, sides)
    return Standings._of(game, seed, deals, played, names, evidence, tally.faults)


class _Pass(NamedTuple):
    """The results of some blocks: each block's own for a sequential test, and otherwise only their sums."""

    results: Scores | Moments
    faults: Faults
    records: list[bytes]


class _Passes(NamedTuple):
    """How a piece of the tournament is played, `at_once` blocks at a time. This travels to the workers."""

    teams: Sequence[int]
    names: Sequence[str]
    schedule: Schedule
    seed: int
    at_once: int
    sequential: bool
    recorded: bool

    def play(self, seating: Seating[Any], blocks: range, threads: int) -> list[_Pass]:
        firsts = range(0, len(blocks), self.at_once)
        return [self._pass(seating, blocks[first : first + self.at_once], threads) for first in firsts]

    def _pass(self, seating: Seating[Any], blocks: range, threads: int) -> _Pass:
        fixtures = self.schedule.fixtures(blocks)
        by_seat = fixtures.lineups.take(self.teams, axis=1)
        before = {entrant: count for entrant, (count, _) in seating.faults.items()}
        games = Plan(self.seed, 0, len(by_seat), threads, fixtures.numbers, by_seat)
        try:
            rows = play_rows(seating, games, keep=self.recorded)
        except BaseException as error:
            if (entrant := getattr(error, "_witchcore_player", None)) is not None:
                did = "was thinking" if isinstance(error, KeyboardInterrupt) else "failed"
                note = f"The entrant {self.names[entrant]!r} {did}."
                if (row := getattr(error, "_witchcore_row", None)) is not None:
                    note += f" The entrants by seat were {[self.names[each] for each in by_seat[row]]}."
                error.add_note(note)
            raise
        scores = Scores.of(rows, fixtures, self.teams, len(self.names))
        return _Pass(
            scores if self.sequential else Moments.of(scores),
            {each: (count - before.get(each, 0), cause) for each, (count, cause) in seating.faults.items()},
            recording.lines(rows) if self.recorded else [],
        )


class _Tally:
    """What has been counted so far."""

    def __init__(self, schedule: Schedule, write: recording.Writer) -> None:
        self.moments: Moments | None = None
        self.duel = Duel(schedule.games_in(1))
        self.faults: dict[int, tuple[int, str]] = {}
        self._schedule, self._write = schedule, write

    def add(self, passes: Sequence[_Pass]) -> bool:
        """Count the next passes, and tell whether the tournament is decided."""
        for results, faults, records in passes:
            if isinstance(results, Moments):
                self.moments = results.plus(self.moments)
            else:
                del records[self._schedule.games_in(self.duel.add(results)) :]
            self._write(records)
            for entrant, (count, cause) in faults.items():
                so_far, first_cause = self.faults.get(entrant, (0, cause))
                self.faults[entrant] = so_far + count, first_cause
            if self.duel.decided:
                return True
        return False


def _is_second(name: str, value: object, first: str | None, second: str) -> bool:
    """Tell which of its two values an argument has."""
    error = OptionError if isinstance(value, str) else TypeError
    if not isinstance(value, str | None) or value not in (first, second):
        raise error(f"{name} must be {first!r} or {second!r}, not {_checks.shown(value)}")
    return value == second


def _players(entrants: Mapping[str, Bot]) -> list[Player]:
    if not isinstance(entrants, Mapping) or not all(isinstance(name, str) for name in entrants):
        raise TypeError(f"entrants must map names to bots, not {_checks.shown(entrants)}")
    if len(entrants) < 2:
        raise OptionError(f"a tournament needs at least two entrants, not {len(entrants)}")
    if math.comb(len(entrants), 2) > _MAX_PAIRS:
        raise OptionError(f"{len(entrants)} entrants make more than {_MAX_PAIRS:,} lineups of two to compare")
    players: list[Player] = []
    for player in map(as_player, entrants.values()):
        # Twins would share their luck in each seat, and so tie exactly instead of showing the noise.
        while isinstance(player, BuiltIn) and repr(player) in (
            repr(p) for p in players if isinstance(p, BuiltIn)
        ):
            player = player._reseeded(((player.seed or 0) + 1) % 2**64)
        players.append(player)
    return players


def _lineup(names: list[str], sides: int, lineup: object) -> Lineup:
    if (
        isinstance(lineup, str)
        or not isinstance(lineup, Sequence)
        or not all(isinstance(name, str) for name in lineup)
    ):
        raise TypeError(f"lineup must be a list of entrants' names, not {_checks.shown(lineup)}")
    if len(lineup) != sides:
        raise OptionError(f"lineup must name one entrant for each of the {sides} sides, not {len(lineup)}")
    for name in lineup:
        if name not in names:
            raise OptionError(
                f"lineup names {_checks.shown(name)}, which is no entrant{_checks.nearest(name, names)}"
            )
    if absent := [name for name in names if name not in lineup]:
        raise OptionError(f"lineup leaves out the entrant {_checks.shown(absent[0])}")
    return tuple(map(names.index, lineup))
