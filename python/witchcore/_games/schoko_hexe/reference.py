"""The rules of Schoko-Hexe."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from witchcore._base.exports import pickled_from
from witchcore._games.schoko_hexe.spec import INGREDIENTS, SPEC
from witchcore.rules.boxed import BoxedRules
from witchcore.rules.language import Pile, Win, named


class Offer(NamedTuple):
    """A trade put to `seat`: it would receive `give` and hand over `get`."""

    seat: int
    give: str
    get: str


@pickled_from("witchcore.reference")
class SchokoHexe(BoxedRules):
    """Turn cards until you stop or a witch takes what you turned. All six ingredients win."""

    _spec = SPEC
    ingredients = INGREDIENTS

    players: int = 2
    trading: bool = False

    def setup(self) -> None:
        """Put all cards into the deck. Everyone knows what is left in it."""
        self.actions = ["draw", "stop"]
        if self.trading:
            self.actions += ["skip", "accept", "refuse"]
            self.actions += [
                f"offer +{places} {give} for {get}"
                for places in range(1, self.players)
                for give, get in permutations(self.ingredients, 2)
            ]
        self.outcomes = [*named("card", self.cards["deck"])]
        self.deck = Pile(self.cards["deck"])
        self.discards = Pile()
        self.held = Pile()
        self.safe = [Pile() for _ in self.seats]
        self.offer: Offer | None = None

    async def play(self) -> Win:
        """Take turns until someone has the recipe or the deck runs out."""
        while True:
            for seat in self.seats:
                self.next_turn()
                has_traded = self.trading and await self.trade(seat)
                if has_traded and (winners := [each for each in self.seats if self.has_recipe(each)]):
                    return Win(winners, "trade")
                if (end := await self.take_turn(seat)) is not None:
                    return end

    async def take_turn(self, seat: int) -> Win | None:
        """Turn cards until the seat stops or meets a witch. Give the game's end, if it comes."""
        while True:
            card = await self.deal(self.deck, self.discards, kind="card")
            if self.is_wanted(seat, card):
                self.discards.move(card, self.held)
                if self.has_recipe(seat):
                    return Win(seat, "recipe")
            if not self.deck:
                return Win(why="empty_deck")
            if card == "witch":
                await self.meet_witch(seat)
                return None
            if await self.choose(seat, ("draw", "stop"), kind="draw") == "stop":
                await self.stop(seat)
                return None

    def is_wanted(self, seat: int, card: str) -> bool:
        """Tell whether a turned card is held. A second one of a kind is of use only for trading."""
        return card in self.ingredients and (self.trading or not self.has(seat, card))

    async def meet_witch(self, seat: int) -> None:
        """Lose the cards of this turn."""
        self.held.move_all(self.discards)

    async def stop(self, seat: int) -> None:
        """Make the cards of this turn safe."""
        self.held.move_all(self.safe[seat])

    def has(self, seat: int, kind: str) -> bool:
        """Tell whether a kind is among a seat's safe cards or those of this turn."""
        return kind in self.held or kind in self.safe[seat]

    def has_recipe(self, seat: int) -> bool:
        """Tell whether a seat wins."""
        has_enough = len(self.safe[seat]) + len(self.held) >= len(self.ingredients)
        return has_enough and all(self.has(seat, kind) for kind in self.ingredients)

    # Trading

    async def trade(self, seat: int) -> bool:
        """Let a seat make one offer, and tell whether cards changed hands."""
        if not any(True for _ in self.offers(seat)):
            return False
        offer = await self.choose(seat, {**dict(self.offers(seat)), "skip": None}, kind="offer")
        if offer is None:
            return False
        self.offer = offer
        is_accepted = await self.choose(offer.seat, ("accept", "refuse"), kind="answer") == "accept"
        self.offer = None
        if is_accepted:
            self.safe[seat].move(offer.give, self.safe[offer.seat])
            self.safe[offer.seat].move(offer.get, self.safe[seat])
        return is_accepted

    def offers(self, seat: int) -> Iterator[tuple[str, Offer]]:
        """Give each offer that a seat may make, with its name."""
        for other in self.after(seat):
            for give in self.spares(seat, lacked_by=other):
                for get in self.spares(other, lacked_by=seat):
                    yield f"offer +{self.distance(seat, other)} {give} for {get}", Offer(other, give, get)

    def spares(self, seat: int, lacked_by: int) -> list[str]:
        """List the kinds of which a seat has two or more safe, and another has none."""
        safe = self.safe[seat]
        return [
            kind for kind in self.ingredients if safe.count(kind) > 1 and kind not in self.safe[lacked_by]
        ]
