"""`simulate`: any number of games, in constant memory."""

import functools
from collections.abc import Sequence
from typing import Any, SupportsIndex

from witchcore._base import checks
from witchcore._base.files import Source
from witchcore.arena import recording
from witchcore.arena.counts import Counts
from witchcore.arena.report import Report
from witchcore.arena.sharing import Job, Progress, share_out
from witchcore.bots.names import as_played, name_of
from witchcore.core.game import Game
from witchcore.core.players import Bots, Player, as_players, engine_bot, is_built_in
from witchcore.core.seating import Plan, Seating, Tally


def simulate(
    game: Game[Any],
    n: SupportsIndex,
    *,
    bots: Bots | None = None,
    seed: SupportsIndex | None = None,
    moves: bool = False,
    threads: SupportsIndex | None = None,
    executor: Any = None,
    progress: Progress = False,
    records: Source | None = None,
) -> Report:
    """Play the same `n` games as `game.playouts`, and report on them.

    `moves` fills `Report.moves`, which takes longer. `executor` is a `concurrent.futures.Executor` or a Dask
    `Client`, which is left running. `records` is a file for the very games that are counted.
    """
    checks.require_game(game)
    games, seed = checks.integer("n", n, 1, 2**64), checks.seed(seed)
    players = as_played(as_players(bots, game.players), game)
    job, counts = (
        Job(game, players, functools.partial(tally, seed, moves, records is not None), games),
        Counts(game),
    )

    def add(piece: tuple[Tally, list[bytes]]) -> None:
        counts.add(piece[0])
        write(piece[1])

    with recording.writer(records) as write:
        share_out(job, add, threads, executor, progress)
    return Report._from_counts(counts, seed, list(map(name_of, players)))


def tally(
    seed: int, moves: bool, recorded: bool, seating: Seating[Any], numbers: range, threads: int
) -> tuple[Tally, list[bytes]]:
    """Count one piece of a run, and spell its games' records if they are wanted."""
    counted = seating.tally(Plan(seed, numbers.start, len(numbers), threads), bool(moves), recorded)
    names = list(map(name_of, seating.players))
    return counted._replace(games=[]), [recording.line(end, names) for end in counted.games]


def players_for(players: Sequence[Player], *games: Game[Any]) -> list[Player]:
    """Give bots that are the same in all of `games`, and refuse a built-in one that does not fit them all."""
    played = as_played(players, *games)
    for player in {id(each): each for each in played if is_built_in(each)}.values():
        for game in games:
            engine_bot(player, game)
    return played
