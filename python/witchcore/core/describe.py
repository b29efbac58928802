"""States and views as text."""

from typing import Any

from witchcore._base.text import listed
from witchcore._core import State, View


def drawn(position: State[Any] | View[Any]) -> str:
    """Draw the table, with the game's title above it and what happens next below."""
    whose = f", as seat {position.seat} sees it" if isinstance(position, View) else ""
    return f"{position.game.title}{whose}\n{position.table}\n{_status(position)}"


def payoffs(position: State[Any] | View[Any]) -> str:
    """Give a sentence to append with the returns of a finished game, if it is played for points."""
    if position.game.payoff_range is None:
        return ""
    return (
        f" Returns: {listed(f'seat {seat} {value:+.7g}' for seat, value in enumerate(position.returns()))}."
    )


def _status(position: State[Any] | View[Any]) -> str:
    if position.is_terminal:
        winners = position.winners()
        result = f"won by {listed(f'seat {seat}' for seat in winners)}" if winners else "with no winner"
        return f"Over{' at the length cap' * position.is_truncated}, {result}.{payoffs(position)}"
    mover = "Chance" if position.current_player < 0 else f"Seat {position.current_player}"
    names = position.legal_names()
    return f"{mover} to move: {listed(names)}" if names else f"{mover} to move."
