"""`tournament`: bots against each other, from every side alike."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, SupportsIndex

from witchcore._base import checks
from witchcore._base.errors import OptionError
from witchcore._base.files import Source
from witchcore.arena import recording, sequential
from witchcore.arena.admission import admitted
from witchcore.arena.intervals import RISK
from witchcore.arena.schedule import Lineup, Schedule, plan
from witchcore.arena.scoring import Estimates, Moments, Scores
from witchcore.arena.sharing import Job, share_out
from witchcore.arena.standings import Faults, Standings
from witchcore.bots.built_in import BuiltIn, Heuristic, Mcts, Perfect, Random
from witchcore.bots.expert import Expert
from witchcore.bots.names import as_played, name_of
from witchcore.bots.network import Network
from witchcore.core.game import Game
from witchcore.core.players import Bot, Player, as_player
from witchcore.core.playouts import play_rows
from witchcore.core.seating import Plan, Seating

_MAX_PAIRS = 10_000
# Bounds the arrays of one pass.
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
    duplicate: bool | None = None,
    on_error: Literal["raise", "random"] = "raise",
    until: Literal["decided"] | None = None,
    records: Source | None = None,
) -> Standings:
    """Play about `games` games between the named bots, and give their standings.

    A side is a team, or else a seat. Entrants meet in every order alike; `lineup` names one for each side.
    If all are built in, each deal is played in every rotation over the sides. Any other bot might remember
    the cards, so then each game has a deal of its own. `duplicate` overrides that choice.

    With `on_error="random"`, a bot's failure costs it a random move and is counted in `faults`. With
    `until="decided"`, the run stops once one entrant is clearly the best. `records` is a file for the games.
    """
    checks.require_game(game)
    given, names, sides = _players(entrants), list(entrants), len(set(game.teams))
    given = [admitted(game, player) for player in given]
    players = _with_their_own_luck(as_played(given, game))
    wanted, seed = checks.integer("games", games, 1, 2**64), checks.seed(seed)
    if duplicate is None:
        duplicate = may_repeat_deals(players)
    elif not checks.is_bool(duplicate):
        raise TypeError(f"duplicate must be None, True or False, not {checks.shown(duplicate)}")
    forgiving = _is_second("on_error", on_error, "raise", "random")
    may_stop = _is_second("until", until, None, "decided")
    order = None if lineup is None else _lineup(names, sides, lineup)
    schedule = plan(len(names), sides, wanted, seed, lineup=order, duplicate=duplicate, may_stop=may_stop)

    blocks = schedule.blocks_for(wanted)
    first_look = sequential.FIRST_LOOK * schedule.blocks_for(1)
    looks = sequential.looks(first_look, blocks) if may_stop else {blocks: RISK}
    passes = _Passes(game.teams, names, schedule, seed, list(looks), records is not None)
    job = Job(game, players, passes.play, blocks, forgiving, may_stop=may_stop)
    with recording.writer(records) as write:
        tally = _Tally(game, schedule, looks, write)
        share_out(job, tally.add, threads, executor, progress)

    played, deals = schedule.games_in(tally.blocks), schedule.deals_in(tally.blocks)
    played_by = {
        name: name_of(player)
        for name, asked, player in zip(names, given, players, strict=True)
        if name_of(asked) != name_of(player)
    }
    return Standings._of(game, seed, deals, played, names, tally.estimates, tally.faults, played_by)


def may_repeat_deals(players: Sequence[Player]) -> bool:
    """Tell whether all are built in. A subclass or a wrapper is a user's code, which might remember cards."""
    return all(type(player) in (Random, Heuristic, Mcts, Network, Expert, Perfect) for player in players)


class _Pass(NamedTuple):
    """The results of some blocks."""

    blocks: int
    moments: Moments
    faults: Faults
    records: list[bytes]


class _Passes(NamedTuple):
    """How a piece is played, in passes that end at every look. This travels to the workers."""

    teams: Sequence[int]
    names: Sequence[str]
    schedule: Schedule
    seed: int
    looks: Sequence[int]
    recorded: bool

    def play(self, seating: Seating[Any], blocks: range, threads: int) -> list[_Pass]:
        at_once = max(1, _GAMES_AT_ONCE // max(self.schedule.games_in(1), len(self.names)))
        ends = sorted({*blocks[::at_once], *(look for look in self.looks if look in blocks), blocks.stop})
        return [self._pass(seating, range(*each), threads) for each in itertools.pairwise(ends)]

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
        return _Pass(
            len(blocks),
            Moments.of(Scores.of(rows, fixtures, self.teams, len(self.names))),
            {each: (count - before.get(each, 0), cause) for each, (count, cause) in seating.faults.items()},
            recording.lines(rows) if self.recorded else [],
        )


class _Tally:
    """What has been counted so far."""

    #: What the latest look found.
    estimates: Estimates

    def __init__(
        self, game: Game[Any], schedule: Schedule, looks: Mapping[int, float], write: recording.Writer
    ) -> None:
        self.blocks = 0
        self.faults: dict[int, tuple[int, str]] = {}
        self._moments: Moments | None = None
        self._game, self._schedule, self._looks, self._write = game, schedule, looks, write

    def add(self, passes: Sequence[_Pass]) -> bool:
        """Count the next passes, and tell whether the tournament is decided."""
        for blocks, moments, faults, records in passes:
            self.blocks += blocks
            self._moments = moments.plus(self._moments)
            self._write(records)
            for entrant, (count, cause) in faults.items():
                so_far, first_cause = self.faults.get(entrant, (0, cause))
                self.faults[entrant] = so_far + count, first_cause
            if risk := self._looks.get(self.blocks):
                games, deals = self._schedule.games_in(self.blocks), self._schedule.deals_in(self.blocks)
                self.estimates = Estimates(self._moments, games, deals, self._game, risk)
                if self.estimates.is_decided():
                    return True
        return False


def _is_second(name: str, value: object, first: str | None, second: str) -> bool:
    """Tell which of its two values an argument has."""
    error = OptionError if isinstance(value, str) else TypeError
    if not isinstance(value, str | None) or value not in (first, second):
        raise error(f"{name} must be {first!r} or {second!r}, not {checks.shown(value)}")
    return value == second


def _players(entrants: Mapping[str, Bot]) -> list[Player]:
    if not isinstance(entrants, Mapping) or not all(isinstance(name, str) for name in entrants):
        raise TypeError(f"entrants must map names to bots, not {checks.shown(entrants)}")
    if len(entrants) < 2:
        raise OptionError(f"a tournament needs at least two entrants, not {len(entrants)}")
    if math.comb(len(entrants), 2) > _MAX_PAIRS:
        raise OptionError(f"{len(entrants)} entrants make more than {_MAX_PAIRS:,} lineups of two to compare")
    return list(map(as_player, entrants.values()))


def _with_their_own_luck(given: Sequence[Player]) -> list[Player]:
    """Twins would share their luck in each seat, and so tie exactly instead of showing the noise."""
    players: list[Player] = []
    seated: set[str] = set()
    for player in given:
        if isinstance(player, BuiltIn):
            while BuiltIn.__repr__(player) in seated:
                player = player._reseeded(((player.seed or 0) + 1) % 2**64)
            seated.add(BuiltIn.__repr__(player))
        players.append(player)
    return players


def _lineup(names: list[str], sides: int, lineup: object) -> Lineup:
    if (
        isinstance(lineup, str)
        or not isinstance(lineup, Sequence)
        or not all(isinstance(name, str) for name in lineup)
    ):
        raise TypeError(f"lineup must be a list of entrants' names, not {checks.shown(lineup)}")
    if len(lineup) != sides:
        raise OptionError(f"lineup must name one entrant for each of the {sides} sides, not {len(lineup)}")
    for name in lineup:
        if name not in names:
            raise OptionError(
                f"lineup names {checks.shown(name)}, which is no entrant{checks.nearest(name, names)}"
            )
    if absent := [name for name in names if name not in lineup]:
        raise OptionError(f"lineup leaves out the entrant {checks.shown(absent[0])}")
    return tuple(map(names.index, lineup))
