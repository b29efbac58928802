"""One hand of Hearts. Run this file, or `witchcore play examples/hearts.py`."""

import witchcore as wc
from witchcore.rules import NOBODY, Payoffs, Pile, Rules, named, option

RANKS = "23456789TJQKA"
CARDS = [rank + suit for suit in "CDHS" for rank in RANKS]
SUIT = {card: card[1] for card in CARDS}
RANK = {card: RANKS.index(card[0]) for card in CARDS}
POINTS = {card: 13 if card == "QS" else int(SUIT[card] == "H") for card in CARDS}
DIRECTIONS = {"keep": 0, "pass left": 1, "pass across": 2, "pass right": 3}
ALL_POINTS = 26


class Hearts(Rules):
    """Pass three cards, and then play thirteen tricks, following suit if you can.

    Each heart that you take costs 1 point, and the queen of spades 13. Whoever takes them all shoots the
    moon, and everyone else gets 26. Your payoff is 26 less your points.
    """

    players: int = option(4, [4])
    payoff_range = (0, ALL_POINTS)

    def setup(self) -> None:
        """Make the piles."""
        self.actions = [*named("play", CARDS), *named("pass", CARDS)]
        self.deck = Pile(CARDS, seen_by=NOBODY)
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self.passed = [Pile(seen_by=seat) for seat in self.seats]
        self.trick = Pile()
        self.taken = [Pile() for _ in self.seats]
        self.points = [0 for _ in self.seats]
        self.led: str | None = None
        self.hearts_broken = False

    async def play(self) -> Payoffs:
        """Deal, pass, and play the tricks. The two of clubs leads the first."""
        places = await self.lot(DIRECTIONS)
        for card in range(len(CARDS)):
            await self.deal(self.deck, self.hands[card % 4])
        if places:
            await self.pass_cards(places)
        leader = self.announce(next(seat for seat in self.seats if "2C" in self.hands[seat]))
        for trick in range(13):
            self.next_turn()
            leader = await self.play_trick(leader, is_first=trick == 0)
        if ALL_POINTS in self.points:
            return Payoffs(self.points, "shot the moon")
        return Payoffs([ALL_POINTS - points for points in self.points], "last trick")

    async def pass_cards(self, places: int) -> None:
        """Let everyone lay three cards aside before anyone gets theirs."""
        for seat in self.seats:
            for _ in range(3):
                await self.choose_card(seat, "pass", self.hands[seat], self.passed[seat])
        for seat in self.seats:
            self.passed[seat].move_all(self.hands[(seat + places) % 4])

    async def play_trick(self, leader: int, is_first: bool) -> int:
        """Play a trick, and give the seat that takes it."""
        winner, best, points = leader, -1, 0
        for place in range(4):
            seat = (leader + place) % 4
            hand = self.hands[seat]
            card = await self.choose_card(seat, "play", hand, self.trick, self.allowed(hand, is_first))
            if place == 0:
                self.led = SUIT[card]
            if SUIT[card] == self.led and RANK[card] > best:
                winner, best = seat, RANK[card]
            if POINTS[card]:
                points += POINTS[card]
                self.hearts_broken = True
        self.points[winner] += points
        self.trick.move_all(self.taken[winner])
        self.led = None
        return winner

    def allowed(self, hand: Pile, is_first: bool) -> list[str] | Pile:
        """List the cards that may be played. From this the others learn when a seat has none of a suit."""
        if self.led is None:
            if is_first:
                return ["2C"]
            return [card for card in hand if SUIT[card] != "H" or self.hearts_broken] or hand
        following = [card for card in hand if SUIT[card] == self.led]
        return following or [card for card in hand if not (is_first and POINTS[card])] or hand


if __name__ == "__main__":
    game = wc.load(Hearts)
    print(wc.tournament(game, {"search": "mcts:200", "random": "random"}, games=200, seed=1))
