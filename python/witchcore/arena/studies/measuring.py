"""The games of a study. A side is a team, or a seat where there are none."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from witchcore._core import Runner, private_seed
from witchcore.arena.counts import Counts
from witchcore.arena.sharing import Job, share_out
from witchcore.arena.simulation import tally
from witchcore.arena.studies.rungs import PLAYOUTS, STAGES, Rung, judge
from witchcore.arena.tournament import may_repeat_deals
from witchcore.bots.without import Without
from witchcore.core.game import Game
from witchcore.core.players import Player
from witchcore.core.playouts import Playouts, play_rows
from witchcore.core.seating import Plan, Seating

_Piece = TypeVar("_Piece")
Scores = NDArray[np.float32]


class Measured(NamedTuple):
    """What one bot's games gave. A score is a win, or the payoff in a game that has them."""

    counts: Counts
    #: For each deal, the score of the side whose turn it is to be tested, when this bot plays every seat.
    usual: Scores
    #: The same, with that side barred from each move that the bot ever made.
    barred: dict[str, Scores]
    #: For each weaker bot's table, the same with this bot on that side, and with the table's own.
    against: dict[str, tuple[Scores, Scores]]
    #: For each game and stage, whether the side that led went on to win.
    leads: Scores


@dataclass(frozen=True)
class Bench:
    """Plays a study's games."""

    game: Game[Any]
    seed: int
    threads: object
    executor: object
    duplicate: bool
    _runs: Iterator[int] = field(default_factory=lambda: itertools.count(1))

    def measure(self, rung: Rung, weaker: Sequence[Rung], advance: Callable[[float], object]) -> Measured:
        """Play all the games of one bot. `advance` hears the share that is done."""
        table, counts = [rung.bot] * self.game.players, Counts(self.game)
        for piece, _ in self._play(table, functools.partial(tally, self.seed, True, False), rung.games):
            counts.add(piece)
        made = [name for name, move in counts.moves().items() if move.chosen]
        usual, barred = self._scores(rung.bot, rung.bot, rung.matches), dict[str, Scores]()
        for name in made:
            advance(0.15 + 0.65 * len(barred) / len(made))
            barred[name] = self._scores(rung.bot, rung.bot, rung.matches, name)
        against = {
            other.name: (
                self._scores(rung.bot, other.bot, rung.matches),
                self._scores(other.bot, other.bot, rung.matches),
            )
            for other in weaker
        }
        advance(0.8)
        leads = self._play(table, functools.partial(_leads, self._seed_for(rung.bot)), rung.leads)
        return Measured(counts, usual, barred, against, np.concatenate(leads))

    def _scores(self, tested: Player, others: Player, games: int, barred: str | None = None) -> Scores:
        play = functools.partial(_scores, self._seed_for(tested, others))
        return np.concatenate(
            self._play([others, Without(tested, barred) if barred else tested], play, games)
        )

    def _seed_for(self, *bots: Player) -> int:
        """Give new deals to bots that might remember the cards."""
        if self.duplicate or may_repeat_deals(bots):
            return self.seed
        return (self.seed + next(self._runs)) % 2**64

    def _play(
        self, players: Sequence[Player], play: Callable[[Seating[Any], range, int], _Piece], games: int
    ) -> list[_Piece]:
        pieces: list[_Piece] = []
        share_out(Job(self.game, players, play, games), pieces.append, self.threads, self.executor, False)
        return pieces


def _score(rows: Playouts[Any], game: Game[Any]) -> Scores:
    return rows.returns if game.payoff_range else rows.winners.astype(np.float32)


def _scores(seed: int, seating: Seating[Any], numbers: range, threads: int) -> Scores:
    """Give the second player one side after another, and the first all the others."""
    game = seating.opening.game
    teams, seats = np.array(game.teams), np.arange(numbers.start, numbers.stop) % game.players
    lineups = (teams == teams[seats, None]).astype(np.uint16)
    rows = play_rows(seating, Plan(seed, numbers.start, len(numbers), threads, lineups=lineups), keep=False)
    return _score(rows, game)[np.arange(len(numbers)), seats]


def _leads(seed: int, seating: Seating[Any], numbers: range, threads: int) -> Scores:
    """Stop each game at each stage, and see whether the side that does best in playouts from it wins."""
    game, plan = seating.opening.game, Plan(seed, numbers.start, len(numbers), threads)
    rows, runner = play_rows(seating, plan, keep=True), Runner(seating.opening, [])
    assert rows._kept is not None
    moves, starts = rows._kept

    def lead(row: int, stage: float) -> float:
        made = moves[starts[row] :][: int(stage * rows.decisions[row])].tobytes()
        position = runner.replay(plan.only(row), made)
        luck = private_seed(position.seed, STAGES.index(stage))
        prospects = _score(position.playouts(PLAYOUTS, seed=luck, bots=judge(game), threads=1), game).sum(
            axis=0
        )
        return float(rows.winners[row][prospects == prospects.max()].mean())

    def of_every(first: int) -> list[list[float]]:
        return [[lead(row, stage) for stage in STAGES] for row in range(first, len(numbers), threads)]

    leads = np.empty((len(numbers), len(STAGES)), np.float32)
    with ThreadPoolExecutor(threads) as pool:
        for first, share in enumerate(pool.map(of_every, range(min(threads, len(numbers))))):
            leads[first::threads] = share
    return leads
