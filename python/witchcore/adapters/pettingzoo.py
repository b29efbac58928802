"""The games as PettingZoo AEC environments, with an agent in every seat.

Importing this module registers each game, as in `pettingzoo.make("aec", "witchcore/schoko_hexe-v1")`.
"""

from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from witchcore import Game, State, VecEnv, games, tools
from witchcore.adapters import _registry, _rendering
from witchcore.adapters._arguments import as_game
from witchcore.tools import needs_extra

with needs_extra("pettingzoo", __name__):
    import pettingzoo
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from witchcore.adapters import _spaces

__all__ = ["GameAECEnv", "env"]


class GameAECEnv(AECEnv):
    """The environment that `env` wraps. The agent `player_i` has seat `i`."""

    _state: State[Any]

    def __init__(self, game: Game[Any] | str, render_mode: _rendering.RenderMode | None = None) -> None:
        super().__init__()
        self.game = game = as_game(game, {})
        self.metadata = {
            "name": f"{game.name}_v{game.rules_version}",
            "is_parallelizable": False,
            **_rendering.metadata(),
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
        self.state_space = spaces.Box(0, 255, (game.players * game.observation_size,), np.uint8)
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        # A lane deals a seed's games in turn, so that they are the same as in the other adapters.
        self._dealer = VecEnv(game, 1)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        # The pickles of release 0.1 hold the state under its public name.
        for name, value in stored.items():
            setattr(self, "_state" if name == "game_state" else name, value)

    @property
    def game_state(self) -> State[Any]:
        """A copy of the game in progress or just ended, hidden cards included."""
        return self._state.clone()

    def observation_space(self, agent: str) -> spaces.Dict:
        """Give the space of what `observe` gives."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Give the space of ids in `game.actions`."""
        return self.action_spaces[agent]

    def reset(self, seed: SupportsIndex | None = None, options: dict[str, Any] | None = None) -> None:
        """Start the next game, or with a seed, the first game of that seed. There are no options."""
        # Drawn any earlier, the seed would be shared by all copies of an environment.
        self._dealer.reset(seed if hasattr(self, "_state") else tools.seed(seed))
        self._state = self._dealer.state(0)
        self.agents = list(self.possible_agents)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._follow_game()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """Give what an agent sees, and a mask of its legal actions: all 0 unless it is to move."""
        view = self._state.view(self._seats[agent])
        return {"observation": view.observation(), "action_mask": view.legal_mask().astype(np.int8)}

    def state(self) -> NDArray[np.uint8]:
        """Give all agents' observations end to end, for methods that train on the whole table."""
        return np.concatenate([self._state.view(seat).observation() for seat in self._seats.values()])

    def step(self, action: SupportsIndex | str | None) -> None:
        """Play the selected agent's action, or after its end its `None`. An illegal one changes nothing."""
        agent = self.agent_selection
        # The flags decide, and not the game, because wrappers end an episode by setting them.
        if self.terminations[agent] or self.truncations[agent]:
            if action is None:
                self._end_for_all()
            self._was_dead_step(action)
        elif action is None:
            raise TypeError(f"{agent} is to move, so its action cannot be None")
        else:
            self._state.apply(action)
            self._cumulative_rewards[agent] = 0.0
            self._follow_game()

    def render(self) -> _rendering.Frame:
        """Draw the table as the selected agent sees it, in the form that `render_mode` names."""
        return _rendering.render(self._state.view(self._seats[self.agent_selection]), self.render_mode)

    def close(self) -> None:
        """Do nothing, since the environment holds no resource."""

    def _follow_game(self) -> None:
        state = self._state
        self.agent_selection = self.agents[0 if state.is_terminal else state.current_player]
        if state.is_terminal:
            # A length cap pays its returns too, so nothing is left for a learner to estimate.
            self.terminations.update(dict.fromkeys(self.agents, True))
        # Returns are 0 until the end, so they are the reward of the last step.
        self.rewards = dict(zip(self.agents, state.returns(), strict=True))
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def _end_for_all(self) -> None:
        """Truncate the agents that a wrapper has left playing, since no game goes on with an empty seat."""
        for agent in self.agents:
            self.truncations[agent] |= not self.terminations[agent]


def env(game: Game[Any] | str, *, render_mode: _rendering.RenderMode | None = None, **options: Any) -> AECEnv:
    """Make an AEC environment, inside PettingZoo's check that it is reset before use.

    `options` are the game's, as in `load`.
    """
    return OrderEnforcingWrapper(GameAECEnv(as_game(game, options), render_mode))


def _register() -> None:
    for name in games():
        pettingzoo.register("aec", _registry.env_id(name), f"{__name__}:env", kwargs={"game": name})


_register()
