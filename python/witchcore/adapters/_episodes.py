"""One learner's games against opponents: what the Gymnasium and Stable-Baselines3 adapters share."""

import warnings
from typing import Any, Literal, NamedTuple, SupportsIndex, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from witchcore import Batch, Game, IllegalActionError, VecEnv, View, tools
from witchcore.adapters._arguments import require_choice
from witchcore.bots import Bots
from witchcore.tools import game_seed

#: What an illegal action does: give up the game for the lowest return, or raise and change nothing.
Illegal: TypeAlias = Literal["lose", "raise"]
# A short search, since opponents move at every step of a learner.
_IN_PLACE_OF_A_HEURISTIC = "mcts:100"

# A game can end before a seat moves, and with some cards every game does. This many laps give a seat up.
_LAPS = 8


class _Default(str):
    """A bot's name that the caller did not give, so that another bot may stand in for it."""


DEFAULT_OPPONENTS = _Default("heuristic")


class NoGameError(IllegalActionError, ResetNeeded):
    """The environment has no game in progress, and must be reset."""


class Outcome(NamedTuple):
    """What a step did in each lane.

    A game's own length cap pays its returns, so it terminates. Only a limit from outside truncates, which
    tells a learner to add its own estimate of what was still to come.
    """

    rewards: NDArray[np.float32]
    ended: NDArray[np.bool_]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    illegal: NDArray[np.bool_]
    #: The seat that acted, and what it sees of a game that has ended.
    seats: NDArray[np.int32]
    final_observations: NDArray[np.uint8]


class Episodes:
    """A `VecEnv` with opponents that remembers its masks, so that an illegal action can lose the game."""

    def __init__(
        self,
        game: Game[Any],
        n: SupportsIndex,
        opponents: Bots,
        *,
        seat: SupportsIndex | None,
        illegal: Illegal,
        threads: SupportsIndex | None = None,
    ) -> None:
        if opponents is None:
            raise TypeError("opponents must be a bot or a list of bots; to play every seat, use VecEnv")
        require_choice("illegal", illegal, ("lose", "raise"))
        if isinstance(opponents, _Default):
            opponents = "heuristic" if game.has_heuristic else _IN_PLACE_OF_A_HEURISTIC
            if not game.has_heuristic:
                warnings.warn(f"{game.title} has no heuristic, so {opponents} is the opponent", stacklevel=3)
        self.game, self.opponents = game, opponents
        self.lanes = VecEnv(self.game, n, opponents=opponents, seat=seat, threads=threads)
        self._illegal_loses = illegal == "lose"
        self._now: Batch | None = None

    @property
    def started(self) -> bool:
        """Whether there has been a `reset`."""
        return self._now is not None

    @property
    def spare(self) -> NDArray[np.bool_]:
        """The lanes left over when the others fill each seat equally often, or none if the seat is fixed."""
        n = self.lanes.n
        return np.arange(n) >= (n - n % self.game.players if self.lanes.seat is None else n)

    @property
    def now(self) -> Batch:
        """The decisions that wait for the learner. The next step reads its masks and seats."""
        if self._now is None:
            raise NoGameError("no game has begun: call reset() first")
        return self._now

    def view(self, lane: int) -> View[Any]:
        """Give what the learner sees of the game in progress in a lane."""
        return self.lanes.state(lane).view(self.now.seats[lane])

    def reset(self, seed: SupportsIndex | None) -> None:
        """Start the next game in every lane, or the games of a seed. The first reset draws one if need be."""
        if seed is None and self.started:
            self._now = self.lanes.reset()
            return
        # Drawn any earlier, the seed would be shared by all copies of an environment.
        seed = tools.seed(seed)
        self._now = self.lanes.reset(seed)
        self._shift_spare_seats(seed)

    def move_on(self, lanes: NDArray[np.bool_]) -> None:
        """Start the next game in the flagged lanes, and leave the others as they are."""
        self._now = self.lanes.step(np.zeros(len(lanes), np.int64), wait=~lanes, resign=lanes)

    def step(self, actions: ArrayLike, wait: NDArray[np.bool_] | None = None) -> Outcome:
        """Play an action in each lane but those that `wait`."""
        before, ids = self.now, self.lanes.ids(actions)
        illegal = self._forbidden(ids) if self._illegal_loses else np.zeros(len(ids), np.bool_)
        if wait is not None:
            illegal &= ~wait
        self._now = after = self.lanes.step(ids, wait=wait, resign=illegal)
        return Outcome(
            rewards=after.rewards,
            ended=after.terminated,
            terminated=after.terminated.copy(),
            truncated=np.zeros_like(after.terminated),
            illegal=illegal,
            seats=before.seats,
            final_observations=after.final_observations,
        )

    def truncate(self, outcome: Outcome, lanes: NDArray[np.bool_]) -> Outcome:
        """Cut the flagged lanes' games short after the step that gave `outcome`, as a time limit does."""
        if (running := lanes & ~outcome.ended).any():
            outcome.final_observations[running] = self.now.observations[running]
            self.move_on(running)
        return outcome._replace(ended=outcome.ended | lanes, truncated=outcome.truncated | lanes)

    def _shift_spare_seats(self, seed: int) -> None:
        """Pass over games until the spare lanes are in seats that the seed chooses.

        A `VecEnv` starts a lane in the same seat whatever the seed, which favors the first seats.
        """
        players, spare = self.game.players, self.spare
        # Hashing spreads seeds such as 100, 200 and 300 as well.
        seats = (np.arange(self.lanes.n) + game_seed(0, seed) % players) % players
        for _ in range(_LAPS * players):
            if not (elsewhere := spare & (self.now.seats != seats)).any():
                return
            self.move_on(elsewhere)

    def _forbidden(self, ids: NDArray[np.int64]) -> NDArray[np.bool_]:
        nearest = ids.clip(0, len(self.game.actions) - 1)
        forbidden: NDArray[np.bool_] = (ids != nearest) | ~self.now.masks[np.arange(len(ids)), nearest]
        return forbidden
