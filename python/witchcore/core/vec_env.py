"""`VecEnv`: many games stepped in one call, for learning."""

import contextlib
import functools
from collections.abc import Callable, Iterable
from typing import Any, Generic, NamedTuple, NoReturn, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from witchcore._base import checks
from witchcore._base.errors import IllegalActionError, OptionError
from witchcore._base.exports import pickled_from
from witchcore._core import State, View
from witchcore._core import VecEnv as NativeVecEnv
from witchcore.core import players
from witchcore.core.game import Game
from witchcore.core.players import Bots, Player
from witchcore.core.seat import Seat
from witchcore.core.table import TableT

# A lane's game, memories, history and rows stay below this in games of ordinary length.
_LANE_BYTES = 4096
# Any other attribute is a subclass's or a user's, and is pickled as it is.
_OWN = {"game", "n", "seat", "_threads", "_opponents", "_lanes", "_has_guests", "_may_fail_midway", "_seated"}


@pickled_from("witchcore")
class Batch(NamedTuple):
    """What a `VecEnv` gives back, with one row for each lane."""

    #: What the seat to move sees, which of `game.actions` it may play, and which seat that is.
    observations: NDArray[np.uint8]
    masks: NDArray[np.bool_]
    seats: NDArray[np.int32]
    #: The returns of a game that has just ended: by seat, or with opponents, the caller's alone.
    rewards: NDArray[np.float32]
    #: Whether a game has just ended, and whether that was at its length cap.
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    #: The end of such a game as the seat that acted sees it, and otherwise 0.
    final_observations: NDArray[np.uint8]


@pickled_from("witchcore")
class VecEnv(Generic[TableT]):
    """`n` lanes that each play one game after another. A finished game restarts in the same step.

    With `opponents` (one bot, or one for each other seat in ascending order) the caller plays one seat:
    `seat`, or by default the next one in each new game. Without them, the caller plays every seat.
    """

    def __init__(
        self,
        game: Game[TableT],
        n: SupportsIndex,
        *,
        seed: SupportsIndex | None = None,
        opponents: Bots | None = None,
        seat: SupportsIndex | None = None,
        threads: SupportsIndex | None = None,
    ) -> None:
        checks.require_game(game)
        self.game = game
        self.n = checks.at_least("n", n, 1)
        self.seat = None if seat is None else checks.integer("seat", seat, 0, game.players - 1)
        if opponents is None and seat is not None:
            raise OptionError("seat needs opponents for the other seats")
        self._threads = None if threads is None else checks.at_least("threads", threads, 1)
        self._opponents = (
            [] if opponents is None else players.as_players(opponents, game.players - 1, "opponents")
        )
        checks.require_memory(f"{checks.shown(self.n)} lanes", min(self.n, 2**64) * _LANE_BYTES)
        self._lanes = self._new_lanes(checks.seed(seed))
        # By lane and Python opponent.
        self._seated: dict[tuple[int, int], Seat] = {}

    def _new_lanes(self, seed: int) -> NativeVecEnv:
        natives = [players.engine_bot(player, self.game) for player in self._opponents]
        self._has_guests = any(bot.is_guest for bot in natives)
        self._may_fail_midway = any(bot.may_fail for bot in natives)
        threads = checks.threads(self._threads)
        return NativeVecEnv(self.game, self.n, seed, natives, self.seat, threads, _blame)

    @property
    def seed(self) -> int:
        """The seed of the games, which `reset` may have changed."""
        return self._lanes.seed

    @property
    def skipped_games(self) -> int:
        """How many games ended before the caller could move, since the last reset with a seed."""
        return self._lanes.skipped

    def reset(self, seed: SupportsIndex | None = None) -> Batch:
        """Start a new game in every lane: the next one, or with a seed, the first of that seed."""
        new_seed = None if seed is None else checks.seed(seed)

        def restart(batch: Batch) -> None:
            self._seated = {}
            if any(bot and bot._goes_stale for bot in map(players.as_native, self._opponents)):
                # What a compiled bot reads may have changed.
                games, self._lanes = self._lanes.encode(), self._new_lanes(self.seed)
                self._lanes.decode(games)
            self._lanes.reset(new_seed, batch)

        return self._atomically(restart, self._new_batch())

    def step(
        self,
        actions: ArrayLike,
        out: Batch | None = None,
        *,
        wait: ArrayLike | None = None,
        resign: ArrayLike | None = None,
    ) -> Batch:
        """Play one action in each lane. One that is illegal refuses the whole step and changes nothing.

        `out` is a batch to fill in the place of a new one. `wait` and `resign` have a flag for each lane, and
        its action is then ignored: the lane stays as it is, or gives up its game for the lowest return.
        """
        if out is not None and not isinstance(out, Batch):
            raise TypeError(f"out must be a Batch, not {checks.shown(out)}")
        ids, waiting, resigning = (
            self.ids(actions),
            self._flagged("wait", wait),
            self._flagged("resign", resign),
        )
        if resigning and not self._opponents:
            raise OptionError("resign needs opponents")
        advance = functools.partial(self._lanes.step, ids, waiting, resigning)
        return self._atomically(advance, self._new_batch() if out is None else out)

    def set(self, lanes: Iterable[SupportsIndex], states: Iterable[State[TableT]]) -> Batch:
        """Drop the games in `lanes` for copies of `states`, which go on with their own seeds.

        With opponents and no fixed `seat`, the caller takes the seat that is to move.
        """
        placed = self._placed(lanes, states)

        def put(batch: Batch) -> None:
            self._lanes.set(list(placed.items()), batch)
            # The opponents there begin anew, even if their game has the same seed as the last.
            self._seated = {place: seat for place, seat in self._seated.items() if place[0] not in placed}

        dropped = [seat for (lane, _), seat in self._seated.items() if lane in placed]
        batch = self._atomically(put, self._new_batch())
        for seat in dropped:
            seat.close()
        return batch

    def _placed(
        self, lanes: Iterable[SupportsIndex], states: Iterable[State[TableT]]
    ) -> dict[int, State[TableT]]:
        for name, values in (("lanes", lanes), ("states", states)):
            if not isinstance(values, Iterable):
                raise TypeError(f"{name} must be a list, not {checks.shown(values)}")
        indices, given = [checks.index("lane", lane, self.n) for lane in lanes], list(states)
        if len(indices) != len(given):
            raise OptionError(f"there must be a state for each of the {len(indices)} lanes, not {len(given)}")
        placed: dict[int, State[TableT]] = {}
        for lane, state in zip(indices, given, strict=True):
            if not isinstance(state, State):
                raise TypeError(
                    f"lane {lane} takes a State, such as view.sample(), not {checks.shown(state)}"
                )
            if state.game != self.game:
                raise OptionError(f"the state for lane {lane} is of {state.game!r}, not of {self.game!r}")
            if lane in placed:
                raise OptionError(f"lane {lane} is given twice")
            placed[lane] = state
        return placed

    def views(self) -> list[View[TableT]]:
        """Give the view of the seat to move in each lane."""
        return self._lanes.views()

    def all_observations(self) -> NDArray[np.uint8]:
        """Give every seat's own observation, by lane and seat. Together they show the hidden cards."""
        observations = np.empty((self.n, self.game.players, self.game.observation_size), np.uint8)
        self._lanes.observe_all(observations)
        return observations

    def state(self, i: SupportsIndex) -> State[TableT]:
        """Give a copy of the game in lane `i`."""
        return self._lanes.state(checks.index("lane", i, self.n), False)

    def final_state(self, i: SupportsIndex) -> State[TableT]:
        """Give a copy of the last game that the caller finished, or gave up, in lane `i`."""
        return self._lanes.state(checks.index("lane", i, self.n), True)

    def close(self) -> None:
        """End the programs of `Process` opponents. They start again if the games go on."""
        for seat in self._seated.values():
            seat.close()

    def __len__(self) -> int:
        return self.n

    def __repr__(self) -> str:
        return f"<VecEnv: {self.n:,} lanes of {self.game!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        options = {
            "seed": self.seed,
            "opponents": self._opponents or None,
            "seat": self.seat,
            "threads": self._threads,
        }
        seated = {place: (seat.player, seat.game_seed) for place, seat in self._seated.items()}
        stored = (self.game, self.n, options, seated, self._lanes.encode())
        added = {name: value for name, value in vars(self).items() if name not in _OWN}
        return restore_vec_env, stored if type(self) is VecEnv else (*stored, type(self)), added or None

    def _new_batch(self) -> Batch:
        game, n = self.game, self.n
        # One block for both, which the allocator then reuses instead of asking the system at each step.
        observations, final_observations = np.empty((2, n, game.observation_size), np.uint8)
        masks, seats = np.empty((n, len(game.actions)), np.bool_), np.empty(n, np.int32)
        rewards = np.empty(n if self._opponents else (n, game.players), np.float32)
        return Batch(
            observations,
            masks,
            seats,
            rewards,
            np.empty(n, np.bool_),
            np.empty(n, np.bool_),
            final_observations,
        )

    def _one_each(self, name: str, values: ArrayLike) -> NDArray[Any]:
        try:
            array = np.asarray(values)
        except ValueError as error:
            raise TypeError(f"{name} must be a flat list or array, not {checks.shown(values)}") from error
        if array.ndim == 0 and array.dtype.kind not in "iub":
            raise TypeError(f"{name} must be a list or array, not {checks.shown(values)}")
        if array.shape != (self.n,):
            raise OptionError(f"{name} must have the shape ({self.n},), one for each lane, not {array.shape}")
        return array

    def ids(self, actions: ArrayLike) -> NDArray[np.int64]:
        """Give `actions` as `step` reads them, or raise as it would. Whether they are legal is left open."""
        array = self._one_each("actions", actions)
        # Huge Python ints turn an array into floats or objects, or into unsigned ints that would wrap.
        if array.dtype.kind != "i" and (array.dtype.kind != "u" or int(array.max()) >= 2**63):
            for lane, action in enumerate(np.asarray(actions, object)):
                if (number := checks.as_int(action)) is None:
                    raise TypeError(f"actions must be integers, not {checks.shown(action)} in lane {lane}")
                if abs(number) >= 2**63:
                    raise IllegalActionError(f"lane {lane}: there is no action {checks.shown(number)}")
        ids = np.ascontiguousarray(array, np.int64)
        return ids if ids.flags.aligned else ids.copy()

    def _flagged(self, name: str, flags: ArrayLike | None) -> list[int]:
        if flags is None:
            return []
        array = self._one_each(name, flags)
        if array.dtype != np.bool_:
            raise TypeError(f"{name} must hold bools, not {array.dtype}")
        return np.flatnonzero(array).tolist()

    def _atomically(self, advance: Callable[[Batch], None], batch: Batch) -> Batch:
        """Advance the lanes and fill `batch`, or do neither if an opponent raises or is interrupted."""
        if not self._may_fail_midway:
            advance(batch)
            return batch
        before = self._lanes.copy(), self._seated
        try:
            advance(self._new_batch())
            if self._has_guests:
                self._lanes.move_guests(self._python_move, players.queues(self._opponents))
            self._lanes.write(batch)
        except BaseException:
            self._lanes, self._seated = before
            raise
        for (lane, _), seat in self._seated.items():
            if seat.listens_at is not None and batch.terminated[lane]:
                self._tell_the_end(lane, seat)
        return batch

    def _python_move(self, lane: int, opponent: int, game_seed: int, view: View[TableT]) -> object:
        if not (seat := self._seated.get((lane, opponent))):
            seat = self._seated[lane, opponent] = Seat(self._opponents[opponent])
        if game_seed != seat.game_seed:
            self._tell_the_end(lane, seat)
            seat.begin(game_seed, view.seat)
        return seat.move(view)

    def _tell_the_end(self, lane: int, seat: Seat) -> None:
        """Let an opponent hear how its game has ended, unless it goes on, or was given up or skipped."""
        if seat.listens_at is not None:
            with contextlib.suppress(OptionError):
                state = self.final_state(lane)
                if state.seed == seat.game_seed and state.is_terminal:
                    seat.finish(state)


def _blame(error: BaseException, _opponent: int, seat: int, lane: int, game_seed: int) -> NoReturn:
    players.add_note(error, f"From the bot in seat {seat} of lane {lane}, in the game with seed {game_seed}.")
    raise error


@pickled_from("witchcore._stored")
def restore_vec_env(
    game: Game[TableT],
    n: int,
    options: dict[str, Any],
    seated: dict[tuple[int, int], tuple[Player, int]],
    data: bytes,
    kind: type[VecEnv[Any]] = VecEnv,
) -> VecEnv[TableT]:
    """Make a `VecEnv` from its pickle. Pickles name this function, so it keeps its name and arguments."""
    # A subclass's own `__init__` may take anything.
    env: VecEnv[TableT] = object.__new__(kind)
    VecEnv.__init__(env, game, n, **options)
    env._lanes.decode(data)
    for place, (player, game_seed) in seated.items():
        seat = env._seated[place] = Seat(env._opponents[place[1]])
        seat.player, seat.game_seed = player, game_seed
    return env
