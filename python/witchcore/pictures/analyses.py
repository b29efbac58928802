"""What a bot thinks of a decision, as the pages show it."""

from typing import Any, Protocol, TypedDict, runtime_checkable

from witchcore._base.checks import shown
from witchcore._base.errors import OptionError
from witchcore._core import View
from witchcore.core import players
from witchcore.core.game import Game
from witchcore.core.seat import Seat
from witchcore.rules.guide import Guide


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


def as_analyst(bot: object, game: Game[Any]) -> Analyst:
    """Give a copy of the bot that `bot` is or names, seeded so that a view always gets the same analysis."""
    seat = Seat(players.as_player(bot))
    if not isinstance(player := seat.player, Analyst):
        raise OptionError(f"the bot {shown(bot)} cannot analyze; mcts, network, expert and perfect can")
    # A bot that cannot play this game says so now.
    players.engine_bot(player, game)
    seat.begin(0, 0)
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
