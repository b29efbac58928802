"""Schoko-Hexe: turn cards until you stop or a witch takes what you turned."""

from collections import Counter
from collections.abc import Mapping
from itertools import permutations
from typing import Any, NamedTuple

from witchcore._base.exports import pickled_from
from witchcore._games.schoko_hexe.spec import SPEC
from witchcore.rules.language import Win, named
from witchcore.rules.position import Position, Steps, ask, choose, draw, present
from witchcore.rules.reference import Game

INGREDIENTS = ("cocoa", "sugar", "milk", "vanilla", "raisins", "hazelnuts")
KINDS = (*INGREDIENTS, "witch")


class Offer(NamedTuple):
    """A trade put to `seat`: it would receive `give` and hand over `get`."""

    seat: int
    give: str
    get: str


@pickled_from("witchcore._stored")
class SchokoHexe(Position):
    """A game of Schoko-Hexe."""

    defaults = SPEC.defaults

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.trading: bool = game.options["trading"]
        self.deck = Counter({kind: game.cards["deck"][kind] for kind in KINDS})
        self.safe = [Counter[str]() for _ in self.seats]
        self.held = Counter[str]()

    @staticmethod
    def actions(options: Mapping[str, Any]) -> list[str]:
        """List the names of all decisions, in the order of their ids."""
        if not options["trading"]:
            return ["draw", "stop"]
        offers = [
            f"offer +{k} {give} for {get}"
            for k in range(1, options["players"])
            for give, get in permutations(INGREDIENTS, 2)
        ]
        return ["draw", "stop", "skip", "accept", "refuse", *offers]

    @staticmethod
    def outcomes(options: Mapping[str, Any]) -> list[str]:
        """List the names of all chance outcomes, in the order of their ids."""
        return [*named("card", KINDS)]

    def play(self) -> Steps[Win]:
        """Take turns until someone has the recipe or the deck runs out."""
        while True:
            for seat in self.seats:
                if self.trading and (winners := (yield from self._trade(seat))):
                    return Win(winners)
                if (ending := (yield from self._turn(seat))) is not None:
                    return ending

    def _turn(self, seat: int) -> Steps[Win | None]:
        while True:
            card = yield from draw("card", self.deck)
            if card != "witch" and (self.trading or not self._has(seat, card)):
                self.held[card] += 1
                if self._has_recipe(seat):
                    return Win((seat,))
            if not self.deck.total():
                return Win()
            if card == "witch":
                self.held.clear()
                return None
            if (yield from ask(seat, "draw", "stop")) == "stop":
                self.safe[seat].update(self.held)
                self.held.clear()
                return None

    def _trade(self, seat: int) -> Steps[tuple[int, ...]]:
        """Let a seat make one offer, and give the seats whose recipes the trade completes."""
        offers = {
            f"offer +{self.distance(seat, other)} {give} for {get}": Offer(other, give, get)
            for other in self.after(seat)
            for give in self._spares(seat, lacked_by=other)
            for get in self._spares(other, lacked_by=seat)
        }
        if not offers:
            return ()
        offer = yield from choose(seat, {**offers, "skip": None})
        if offer is None or (yield from ask(offer.seat, "accept", "refuse")) == "refuse":
            return ()
        self.safe[seat].update({offer.give: -1, offer.get: +1})
        self.safe[offer.seat].update({offer.give: +1, offer.get: -1})
        return tuple(trader for trader in sorted((seat, offer.seat)) if self._has_recipe(trader))

    def _spares(self, seat: int, lacked_by: int) -> list[str]:
        return [
            kind for kind, count in self.safe[seat].items() if count >= 2 and not self.safe[lacked_by][kind]
        ]

    def _has(self, seat: int, kind: str) -> bool:
        return kind in self.held or self.safe[seat].get(kind, 0) > 0

    def _has_recipe(self, seat: int) -> bool:
        return len({*present(self.safe[seat]), *self.held}) == len(INGREDIENTS)
