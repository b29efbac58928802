"""One game at a time, as a `gymnasium.Env`."""

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from witchcore import State
from witchcore.adapters import _rendering, _spaces
from witchcore.adapters._episodes import Episodes, NoGameError, Outcome
from witchcore.adapters.gymnasium import _seeding


class GameEnv(_seeding.Seeding, gymnasium.Env[NDArray[np.uint8], SupportsIndex]):
    """The environment that `env` makes. Each `info` has the learner's `seat` and an int8 `action_mask`."""

    def __init__(self, episodes: Episodes, render_mode: _rendering.RenderMode | None) -> None:
        self.game = episodes.game
        self.metadata = _rendering.metadata()
        self.render_mode = _rendering.checked(render_mode)
        self.observation_space = _spaces.observation_space(self.game)
        self.action_space = _spaces.action_space(self.game)
        self._episodes = episodes
        # From a game's end until `reset`, the lane is a game ahead of the learner.
        self._ending: Outcome | None = None

    @property
    def game_state(self) -> State[Any]:
        """A copy of the game in progress or just ended, hidden cards included."""
        lanes = self._episodes.lanes
        return lanes.final_state(0) if self._ending else lanes.state(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.uint8], dict[str, Any]]:
        """Start the next game, or with a seed, the games of that seed. There are no options."""
        seed = self._checked_seed(seed)
        super().reset(seed=seed)
        seed = self._seed_of_games(seed, self.np_random, self.np_random_seed, started=self._episodes.started)
        # Passing over the game that the lane has already begun would pass over a seat's turn as well.
        if seed is not None or not self._ending:
            self._episodes.reset(seed)
        self._ending = None
        return self._show()

    def step(self, action: SupportsIndex) -> tuple[NDArray[np.uint8], float, bool, bool, dict[str, Any]]:
        """Play an action's id, and let the opponents move until the learner's next decision."""
        if self._ending:
            raise NoGameError("the game is over: call reset() to start the next")
        outcome = self._episodes.step(np.asarray([action]))
        self._ending = outcome if outcome.ended[0] else None
        observation, info = self._show()
        if outcome.illegal[0]:
            info["illegal_action"] = True
        terminated, truncated = bool(outcome.terminated[0]), bool(outcome.truncated[0])
        return observation, float(outcome.rewards[0]), terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Give a flag for each action that is legal now, as sb3-contrib asks for it."""
        mask: NDArray[np.bool_] = self._episodes.now.masks[0]
        return np.zeros_like(mask) if self._ending else mask.copy()

    def render(self) -> Any:
        """Draw the table as the learner sees it, in the form that `render_mode` names."""
        seat = self._seat()
        return _rendering.render(self.game_state.view(seat), self.render_mode)

    def close(self) -> None:
        """End the programs of `Process` opponents."""
        self._episodes.lanes.close()

    def _seat(self) -> int:
        return int((self._ending or self._episodes.now).seats[0])

    def _show(self) -> tuple[NDArray[np.uint8], dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        rows = self._ending.final_observations if self._ending else self._episodes.now.observations
        return rows[0].copy(), {"action_mask": self.action_masks().astype(np.int8), "seat": self._seat()}
