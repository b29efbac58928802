"""`study`: the questions that a designer asks of a game."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

from witchcore._base import checks, hooks
from witchcore._base.frozen import FrozenMap
from witchcore._base.progress import Bar
from witchcore.arena.report import Report
from witchcore.arena.studies import rungs, skill_findings, table_findings
from witchcore.arena.studies.evidence import Evidence
from witchcore.arena.studies.measuring import Bench, Measured
from witchcore.arena.studies.results import Study
from witchcore.core.game import Game
from witchcore.core.players import Bot

# A score is kept for each game of each ban.
_MOST_GAMES = 10**6


def study(
    game: Game[Any],
    *,
    bots: Bot | Sequence[Bot] | Mapping[str, Bot] | None = None,
    games: SupportsIndex | None = None,
    seed: SupportsIndex | None = None,
    train: SupportsIndex | None = None,
    duplicate: bool = False,
    threads: SupportsIndex | None = None,
    executor: Any = None,
    progress: bool = False,
) -> Study:
    """Find out about a game's seats, length, endings, moves and leaders, and how much skill counts in it.

    `bots` is the ladder above `random`, weakest first, and the findings are of the last. `train` puts a
    network on top that is trained on that many steps. `games` is the number behind each figure. By default,
    each bot plays as many as a fixed amount of work allows. Built-in bots are compared on the same deals,
    and with `duplicate` so are others, which must then not remember the cards.
    """
    checks.require_game(game)
    size = None if games is None else checks.integer("games", games, 1, _MOST_GAMES)
    steps, seed = None if train is None else checks.at_least("train", train, 1), checks.seed(seed)
    checks.threads(threads)
    if not checks.is_bool(duplicate):
        raise TypeError(f"duplicate must be True or False, not {checks.shown(duplicate)}")
    # Bots that do not fit are refused before any training.
    ladder = rungs.ladder(game, bots, size)
    if steps:
        ladder = rungs.ladder(game, bots, size, hooks.train(game, steps=steps, seed=seed, progress=progress))

    bench, measured = Bench(game, seed, threads, executor, duplicate), dict[str, Measured]()
    with Bar("Studying", progress) as bar:

        def advance(finished: int, share: float) -> None:
            bar((finished + share) / len(ladder))

        for place, rung in enumerate(ladder):
            measured[rung.name] = bench.measure(rung, ladder[:place], functools.partial(advance, place))

    evidence = Evidence(game, measured)
    reports = {
        bot: Report._from_counts(each.counts, seed, [bot] * game.players) for bot, each in measured.items()
    }
    worth = skill_findings.worth(evidence)
    return Study(
        game,
        seed,
        FrozenMap(reports),
        seats=table_findings.seats(evidence),
        length=table_findings.length(evidence),
        endings=table_findings.endings(evidence),
        worth=worth,
        useless=skill_findings.useless(evidence, worth.by_bot),
        leader=table_findings.leader(evidence),
        ladder=skill_findings.ladder(evidence),
    )
