"""Many games at a time, as a `gymnasium.vector.VectorEnv`."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from witchcore import OptionError, View, tools
from witchcore.adapters import _rendering, _spaces
from witchcore.adapters._arguments import require_choice
from witchcore.adapters._episodes import Episodes, NoGameError, Outcome
from witchcore.adapters.gymnasium import _seeding

_Flags = NDArray[np.bool_]
_MODES = tuple(mode.value for mode in AutoresetMode)


class GameVectorEnv(_seeding.Seeding, VectorEnv[NDArray[np.uint8], ArrayLike, NDArray[Any]]):
    """The environments that `vector_env` makes, with the infos of `GameEnv` in Gymnasium's batched form."""

    max_episode_steps: int | None = None
    #: The last step, which holds the ends of the games that the paused lanes show.
    _last: Outcome

    def __init__(
        self,
        episodes: Episodes,
        autoreset_mode: AutoresetMode | str,
        render_mode: _rendering.RenderMode | None = None,
        max_episode_steps: SupportsIndex | None = None,
    ) -> None:
        require_choice("autoreset_mode", getattr(autoreset_mode, "value", autoreset_mode), _MODES)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self.autoreset_mode, **_rendering.metadata()}
        self.render_mode = _rendering.checked(render_mode)
        # To `gymnasium.make`, -1 means no limit.
        if max_episode_steps not in (None, -1):
            self.max_episode_steps = tools.at_least("max_episode_steps", max_episode_steps, 1)
        self.game, self.num_envs = episodes.game, episodes.lanes.n
        self.single_observation_space = _spaces.observation_space(self.game)
        self.single_action_space = _spaces.action_space(self.game)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._episodes = episodes
        # The lanes that show a game's end. Each has begun its next game, which the learner has yet to see.
        self._paused = np.zeros(self.num_envs, np.bool_)
        self._lengths = np.zeros(self.num_envs, np.int64)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.uint8], dict[str, Any]]:
        """Start the next game in every lane, or in those of a `reset_mask`, or the games of a seed."""
        seed, lanes = self._checked_seed(seed), self._lanes_to_reset(options or {})
        if lanes.all():
            super().reset(seed=seed)
            started = self._episodes.started
            seed = self._seed_of_games(seed, self.np_random, self.np_random_seed, started=started)
        elif seed is not None or not self._episodes.started:
            raise OptionError("all lanes share one seed, so a first or seeded reset must include them all")
        if seed is not None:
            self._episodes.reset(seed)
        else:
            # Passing over the game that a lane has already begun would pass over a seat's turn as well.
            # When all lanes restart together, those that are not spare still fill each seat equally often.
            together = lanes.all() and self.autoreset_mode is not AutoresetMode.DISABLED
            begun = self._paused & self._episodes.spare if together else self._paused
            if (leaving := lanes & ~begun).all():
                self._episodes.reset(None)
            else:
                self._episodes.move_on(leaving)
        self._paused = self._paused & ~lanes
        if self.max_episode_steps:
            self._lengths[lanes] = 0
        return self._show()

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[np.uint8], NDArray[np.float32], _Flags, _Flags, dict[str, Any]]:
        """Play one action in each lane. In the next-step mode, a lane whose game has ended ignores it."""
        if self.autoreset_mode is AutoresetMode.DISABLED and self._paused.any():
            raise NoGameError(f"the game in lane {self._paused.argmax()} is over: reset it with a reset_mask")
        outcome = self._episodes.step(actions, wait=self._paused)
        if self.max_episode_steps:
            self._lengths += ~self._paused
            outcome = self._episodes.truncate(outcome, self._lengths >= self.max_episode_steps)
            self._lengths[outcome.ended] = 0
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            endings = _final_infos(outcome, self._episodes.now.masks)
        else:
            self._paused, self._last, endings = outcome.ended, outcome, _illegal_infos(outcome)
        observations, infos = self._show()
        return observations, outcome.rewards, outcome.terminated, outcome.truncated, infos | endings

    def action_masks(self) -> _Flags:
        """Give a row of flags for each lane's legal actions. A lane that shows a game's end has none."""
        return self._episodes.now.masks & ~self._paused[:, np.newaxis]

    def render(self) -> tuple[Any, ...]:
        """Draw each lane's table as the learner sees it, in the form that `render_mode` names."""
        return tuple(_rendering.render(self._view(lane), self.render_mode) for lane in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        """End the programs of `Process` opponents."""
        self._episodes.lanes.close()

    def _view(self, lane: int) -> View[Any]:
        if self._paused[lane]:
            return self._episodes.lanes.final_state(lane).view(self._last.seats[lane])
        return self._episodes.view(lane)

    def _lanes_to_reset(self, options: dict[str, Any]) -> _Flags:
        lanes = np.asarray(options.get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if lanes.dtype != np.bool_ or lanes.shape != (self.num_envs,):
            raise OptionError(
                f"reset_mask must hold {self.num_envs} bools, not {lanes.dtype} in the shape {lanes.shape}"
            )
        return lanes

    def _show(self) -> tuple[NDArray[np.uint8], dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        now = self._episodes.now
        masks, seats = now.masks.astype(np.int8), now.seats.copy()
        if len(paused := np.flatnonzero(self._paused)):
            now.observations[paused] = self._last.final_observations[paused]
            masks[paused], seats[paused] = 0, self._last.seats[paused]
        return now.observations, _batched(np.ones(self.num_envs, np.bool_), action_mask=masks, seat=seats)


def _batched(lanes: _Flags, **infos: object) -> dict[str, Any]:
    """Pair each info with the flags of the `lanes` that have it, and leave it out if none has."""
    return infos | {f"_{key}": lanes.copy() for key in infos} if lanes.any() else {}


def _illegal_infos(outcome: Outcome) -> dict[str, Any]:
    return _batched(outcome.illegal, illegal_action=outcome.illegal)


def _final_infos(outcome: Outcome, masks: _Flags) -> dict[str, Any]:
    """Give the last observation and info of each game that the same step has replaced."""
    observations = np.full(len(outcome.ended), None, object)
    for lane in np.flatnonzero(outcome.ended):
        # A row that is kept would keep the whole batch alive.
        observations[lane] = outcome.final_observations[lane].copy()
    infos = _batched(outcome.ended, action_mask=np.zeros_like(masks, np.int8), seat=outcome.seats)
    return _batched(outcome.ended, final_obs=observations, final_info=infos | _illegal_infos(outcome))
