"""Many games at a time, as a `gymnasium.vector.VectorEnv`."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from witchcore import _checks
from witchcore.adapters import _spaces
from witchcore.adapters._arguments import require_choice
from witchcore.adapters._episodes import Episodes, Outcome
from witchcore.errors import OptionError

_Flags = NDArray[np.bool_]
_MODES = (AutoresetMode.NEXT_STEP.value, AutoresetMode.SAME_STEP.value)


class GameVectorEnv(VectorEnv[NDArray[np.uint8], ArrayLike, NDArray[Any]]):
    """The environments that `vector_env` makes, with the infos of `GameEnv` in Gymnasium's batched form."""

    def __init__(self, episodes: Episodes, autoreset_mode: AutoresetMode | str) -> None:
        require_choice("autoreset_mode", getattr(autoreset_mode, "value", autoreset_mode), _MODES)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        self.game, self.num_envs = episodes.game, episodes.lanes.n
        self.single_observation_space = _spaces.observation_space(self.game)
        self.single_action_space = _spaces.action_space(self.game)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._episodes = episodes
        # In the next-step mode, the lanes that show a game's end, and spend the next step on their restart.
        self._paused = np.zeros(self.num_envs, np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.uint8], dict[str, Any]]:
        """Start a new game in every lane: the next one, or with a seed, the first of that seed."""
        if options and "reset_mask" in options:
            raise OptionError("reset_mask is not supported: lanes restart by themselves, or all together")
        seed = None if seed is None else _checks.seed(seed)
        self._episodes.reset(seed)
        super().reset(seed=seed)
        self._paused = np.zeros(self.num_envs, np.bool_)
        now = self._episodes.now
        return now.observations, self._infos(now.masks, now.seats)

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[np.uint8], NDArray[np.float32], _Flags, _Flags, dict[str, Any]]:
        """Play one action in each lane. In the next-step mode, a lane whose game has ended ignores it."""
        outcome = self._episodes.step(actions, wait=self._paused)
        now = self._episodes.now
        if self.autoreset_mode is AutoresetMode.NEXT_STEP:
            self._paused = outcome.ended
            now.observations[self._paused] = outcome.final_observations[self._paused]
            infos = self._infos(self.action_masks(), outcome.seats) | _illegal_infos(outcome)
        else:
            infos = self._infos(now.masks, now.seats) | _final_infos(outcome, now.masks)
        return now.observations, outcome.rewards, outcome.terminated, outcome.truncated, infos

    def action_masks(self) -> _Flags:
        """Give a row of flags for each lane's legal actions. A lane that shows a game's end has none."""
        return self._episodes.now.masks & ~self._paused[:, np.newaxis]

    def _infos(self, masks: _Flags, seats: NDArray[np.int32]) -> dict[str, Any]:
        return _batched(
            np.ones(self.num_envs, np.bool_), action_mask=masks.astype(np.int8), seat=seats.copy()
        )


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
