"""States and views as text and as plain values."""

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
    return f" Returns by seat: {', '.join(f'{value:+.7g}' for value in position.returns())}."


def _status(position: State[Any] | View[Any]) -> str:
    if position.is_terminal:
        winners = position.winners()
        result = f"won by {listed(f'seat {seat}' for seat in winners)}" if winners else "with no winner"
        return f"Over{' at the length cap' * position.is_truncated}, {result}.{payoffs(position)}"
    mover = "Chance" if position.current_player < 0 else f"Seat {position.current_player}"
    names = position.legal_names()
    return f"{mover} to move: {listed(names)}" if names else f"{mover} to move."


def as_dict(view: View[Any], events: bool) -> dict[str, Any]:
    """Give all of a view as plain values."""
    decision = view.decision
    fields = {
        "game": view.game.name,
        "options": dict(view.game.options),
        "seat": view.seat,
        "current_player": view.current_player,
        "is_terminal": view.is_terminal,
        "is_truncated": view.is_truncated,
        "ending": view.ending,
        "returns": list(view.returns()),
        "winners": list(view.winners()),
        "decision": decision and {"kind": decision.kind, "remaining": decision.remaining},
        "legal_actions": view.legal_actions(),
        "legal_names": view.legal_names(),
        "table": view.table.to_dict(),
    }
    if events:
        fields["events"] = list(map(list, view.events()))
    return fields
