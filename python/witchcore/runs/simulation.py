"""`simulate`: any number of games, in constant memory."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import Any, SupportsIndex

from witchcore import _arguments, _checks
from witchcore.bots import Bots
from witchcore.game import Game
from witchcore.runs.report import Report
from witchcore.runs.seating import Player, Seating, as_players
from witchcore.runs.sharing import add_up


def simulate(
    game: Game[Any],
    n: SupportsIndex,
    *,
    bots: Bots | None = None,
    seed: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
    executor: Any = None,
    progress: bool = False,
) -> Report:
    """Play the same `n` games as `game.playouts`, and report on them.

    `executor` is a `concurrent.futures.Executor` or a Dask `Client`, which is left running.
    """
    _arguments.require_game(game)
    games, seed = _checks.integer("n", n, 1, 2**64), _checks.seed(seed)
    task = functools.partial(_count, game, as_players(bots, game.players), seed)
    counts = add_up(task, games, threads, executor, progress)

    def of(kind: str) -> dict[int, int]:
        return {value: games for (name, value), games in sorted(counts.items()) if name == kind and games}

    return Report._from_counts(game, seed, of("winners"), of("decisions"), counts["truncated", True])


def _count(
    game: Game[Any], players: Sequence[Player], seed: int, numbers: range, threads: int
) -> Counter[tuple[str, int]]:
    seating = Seating(game.new_state(0, chance="manual"), players)
    counts: Counter[tuple[str, int]] = Counter()
    if seating.runner:
        winners, decisions, counts["truncated", True] = seating.runner.tally(
            seed, numbers.start, threads, len(numbers)
        )
        for kind, by_value in (("winners", winners), ("decisions", decisions)):
            counts.update({(kind, value): games for value, games in enumerate(by_value) if games})
        return counts
    for number in numbers:
        counts.update(
            zip(("winners", "decisions", "truncated"), seating.play(seed, number)._outcome(), strict=True)
        )
    return counts
