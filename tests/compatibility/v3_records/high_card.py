"""The rules of `high_card.jsonl`. Its records hold their digest, so this file never changes."""

from witchcore.rules import NOBODY, Payoffs, Pile, Rules


class HighCard(Rules):
    """Each player gets a card, and may double the stake. The higher card wins it."""

    players: int = 2
    payoff_range = (-4, 4)

    def setup(self):
        self.actions = ["stay", "double [x2]"]
        self.deck = Pile([1, 2, 3], seen_by=NOBODY)
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self.stake = 1

    async def play(self):
        for seat in self.seats:
            await self.deal(self.deck, self.hands[seat])
        for seat in self.seats:
            self.stake *= await self.choose(seat, {"stay": 1, "double [x2]": 2})
        won = self.stake if self.announce(max(self.hands[0]) > max(self.hands[1])) else -self.stake
        return Payoffs([won, -won])
