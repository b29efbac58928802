"""`sweep`: a report for each combination of options and cards."""

import functools
import os
import tempfile
from collections.abc import Iterable, Mapping
from typing import Any, SupportsIndex

from witchcore._base import checks, hooks
from witchcore._base.errors import OptionError
from witchcore._base.progress import Bar
from witchcore.arena.combinations import combinations
from witchcore.arena.simulation import players_for, simulate
from witchcore.arena.sweep_results import Sweep
from witchcore.arena.tournament import may_repeat_deals
from witchcore.core.game import Game
from witchcore.core.players import Bots, as_players
from witchcore.records.outputs import check_output


def sweep(
    game: Game[Any],
    grid: Mapping[str, Iterable[Any]],
    *,
    bots: Bots | None = None,
    games: SupportsIndex = 10_000,
    seed: SupportsIndex | None = None,
    train: SupportsIndex | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    threads: SupportsIndex | None = None,
    executor: Any = None,
    progress: bool = False,
) -> Sweep:
    """Simulate `games` games for each combination in `grid`, on the same deals if the bots are built in.

    A key is an option, or a path into `game.cards` such as `"cards.deck.witch"`. With `train`, each
    combination is played by a network that is trained for it on that many steps. The finished rows are saved
    to the CSV file `checkpoint` at the end, and also if Ctrl-C or an error ends the sweep. That exception
    has them as its `sweep`.
    """
    checks.require_game(game)
    games, seed = checks.integer("games", games, 1, 2**64), checks.seed(seed)
    steps = None if train is None else checks.at_least("train", train, 1)
    if steps and bots is not None:
        raise OptionError("give either bots or train, since the trained networks play every seat")
    checks.threads(threads)
    settings, variants = zip(*combinations(game, grid), strict=True)
    seated = {n: players_for(as_players(bots, n), *variants) for n in {each.players for each in variants}}
    if checkpoint is not None:
        check_output(checkpoint, "the sheet of a sweep")

    reports = []
    try:
        with Bar("Sweeping", progress) as bar:

            def advance(finished: int, share: float) -> None:
                bar((finished + share) / len(variants))

            for finished, each in enumerate(variants):
                players = hooks.train(each, steps=steps, seed=seed) if steps else seated[each.players]
                how = {
                    "threads": threads,
                    "executor": executor,
                    "progress": functools.partial(advance, finished),
                }
                own_seed = seed if may_repeat_deals(seated[each.players]) else (seed + finished) % 2**64
                reports.append(simulate(each, games, bots=players, seed=own_seed, **how))
    except BaseException as error:
        if reports:
            _keep(Sweep(settings[: len(reports)], tuple(reports)), len(settings), checkpoint, error)
        raise
    whole = Sweep(settings, tuple(reports))
    if checkpoint is not None:
        whole.to_csv(checkpoint)
    return whole


def _keep(part: Sweep, total: int, path: str | os.PathLike[str] | None, error: BaseException) -> None:
    vars(error)["sweep"] = part
    if path is None:
        descriptor, path = tempfile.mkstemp(prefix="witchcore-", suffix=".csv")
        os.close(descriptor)
    part.to_csv(path)
    error.add_note(f"The finished rows, {len(part)} of {total}, are in {checks.shown_path(path)}.")
