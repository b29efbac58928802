"""Small games for the tests of what surrounds a compiled game."""

from typing import ClassVar, Literal

from support.lockstep import example
from witchcore.rules import NOBODY, Pile, Rules, Win, named, option

KuhnPoker = example("kuhn_poker.py", "KuhnPoker")
Hearts = example("hearts.py", "Hearts")
Keyhole = example("keyhole.py", "Keyhole")


class HighestCard(Rules):
    """Everyone draws cards and shows one.

    The highest card wins.
    """

    players: int = option(2, range(2, 5), "how many draw")
    draws: int = 2
    low_wins: bool = False
    ties: Literal["share", "nobody"] = "share"
    LIMIT: ClassVar[int] = 9
    cards: ClassVar = {"deck": {1: 4, 2: 4, 3: 2}, "extra stuff": {"names": ("a b", "c")}}

    def setup(self):
        self.actions = [*named("show", self.cards["deck"]), "resign"]
        self.deck = Pile(self.cards["deck"], seen_by=NOBODY)
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self.open = Pile()
        self.shown = [0] * self.players

    async def play(self):
        for hand in self.hands * self.draws:
            await self.deal(self.deck, hand)
        for seat in self.seats:
            self.shown[seat] = await self.choose_card(seat, "show", self.hands[seat], self.open)
        best = min(self.shown) if self.low_wins else max(self.shown)
        winners = [seat for seat in self.seats if self.shown[seat] == best]
        return Win() if len(winners) > 1 and self.ties == "nobody" else Win(winners, why="best card")
