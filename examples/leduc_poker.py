"""Leduc poker, a test of bluffing. Run this file, or `witchcore play examples/leduc_poker.py`."""

import witchcore as wc
from witchcore.rules import NOBODY, Payoffs, Pile, Rules, option

RANKS = {"jack": 0, "queen": 1, "king": 2}
#: What a raise adds, before and after the board card.
RAISES = (2, 4)


class LeducPoker(Rules):
    """Each player gets one card, and bets before and after a shared one. A pair beats a higher card."""

    players: int = option(2, [2])
    payoff_range = (-13, 13)

    def setup(self) -> None:
        """Put two cards of each rank in the deck, and a chip from each player in the pot."""
        self.actions = ["fold", "call", "raise"]
        self.deck = Pile(dict.fromkeys(RANKS, 2), seen_by=NOBODY)
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self.board = Pile()
        self.stakes = [1, 1]
        # A network sees only the table, so the table keeps which turns of each round were raises.
        self.raised = [[False] * 4 for _ in RAISES]

    async def play(self) -> Payoffs:
        """Deal, and play two rounds of betting with at most two raises each."""
        for seat in self.seats:
            await self.deal(self.deck, self.hands[seat])
        for stage, amount in enumerate(RAISES):
            if stage == 1:
                await self.deal(self.deck, self.board)
            for turn, seat in enumerate((0, 1, 0, 1)):
                move = await self.choose(seat, self.moves(seat, stage))
                if move == "fold":
                    return self.pay(1 - seat, "fold")
                self.stakes[seat] = self.stakes[1 - seat]
                if move == "raise":
                    self.stakes[seat] += amount
                    self.raised[stage][turn] = True
                elif turn > 0:
                    break
        if self.announce(self.strength(0) == self.strength(1)):
            return Payoffs([0, 0], "tie")
        return self.pay(0 if self.announce(self.strength(0) > self.strength(1)) else 1, "showdown")

    def moves(self, seat: int, stage: int) -> list[str]:
        """Give what a seat may do. A call with nothing to match is a check."""
        if self.stakes[seat] == self.stakes[1 - seat]:
            return ["call", "raise"]
        return ["fold", "call", "raise"] if sum(self.raised[stage]) < 2 else ["fold", "call"]

    def strength(self, seat: int) -> int:
        """Give the strength of a seat's card, which is a secret."""
        return max(len(RANKS) if card in self.board else RANKS[card] for card in self.hands[seat])

    def pay(self, winner: int, why: str) -> Payoffs:
        """Give the loser's stake to the winner."""
        stake = self.stakes[1 - winner]
        return Payoffs([stake if seat == winner else -stake for seat in self.seats], why)


if __name__ == "__main__":
    game = wc.load(LeducPoker)
    print(wc.tournament(game, {"search": "mcts:200", "random": "random"}, games=2000, seed=1))
