"""The games as a Stable-Baselines3 `VecEnv`, with the action masks that `MaskablePPO` asks for."""

from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from witchcore.adapters._extras import needs_extra
from witchcore.bots import Bots
from witchcore.errors import OptionError
from witchcore.game import Game

with needs_extra("sb3"):
    from stable_baselines3.common.vec_env import VecEnv

    from witchcore.adapters import _spaces
    from witchcore.adapters._episodes import Episodes, Illegal

__all__ = ["GameVecEnv", "vec_env"]

_Indices: TypeAlias = int | Iterable[int] | None


class GameVecEnv(VecEnv):
    """The environments that `vec_env` makes. They are lanes of one object, and share its attributes."""

    def __init__(self, episodes: Episodes) -> None:
        self.game = episodes.game
        self.render_mode = None
        self._episodes = episodes
        self._actions: ArrayLike = ()
        spaces = _spaces.observation_space(self.game), _spaces.action_space(self.game)
        super().__init__(episodes.lanes.n, *spaces)

    def reset(self) -> NDArray[np.uint8]:
        """Start a new game in every lane: the next one, or after `seed`, the first of that seed."""
        self._episodes.reset(self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        return self._episodes.now.observations

    def step_async(self, actions: ArrayLike) -> None:
        """Take the actions for `step_wait` to play."""
        self._actions = actions

    def step_wait(
        self,
    ) -> tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        """Play the actions. A game that ends leaves its last observation in its info, and restarts."""
        outcome = self._episodes.step(self._actions)
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": flag} for flag in outcome.truncated.tolist()]
        for lane in np.flatnonzero(outcome.ended):
            infos[lane]["terminal_observation"] = outcome.final_observations[lane].copy()
        for lane in np.flatnonzero(outcome.illegal):
            infos[lane]["illegal_action"] = True
        return self._episodes.now.observations, outcome.rewards, outcome.ended, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """Give a row of flags for each lane's legal actions."""
        return self._episodes.now.masks.copy()

    def env_method(self, method_name: str, *args: Any, indices: _Indices = None, **kwargs: Any) -> list[Any]:
        """Give `action_masks` lane by lane. A lane has no other method."""
        if method_name != "action_masks":
            raise AttributeError(f"a lane has no method {method_name!r}, only 'action_masks'")
        masks = self.action_masks()
        return [masks[lane] for lane in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: _Indices = None) -> list[Any]:
        """Give an attribute of this object, once for each lane asked for."""
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: _Indices = None) -> None:
        """Set an attribute for all lanes."""
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise OptionError(
                f"the lanes share their attributes, so {attr_name!r} cannot be set for only some"
            )
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: _Indices = None) -> list[bool]:
        """Say no for each lane: only the whole can be wrapped, as by `VecMonitor`."""
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """Do nothing, since no thread or process outlives a step."""


def vec_env(
    game: Game[Any] | str,
    n: SupportsIndex,
    opponents: Bots = "heuristic",
    *,
    seat: SupportsIndex | None = None,
    illegal: Illegal = "lose",
    threads: SupportsIndex | None = None,
) -> GameVecEnv:
    """Make `n` environments in which the learner plays `seat`, or by default the next seat in each game.

    An illegal action ends the game with a reward of -1, or with `illegal="raise"` refuses the whole step.
    """
    return GameVecEnv(Episodes(game, n, opponents, seat=seat, illegal=illegal, threads=threads))
