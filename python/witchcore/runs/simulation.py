"""`simulate`: any number of games, in constant memory."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, SupportsIndex

import numpy as np

from witchcore import _arguments, _checks
from witchcore._files import Source
from witchcore.bots import Bots
from witchcore.game import Game
from witchcore.runs import recording
from witchcore.runs._interim import Seating
from witchcore.runs.report import Report
from witchcore.runs.seating import as_players
from witchcore.runs.sharing import Job, share_out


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
    _arguments.require_game(game)
    games, seed = _checks.integer("n", n, 1, 2**64), _checks.seed(seed)
    play = functools.partial(_count, seed, records is not None)
    job = Job(game, as_players(bots, game.players), play, games)
    by_winners: Counter[int] = Counter()
    by_length: Counter[int] = Counter()
    truncated = 0

    def add(counts: _Counts) -> None:
        nonlocal truncated
        by_winners.update(counts.by_winners)
        by_length.update(counts.by_length)
        truncated += counts.truncated
        write(counts.records)

    with recording.writer(records) as write:
        share_out(job, add, threads, executor, progress)
    return Report._from_counts(game, seed, by_winners, dict(sorted(by_length.items())), truncated)


class _Counts(NamedTuple):
    """The number of games for each set of winners (a bit for each seat) and for each length."""

    by_winners: dict[int, int]
    by_length: dict[int, int]
    truncated: int
    records: list[bytes]


def _count(seed: int, recorded: bool, seating: Seating[Any], numbers: range, threads: int) -> _Counts:
    if seating.runner and not recorded:
        # Counting inside Rust needs no rows.
        by_winners, by_length, truncated = seating.runner.tally(seed, numbers.start, threads, len(numbers))
        return _Counts(_occurring(by_winners), _occurring(by_length), truncated, [])
    rows = seating.play(seed, numbers, threads, keep=recorded)
    winners = np.packbits(rows.winners, axis=1, bitorder="little")[:, 0]
    return _Counts(
        _occurring(np.bincount(winners).tolist()),
        _occurring(np.bincount(rows.decisions).tolist()),
        int(rows.truncated.sum()),
        recording.lines(rows) if recorded else [],
    )


def _occurring(by_value: Sequence[int]) -> dict[int, int]:
    return {value: games for value, games in enumerate(by_value) if games}
