"""Going back to a person's last choice."""

from collections.abc import Mapping
from typing import Any

from witchcore._core import State
from witchcore.errors import IllegalActionError
from witchcore.runs.players import Player, as_native, reset


def take_back(state: State[Any], seat: int) -> set[int]:
    """Go back to the last decision at which `seat` had a choice, and give the seats that lose a choice.

    If it has had none, nothing changes.
    """
    trial, decisions, choosers = state.clone(), 0, set[int]()
    while seat not in choosers:
        try:
            trial.undo()
        except IllegalActionError:
            return set()
        decisions += 1
        if len(trial.legal_actions()) > 1:
            choosers.add(trial.current_player)
    for _ in range(decisions):
        state.undo()
    return choosers


def rewind(bots: Mapping[int, Player], state: State[Any]) -> None:
    """Leave each bot that has a memory with that of the game as it now stands, by showing it that again."""
    remembering = {
        seat: bot for seat, bot in bots.items() if hasattr(bot, "reset") and as_native(bot) is None
    }
    for seat, bot in remembering.items():
        reset(bot, state.seed, seat)
    again = state.game.new_state(state.seed, chance="manual")
    for step in state.history():
        if again.current_player in remembering:
            remembering[again.current_player](again.view())
        again.apply(step)
