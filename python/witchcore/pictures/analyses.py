"""What a bot thinks of a decision, as the pages show it."""

from typing import Any, Protocol, TypedDict, runtime_checkable

from witchcore._checks import shown
from witchcore._core import View
from witchcore._kit.guide import Guide
from witchcore.errors import OptionError
from witchcore.runs import players


@runtime_checkable
class Analyst(Protocol):
    """A bot that says what it thinks."""

    def analyze(self, view: View[Any]) -> Any:
        """Give an `Analysis` of the pending decision."""


class Row(TypedDict):
    """One legal move, with the bot's preference for it and its expected return."""

    move: str
    weight: float
    value: float | None


def as_analyst(bot: object) -> Analyst:
    """Give a copy of the bot that `bot` is or names, seeded so that a view always gets the same analysis."""
    player = players.own_copy(players.as_player(bot))
    if not isinstance(player, Analyst):
        raise OptionError(f"the bot {shown(bot)} cannot analyze; mcts, network, expert and perfect can")
    players.reset(player, 0, 0)
    return player


def spelled(guide: Guide, view: View[Any], name: str) -> str:
    """Call a move as the picture would: by seats' own numbers, where its name counts from the mover."""
    return guide.absolute(guide.label(view, name), view.seat) if "+" in name else name


def rows(analyst: Analyst, guide: Guide, view: View[Any]) -> list[Row]:
    """Give a row for each legal move: the bot's choice first, and then by its preference."""
    analysis = analyst.analyze(view)
    ranked = sorted(analysis.items(), key=lambda item: (item[0] != analysis.best, -item[1].weight))
    return [
        Row(move=spelled(guide, view, name), weight=round(row.weight, 3), value=_rounded(row.value))
        for name, row in ranked
    ]


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)
