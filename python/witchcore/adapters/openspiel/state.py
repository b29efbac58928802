"""A `State` as a `pyspiel.State`."""

from collections.abc import Callable
from typing import Any, NoReturn, SupportsIndex

import pyspiel

from witchcore import Game, State

# A float below 1 holds this many random bits.
_SEED_BITS = 53


def action_name(game: Game[Any], player: int, action: int) -> str:
    """Give the name of a seat's action, or of a chance outcome."""
    return (game.outcomes if player == pyspiel.PlayerId.CHANCE else game.actions)[action]


def refuse_information_state_tensor() -> NoReturn:
    """Raise, where OpenSpiel would give a Python game an empty tensor that a network then trains on."""
    raise pyspiel.SpielError(
        "witchcore's games have no information state tensor, since they can run to thousands of steps; "
        "use observation_tensor or information_state_string"
    )


class SpielState(pyspiel.State):
    """A position of a `SpielGame`. `game_state` is the witchcore `State` inside, which stops at chance.

    OpenSpiel clones and serializes a Python state through its attributes, so it holds only what it must.
    Ids, and the numbers that stand for chance and for the end, are the same in both libraries.
    """

    #: For a resampled state: how many steps came before its `history()`, and whether a seat made one.
    _earlier_steps = 0
    _earlier_decision = False

    def __init__(self, game: pyspiel.Game, game_state: State[Any]) -> None:
        super().__init__(game)
        self.game_state = game_state

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        game = self.get_game()
        # OpenSpiel's own pickle finds the game by its name, which a new process knows only if it is built in.
        if game.game.rules_digest:
            return type(game).deserialize_state, (game, self.serialize())
        return super().__reduce_ex__(protocol)

    def current_player(self) -> int:
        """Give the seat to move, or OpenSpiel's number for chance or for the end."""
        return self.game_state.current_player

    def is_terminal(self) -> bool:
        """Tell whether the game is over, at its length cap or otherwise."""
        return self.game_state.is_terminal

    def move_number(self) -> int:
        """Count the steps since the start of the game, chance included."""
        return self._earlier_steps + int(super().move_number())

    def is_initial_state(self) -> bool:
        """Tell whether no step has been made."""
        return self.move_number() == 0

    def is_initial_non_chance_state(self) -> bool:
        """Tell whether this is the game's first decision."""
        return not (self.is_chance_node() or self._has_decision())

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Give each possible outcome with its probability."""
        return self.game_state.chance_outcomes()

    def returns(self) -> list[float]:
        """Give each seat's return, which is 0 until the end."""
        return list(self.game_state.returns())

    def information_state_tensor(self, player: int | None = None) -> NoReturn:
        """Raise, as OpenSpiel's own games without such a tensor do."""
        refuse_information_state_tensor()

    def resample_from_infostate(
        self, player_id: int, probability_sampler: Callable[[], float]
    ) -> "SpielState":
        """Draw a state that a seat cannot tell from this one. Its `history()` starts empty."""
        seed = int(probability_sampler() * 2**_SEED_BITS)
        sample = SpielState(self.get_game(), self.game_state.view(player_id).sample(seed, chance="manual"))
        sample._earlier_steps, sample._earlier_decision = self.move_number(), self._has_decision()
        return sample

    def _has_decision(self) -> bool:
        return self._earlier_decision or any(step.player >= 0 for step in self.full_history())

    def _legal_actions(self, player: int) -> list[int]:
        return self.game_state.legal_actions()

    def _apply_action(self, action: int) -> None:
        self.game_state.apply(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return action_name(self.game_state.game, player, action)

    def __str__(self) -> str:
        return str(self.game_state)
