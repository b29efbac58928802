"""`simulate`: any number of games, in constant memory."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, SupportsIndex

import numpy as np

from witchcore._base import checks
from witchcore._base.files import Source
from witchcore.arena import recording
from witchcore.arena.report import Report
from witchcore.arena.scoring import whole_returns
from witchcore.arena.sharing import Job, share_out
from witchcore.bots.names import as_played, name_of
from witchcore.core.game import Game
from witchcore.core.players import Bots, as_players
from witchcore.core.playouts import play_rows
from witchcore.core.seating import Plan, Seating


def simulate(
    game: Game[Any],
    n: SupportsIndex,
    *,
    bots: Bots | None = None,
    seed: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
    executor: Any = None,
    progress: bool = False,
    records: Source | None = None,
) -> Report:
    """Play the same `n` games as `game.playouts`, and report on them.

    `executor` is a `concurrent.futures.Executor` or a Dask `Client`, which is left running. `records` is a
    file for the very games that are counted.
    """
    checks.require_game(game)
    games, seed = checks.integer("n", n, 1, 2**64), checks.seed(seed)
    play = functools.partial(_count, seed, records is not None)
    job = Job(game, as_played(as_players(bots, game.players), game), play, games)
    by_winners: Counter[int] = Counter()
    by_length: Counter[int] = Counter()
    by_ending: Counter[int] = Counter()
    truncated, moments = 0, np.zeros((game.players, 3), object)

    def add(counts: _Counts) -> None:
        nonlocal truncated, moments
        by_winners.update(counts.by_winners)
        by_length.update(counts.by_length)
        by_ending.update(counts.by_ending)
        truncated += counts.truncated
        moments += np.array(counts.moments, object)
        write(counts.records)

    with recording.writer(records) as write:
        share_out(job, add, threads, executor, progress)
    lengths, names = dict(sorted(by_length.items())), list(map(name_of, job.players))
    return Report._from_counts(game, seed, by_winners, lengths, by_ending, truncated, moments.tolist(), names)


class _Counts(NamedTuple):
    """The number of games for each set of winners (a bit for each seat), each length and each ending."""

    by_winners: dict[int, int]
    by_length: dict[int, int]
    by_ending: dict[int, int]
    truncated: int
    #: As in `Tally`.
    moments: list[list[int]]
    records: list[bytes]


def _count(seed: int, recorded: bool, seating: Seating[Any], numbers: range, threads: int) -> _Counts:
    plan = Plan(seed, numbers.start, len(numbers), threads)
    if not recorded:
        # Counting inside Rust needs no rows.
        tally = seating.tally(plan)
        by_winners, by_length, by_ending = map(_occurring, tally[:3])
        return _Counts(by_winners, by_length, by_ending, tally.truncated, tally.moments, [])
    rows = play_rows(seating, plan, keep=True)
    winners = np.packbits(rows.winners, axis=1, bitorder="little")[:, 0]
    endings, by_ending_of_rows, lines = seating.opening.game.endings, Counter[int](), []
    for state in map(rows.replay, range(len(rows))):
        by_ending_of_rows[endings.index(state.ending or "")] += 1
        lines.append(recording.line(state))
    parts = whole_returns(rows.returns).astype(object)
    return _Counts(
        Counter(winners.tolist()),
        Counter(rows.decisions.tolist()),
        by_ending_of_rows,
        int(rows.truncated.sum()),
        [[sum(seat**power) for power in (1, 2, 3)] for seat in parts.T],
        lines,
    )


def _occurring(by_value: Sequence[int]) -> dict[int, int]:
    return {value: games for value, games in enumerate(by_value) if games}
