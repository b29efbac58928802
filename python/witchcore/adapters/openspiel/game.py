"""A `Game` as a `pyspiel.Game`."""

from collections.abc import Mapping
from typing import Any

import pyspiel

from witchcore import specs
from witchcore.adapters.openspiel.observers import InformationStateObserver, ViewObserver
from witchcore.adapters.openspiel.state import SpielState
from witchcore.catalog import load
from witchcore.errors import OptionError
from witchcore.specs.options import Integer


def game_type(name: str) -> pyspiel.GameType:
    """Describe the game of that name, whatever its options."""
    spec = specs.find(name)
    (players,) = (each for each in spec.options if isinstance(each, Integer) and each.name == "players")
    return pyspiel.GameType(
        short_name=f"witchcore_{spec.name}",
        long_name=spec.title,
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        # Even where nothing is hidden, since OpenSpiel's ISMCTS accepts no other kind.
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.ZERO_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        min_num_players=players.low,
        max_num_players=players.high,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        # A parameter's default sets its type and cannot be `None`, so "" stands for the built-in cards.
        parameter_specification={option.name: option.default for option in spec.options} | {"cards": ""},
    )


class SpielGame(pyspiel.Game):
    """What `pyspiel.load_game` gives. `game` is the witchcore `Game` inside."""

    def __init__(self, name: str, params: Mapping[str, Any]) -> None:
        given = {key: value for key, value in params.items() if (key, value) != ("cards", "")}
        self.game = game = load(name, **given)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(game.actions),
            max_chance_outcomes=len(game.outcomes),
            num_players=game.players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=game.max_decisions,
        )
        super().__init__(game_type(name), info, given)

    def new_initial_state(self) -> SpielState:
        """Start a game, before any chance."""
        return SpielState(self, self.game.new_state(0, chance="manual"))

    def max_chance_nodes_in_history(self) -> int:
        """Give the most chance steps that a game can have."""
        return self.game.max_chance_steps

    def make_py_observer(
        self, iig_obs_type: object = None, params: Mapping[str, Any] | None = None
    ) -> InformationStateObserver | ViewObserver | None:
        """Give an observer of all that one seat sees, with or without recall. Any other kind is `None`."""
        if params:
            raise OptionError(f"observers take no parameters, not {', '.join(params)}")
        # Asked for its default observer, OpenSpiel's C++ side passes the parameters in this place.
        if not isinstance(iig_obs_type, pyspiel.IIGObservationType):
            return ViewObserver(self.game)
        if not iig_obs_type.public_info or iig_obs_type.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return InformationStateObserver() if iig_obs_type.perfect_recall else ViewObserver(self.game)

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel's own pickle would bring back the C++ half alone, without `game`.
        return type(self), (self.game.name, self.get_parameters())
