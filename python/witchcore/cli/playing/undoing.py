"""Going back to a person's last choice."""

from typing import Any

from witchcore import IllegalActionError, State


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
