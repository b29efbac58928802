"""A shedding game and a bidding game, written from the manual as a new user would."""

from typing import Literal

from witchcore.rules import NOBODY, Payoffs, Pile, Rules, Win, named, option

SUITS = ["clubs", "diamonds", "hearts", "spades"]
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "jack", "queen", "king", "ace"]
PACK = {f"{rank} of {suit}": (rank, suit) for suit in SUITS for rank in RANKS}


def rank_of(card):
    return PACK[card][0]


def suit_of(card):
    return PACK[card][1]


class CrazyEights(Rules):
    """Be the first to shed your cards, by matching the rank or the suit of the top card.

    An eight is wild and names a suit. If you cannot play, draw a card, which ends your turn.
    """

    players: int = option(3, range(2, 6))
    reshuffle: bool = True
    max_decisions = 400

    def setup(self):
        self.actions = [*named("play", PACK), *named("call", SUITS), "draw", "pass"]
        self.stock = Pile(list(PACK), seen_by=NOBODY)
        self.discards = Pile()
        self.top = Pile()
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self.rank = None
        self.suit = None

    async def play(self):
        for _ in range(7 if self.players == 2 else 5):
            for hand in self.hands:
                await self.deal(self.stock, hand)
        self.rank, self.suit = PACK[await self.deal(self.stock, self.top)]
        seat, passes = 0, 0
        while passes < self.players:
            passes = 0 if await self.take_turn(seat) else passes + 1
            if not self.hands[seat]:
                return Win(seat, why="went out")
            seat = (seat + 1) % self.players
        fewest = min(len(hand) for hand in self.hands)
        return Win([seat for seat in self.seats if len(self.hands[seat]) == fewest], why="blocked")

    def matches(self, card):
        return rank_of(card) in ("8", self.rank) or suit_of(card) == self.suit

    async def take_turn(self, seat):
        self.next_turn()
        hand = self.hands[seat]
        if self.reshuffle and not self.stock:
            self.discards.move_all(self.stock)
        if not self.announce(any(self.matches(card) for card in hand)):
            if await self.choose(seat, ["draw" if self.stock else "pass"]) == "pass":
                return False
            await self.deal(self.stock, hand)
            return True
        self.top.move_all(self.discards)
        card = await self.choose_card(
            seat, "play", hand, self.top, [card for card in hand if self.matches(card)]
        )
        self.rank, self.suit = PACK[card]
        if self.rank == "8":
            self.suit = await self.choose(seat, named("call", SUITS))
        return True


class OhHell(Rules):
    """Bid how many tricks you will take. Each trick is a point, and an exact bid is ten more."""

    players: int = option(4, range(3, 7))
    largest_hand: int = option(3, range(1, 8), "the first deal's size, which goes down by one each time")
    hook: Literal["dealer", "none"] = "dealer"
    payoff_range = (0, 100)

    def setup(self):
        self.actions = [*named("bid", range(self.largest_hand + 1)), *named("play", PACK)]
        self.deck = Pile(list(PACK), seen_by=NOBODY)
        self.turned_up = Pile()
        self.played = Pile()
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self.bids = [None] * self.players
        self.tricks = [0] * self.players
        self.scores = [0] * self.players
        self.trick = []
        self.trump = None

    async def play(self):
        for number, size in enumerate(range(self.largest_hand, 0, -1)):
            await self.play_deal(number % self.players, size)
        return Payoffs(self.scores)

    def clockwise(self, first):
        return [(first + step) % self.players for step in range(self.players)]

    async def play_deal(self, dealer, size):
        for seat in self.clockwise(dealer + 1) * size:
            await self.deal(self.deck, self.hands[seat])
        self.trump = suit_of(await self.deal(self.deck, self.turned_up))
        self.bids, self.tricks = [None] * self.players, [0] * self.players
        for seat in self.clockwise(dealer + 1):
            total = sum(bid for bid in self.bids if bid is not None)
            barred = size - total if seat == dealer and self.hook == "dealer" else None
            self.bids[seat] = await self.choose(
                seat, named("bid", [n for n in range(size + 1) if n != barred])
            )
        leader = (dealer + 1) % self.players
        for _ in range(size):
            leader = await self.play_trick(leader)
            self.tricks[leader] += 1
        for seat, (bid, taken) in enumerate(zip(self.bids, self.tricks, strict=True)):
            self.scores[seat] += taken + (10 if bid == taken else 0)
        self.played.move_all(self.deck)
        self.turned_up.move_all(self.deck)

    async def play_trick(self, leader):
        for seat in self.clockwise(leader):
            hand = self.hands[seat]
            self.trick.append(await self.choose_card(seat, "play", hand, self.played, among=self.legal(hand)))
        best = max(self.trick, key=self.strength)
        winner = (leader + self.trick.index(best)) % self.players
        self.trick.clear()
        return winner

    def legal(self, hand):
        following = [card for card in hand if self.trick and suit_of(card) == suit_of(self.trick[0])]
        return following or list(hand)

    def strength(self, card):
        rank, suit = PACK[card]
        return (suit == self.trump, suit == suit_of(self.trick[0]), RANKS.index(rank))
