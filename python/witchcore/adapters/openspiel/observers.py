"""What a seat knows, in the form of OpenSpiel's observers."""

from typing import Any, NoReturn

import numpy as np

from witchcore import Game
from witchcore.adapters.openspiel.state import SpielState, refuse_information_state_tensor


class ViewObserver:
    """A seat's present knowledge. `dict` names the parts of `tensor`, as `game.observation_layout` does."""

    def __init__(self, game: Game[Any]) -> None:
        self.tensor = np.zeros(game.observation_size, np.float32)
        self.dict = {
            name: self.tensor[field.slice].reshape(field.shape)
            for name, field in game.observation_layout.items()
        }

    def set_from(self, state: SpielState, player: int) -> None:
        """Fill `tensor` with the seat's observation."""
        self.tensor[:] = state.game_state.view(player).observation()

    def string_from(self, state: SpielState, player: int) -> str:
        """Give the table as the seat sees it, and its key for whatever the drawing leaves out."""
        view = state.game_state.view(player)
        return f"{view}\nkey {view.key().hex()}"


class InformationStateObserver:
    """All that a seat has ever seen. It has no tensor, since a game can run to thousands of steps."""

    def __init__(self) -> None:
        self.tensor = None

    @property
    def dict(self) -> NoReturn:
        """Raise. OpenSpiel's C++ side, as in a game that wraps this one, builds a tensor from these parts."""
        refuse_information_state_tensor()

    def set_from(self, state: SpielState, player: int) -> None:
        """Do nothing, for want of a tensor."""

    def string_from(self, state: SpielState, player: int) -> str:
        """Give the seat, every step as it saw it, and its key, a line each."""
        view = state.game_state.view(player)
        steps = [f"{actor}: {text}" if actor >= 0 else text for actor, text in view.events()]
        # A resampled state gives the other seats cards that none of their events dealt. The key has those.
        return "\n".join([f"seat {player}", *steps, f"key {view.key().hex()}"])
