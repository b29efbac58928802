"""A `State` as a `pyspiel.State`."""

from collections.abc import Callable
from typing import Any

import pyspiel

from witchcore._core import State

# A float below 1 holds this many random bits.
_SEED_BITS = 53


class SpielState(pyspiel.State):
    """A position of a `SpielGame`. `game_state` is the witchcore `State` inside, which stops at chance.

    OpenSpiel clones and serializes a Python state through its attributes, so `game_state` is the only one.
    Ids, and the numbers that stand for chance and for the end, are the same in both libraries.
    """

    def __init__(self, game: pyspiel.Game, game_state: State[Any]) -> None:
        super().__init__(game)
        self.game_state = game_state

    def current_player(self) -> int:
        """Give the seat to move, or OpenSpiel's number for chance or for the end."""
        return self.game_state.current_player

    def is_terminal(self) -> bool:
        """Tell whether the game is over, at its length cap or otherwise."""
        return self.game_state.is_terminal

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Give each possible outcome with its probability."""
        return self.game_state.chance_outcomes()

    def returns(self) -> list[float]:
        """Give each seat's return, which is 0 until the end."""
        return list(self.game_state.returns())

    def resample_from_infostate(
        self, player_id: int, probability_sampler: Callable[[], float]
    ) -> "SpielState":
        """Draw a state that a seat cannot tell from this one. Its `history()` starts empty."""
        seed = int(probability_sampler() * 2**_SEED_BITS)
        return SpielState(self.get_game(), self.game_state.view(player_id).sample(seed, chance="manual"))

    def _legal_actions(self, player: int) -> list[int]:
        return self.game_state.legal_actions()

    def _apply_action(self, action: int) -> None:
        self.game_state.apply(action)

    def _action_to_string(self, player: int, action: int) -> str:
        game = self.game_state.game
        return (game.outcomes if player == pyspiel.PlayerId.CHANCE else game.actions)[action]

    def __str__(self) -> str:
        return str(self.game_state)
