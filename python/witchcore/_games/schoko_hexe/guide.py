"""Schoko-Hexe in words."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from witchcore._base.text import counted
from witchcore._core import View
from witchcore._games.schoko_hexe.table import SchokoHexeTable
from witchcore.core.game import Game
from witchcore.rules.guide import Guide, Remark, Step

_PAST = {"stop": "stopped", "accept": "accepted", "refuse": "refused"}


class SchokoHexeGuide(Guide):
    """The guide to Schoko-Hexe."""

    has_secrets = False
    rules = (
        "Be the first with all six ingredients. Turn up cards for as long as you dare: stopping makes them "
        "safe, and a witch takes all that you turned up in this turn. If the deck runs out, nobody wins."
    )
    endings: ClassVar[Mapping[str, str]] = {
        "recipe": "The last of the six ingredients came up.",
        "trade": "A trade completed the six ingredients.",
        "empty_deck": "The deck ran out before anyone had all six ingredients.",
    }
    colors: ClassVar[Mapping[str, str]] = {
        "witch": "bold red",
        "cocoa": "yellow",
        "sugar": "bright_magenta",
        "milk": "bright_cyan",
        "vanilla": "bright_yellow",
        "raisins": "bright_blue",
        "hazelnuts": "green",
    }
    decisions: ClassVar[Mapping[str, tuple[str, str]]] = {
        "draw": ("Draw again, or stop?", "weigh the held cards against the chance of a witch."),
        "offer": ("Offer a trade?", "before drawing, you may offer one spare card for one that you lack."),
        "answer": (
            "Take the trade?",
            "it gives each of you a missing kind, and may win the game for either.",
        ),
    }

    def __init__(self, game: Game[Any]) -> None:
        super().__init__(game)
        # A turned card has no actor, so the turn is counted here.
        self._turn = 0

    def meaning(self, view: View[SchokoHexeTable], name: str) -> str:
        """Give the odds of a draw, and the terms of a trade."""
        table = view.table
        if name == "draw":
            return f"turn up another card: {table.deck['witch'] / sum(table.deck.values()):.0%} are witches"
        if name == "stop":
            return f"make {counted(table.held)} safe" if any(table.held.values()) else "end your turn"
        if name == "accept" and table.offer:
            return f"give your {table.offer.get}, and get {table.offer.give}"
        if name.startswith("offer"):
            _, seat, give, _, get = name.split()
            return f"give {self.absolute(seat, view.seat)} your {give}, and get {get}"
        return "no trade"

    def glossary(self) -> Iterator[tuple[str, str]]:
        """Explain the words on the table."""
        yield "safe", "cards from earlier turns, which no witch can take"
        yield "held", "cards from this turn, still at risk"
        yield "lacks", "the kinds that are not safe yet"
        yield "a second copy", "is a spare to trade" if self.game.options["trading"] else "is thrown away"

    def tell(self, step: Step) -> Iterator[Remark]:
        """Tell each turn as the cards that came up."""
        verb, _, rest = step.name.partition(" ")
        if verb in ("draw", "stop", "offer", "skip"):
            self._turn = step.actor
        if step.name == "card witch":
            held = step.before.table.held
            yield self._turn, "hit a witch" + f" and lost {counted(held)}" * any(held.values())
        elif verb == "card":
            yield self._turn, f"drew {rest}"
        elif verb == "offer":
            yield step.actor, f"offered {self.absolute(rest, step.actor)}"
        elif verb in _PAST:
            yield step.actor, _PAST[verb]
        if step.name in ("card witch", "stop"):
            self._turn = (self._turn + 1) % self.game.players
