"""The games as PettingZoo AEC environments, with an agent in every seat."""

from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from witchcore._core import State
from witchcore.adapters import _rendering
from witchcore.adapters._arguments import as_game
from witchcore.adapters._extras import needs_extra
from witchcore.game import Game
from witchcore.vec_env import VecEnv

with needs_extra("pettingzoo"):
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from witchcore.adapters import _spaces

__all__ = ["GameAECEnv", "env"]


class GameAECEnv(AECEnv):
    """The environment that `env` wraps. The agent `player_i` has seat `i`."""

    #: The game in progress or just ended, hidden cards included. Clone it before playing on it.
    game_state: State[Any]

    def __init__(self, game: Game[Any] | str, render_mode: _rendering.RenderMode | None = None) -> None:
        super().__init__()
        self.game = game = as_game(game)
        self.metadata = {
            "name": f"{game.name}_v{game.rules_version}",
            "render_modes": list(_rendering.RENDER_MODES),
            "is_parallelizable": False,
        }
        self.render_mode = _rendering.checked(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        # Each agent has spaces of its own, because a space holds a random generator.
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=_spaces.observation_space(game), action_mask=_spaces.mask_space(game)
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: _spaces.action_space(game) for agent in self.possible_agents}
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        # A lane deals a seed's games in turn, so that they are the same as in the other adapters.
        self._dealer = VecEnv(game, 1)

    def observation_space(self, agent: str) -> spaces.Dict:
        """Give the space of what `observe` gives."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Give the space of ids in `game.actions`."""
        return self.action_spaces[agent]

    def reset(self, seed: SupportsIndex | None = None, options: dict[str, Any] | None = None) -> None:
        """Start the next game, or with a seed, the first game of that seed. There are no options."""
        self._dealer.reset(seed)
        self.game_state = self._dealer.state(0)
        self.agents = list(self.possible_agents)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._follow_game()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """Give what an agent sees, and a mask of its legal actions: all 0 unless it is to move."""
        view = self.game_state.view(self._seats[agent])
        return {"observation": view.observation(), "action_mask": view.legal_mask().astype(np.int8)}

    def step(self, action: SupportsIndex | str | None) -> None:
        """Play the selected agent's action, or after the end its `None`. An illegal one changes nothing."""
        if self.game_state.is_terminal:
            self._was_dead_step(action)
        elif action is None:
            raise TypeError(f"{self.agent_selection} is to move, so its action cannot be None")
        else:
            self.game_state.apply(action)
            self._follow_game()

    def render(self) -> str | None:
        """Draw the whole table, hidden cards too: as a string in the mode `"ansi"`, printed in `"human"`."""
        return _rendering.render(self.game_state, self.render_mode)

    def close(self) -> None:
        """Do nothing, since the environment holds no resource."""

    def _follow_game(self) -> None:
        state = self.game_state
        self.agent_selection = self.agents[0 if state.is_terminal else state.current_player]
        self.terminations = dict.fromkeys(self.agents, state.is_terminal and not state.is_truncated)
        self.truncations = dict.fromkeys(self.agents, state.is_truncated)
        # Returns are 0 until the end, so they are both the last reward and the sum since an agent's move.
        self.rewards = dict(zip(self.agents, state.returns(), strict=True))
        self._cumulative_rewards = dict(self.rewards)
        if self.render_mode == "human":
            self.render()


def env(game: Game[Any] | str, *, render_mode: _rendering.RenderMode | None = None) -> AECEnv:
    """Make an AEC environment, inside PettingZoo's check that it is reset before use."""
    return OrderEnforcingWrapper(GameAECEnv(game, render_mode))
