"""The games as a Stable-Baselines3 `VecEnv`, with the action masks that `MaskablePPO` asks for.

Importing this module registers the games with Gymnasium, where `make_vec_env` looks for an id.
"""

import warnings
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from witchcore import Game, OptionError
from witchcore.adapters import _rendering
from witchcore.adapters._arguments import as_game
from witchcore.bots import Bots
from witchcore.tools import needs_extra

with needs_extra("sb3", __name__):
    from stable_baselines3.common.vec_env import VecEnv

    from witchcore.adapters import _spaces, gymnasium  # noqa: F401
    from witchcore.adapters._episodes import DEFAULT_OPPONENTS, Episodes, Illegal

__all__ = ["GameVecEnv", "vec_env"]

_Indices: TypeAlias = int | Iterable[int] | None


class GameVecEnv(VecEnv):
    """The environments that `vec_env` makes. They are lanes of one object, and share its attributes."""

    def __init__(self, episodes: Episodes, render_mode: _rendering.RenderMode | None = None) -> None:
        self.game = episodes.game
        self.render_mode = _rendering.checked(render_mode)
        self._episodes = episodes
        self._actions: ArrayLike = ()
        spaces = _spaces.observation_space(self.game), _spaces.action_space(self.game)
        super().__init__(episodes.lanes.n, *spaces)
        self.metadata = _rendering.metadata()

    def reset(self) -> NDArray[np.uint8]:
        """Start a new game in every lane: the next one, or after `seed`, the games of that seed."""
        self._episodes.reset(self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        self._begin(range(self.num_envs))
        return self._episodes.now.observations

    def step_async(self, actions: ArrayLike) -> None:
        """Take the actions for `step_wait` to play."""
        self._actions = actions

    def step_wait(
        self,
    ) -> tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        """Play the actions. A game that ends leaves its last observation in its info, and restarts."""
        outcome = self._episodes.step(self._actions)
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in range(self.num_envs)]
        ended = np.flatnonzero(outcome.ended).tolist()
        for lane in ended:
            infos[lane]["terminal_observation"] = outcome.final_observations[lane].copy()
        for lane in np.flatnonzero(outcome.illegal).tolist():
            infos[lane]["illegal_action"] = True
        self._begin(ended)
        return self._episodes.now.observations, outcome.rewards, outcome.ended, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """Give a row of flags for each lane's legal actions."""
        return self._episodes.now.masks.copy()

    def get_images(self) -> list[Any]:
        """Give each lane's table as pixels, which `render` tiles into one picture."""
        if self.render_mode != "rgb_array":
            warnings.warn(f"images need render_mode='rgb_array', not {self.render_mode!r}", stacklevel=2)
            return [None] * self.num_envs
        return self.env_method("render")

    def env_method(self, method_name: str, *args: Any, indices: _Indices = None, **kwargs: Any) -> list[Any]:
        """Call `action_masks` or `render` lane by lane. A lane has no other method."""
        lanes = self._get_indices(indices)
        if method_name == "action_masks":
            masks = self.action_masks()
            return [masks[lane] for lane in lanes]
        if method_name == "render":
            return [_rendering.render(self._episodes.view(lane), self.render_mode) for lane in lanes]
        raise AttributeError(f"a lane has no method {method_name!r}, only 'action_masks' and 'render'")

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
        """End the programs of `Process` opponents."""
        self._episodes.lanes.close()

    def _begin(self, lanes: Iterable[int]) -> None:
        """Note what a single environment's `reset` would have said in these lanes."""
        now = self._episodes.now
        for lane in lanes:
            self.reset_infos[lane] = {
                "action_mask": now.masks[lane].astype(np.int8),
                "seat": int(now.seats[lane]),
            }
        if self.render_mode == "human":
            self.render()


def vec_env(
    game: Game[Any] | str,
    n: SupportsIndex,
    opponents: Bots = DEFAULT_OPPONENTS,
    *,
    seat: SupportsIndex | None = None,
    illegal: Illegal = "lose",
    threads: SupportsIndex | None = None,
    render_mode: _rendering.RenderMode | None = None,
    **options: Any,
) -> GameVecEnv:
    """Make `n` environments in which the learner plays `seat`, or by default the next seat in each game.

    An illegal action ends the game with the lowest return, or with `illegal="raise"` refuses the whole step.
    `options` are the game's, as in `load`.
    """
    episodes = Episodes(as_game(game, options), n, opponents, seat=seat, illegal=illegal, threads=threads)
    return GameVecEnv(episodes, render_mode)
