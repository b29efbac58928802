"""Kuhn poker, the smallest game with a bluff. Run this file, or `witchcore play examples/kuhn_poker.py`."""

import witchcore as wc
from witchcore.rules import NOBODY, Payoffs, Pile, Rules, option

RANKS = {"jack": 0, "queen": 1, "king": 2}


class KuhnPoker(Rules):
    """Each player gets one card and may bet one more chip. The higher card takes the pot."""

    players: int = option(2, [2])
    payoff_range = (-2, 2)

    def setup(self) -> None:
        """Put three cards in the deck, and a chip from each player in the pot."""
        self.actions = ["pass", "bet"]
        self.deck = Pile(list(RANKS), seen_by=NOBODY)
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self.stakes = [1, 1]

    async def play(self) -> Payoffs:
        """Deal, and bet until someone folds or the stakes are even."""
        for seat in self.seats:
            await self.deal(self.deck, self.hands[seat])
        for seat in (0, 1, 0):
            if await self.choose(seat, ["pass", "bet"]) == "bet":
                self.stakes[seat] += 1
            elif self.stakes[seat] < self.stakes[1 - seat]:
                return self.pay(1 - seat, "fold")
            if self.stakes[0] == self.stakes[1] and (seat == 1 or self.stakes[0] == 2):
                break
        first_is_higher = self.announce(self.rank(0) > self.rank(1))
        return self.pay(0 if first_is_higher else 1, "showdown")

    def rank(self, seat: int) -> int:
        """Give the rank of a seat's card, which is a secret."""
        return max(RANKS[card] for card in self.hands[seat])

    def pay(self, winner: int, why: str) -> Payoffs:
        """Give the loser's stake to the winner."""
        stake = self.stakes[1 - winner]
        return Payoffs([stake if seat == winner else -stake for seat in self.seats], why)


if __name__ == "__main__":
    game = wc.load(KuhnPoker)
    print(wc.tournament(game, {"search": "mcts:200", "random": "random"}, games=2000, seed=1))
