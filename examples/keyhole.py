"""A game of peeking and bluffing. Run this file, or `witchcore play examples/keyhole.py`."""

from typing import ClassVar

import witchcore as wc
from witchcore.rules import NOBODY, Payoffs, Pile, Rules, named, option

WORTH = {"pebble": 0, "amber": 1, "pearl": 2, "ruby": 3, "diamond": 5}


class Keyhole(Rules):
    """Gather gems in secret, and then guess who is the richest.

    Everyone starts with two gems. A pebble is worth 0, amber 1, a pearl 2, a ruby 3 and a diamond 5. On your
    turn, do one of three things. Dig: draw a gem, and bury one of yours face down. Rob a seat: take one of
    its gems at random, and give it one of your choice. Peek: look at a seat's gems, by yourself.

    After the last round, everyone accuses another seat in secret, and all is shown. The richest seats get 2
    points each. Whoever has accused one of them takes 1 point from it.
    """

    players: int = option(3, range(2, 6))
    rounds: int = option(3, range(1, 5), "how many turns each seat has")
    cards: ClassVar = {"deck": {"pebble": 10, "amber": 8, "pearl": 6, "ruby": 4, "diamond": 2}}
    payoff_range = (-2, 3)

    def setup(self) -> None:
        """Make the piles. An accusation is a card too, since only cards can be secret."""
        self.actions = ["dig", *named("rob seat", self.seats), *named("peek at seat", self.seats)]
        self.actions += [*named("bury", WORTH), *named("give", WORTH), *named("accuse seat", self.seats)]
        self.quarry = Pile(self.cards["deck"], seen_by=NOBODY)
        self.buried = Pile(seen_by=NOBODY)
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self._suspects = [Pile(self.others(seat), seen_by=seat) for seat in self.seats]
        self.accused = [Pile(seen_by=seat) for seat in self.seats]
        self.round = 0

    async def play(self) -> Payoffs:
        """Deal, take turns, and accuse."""
        for seat in [*self.seats, *self.seats]:
            await self.deal(self.quarry, self.hands[seat])
        while self.round < self.rounds:
            self.round += 1
            for seat in self.seats:
                await self.take_turn(seat)
        for seat in self.seats:
            await self.choose_card(seat, "accuse seat", self._suspects[seat], self.accused[seat])
        return self.settle()

    def others(self, seat: int) -> list[int]:
        """List the other seats."""
        return [other for other in self.seats if other != seat]

    async def take_turn(self, seat: int) -> None:
        """Let a seat dig, rob or peek."""
        self.next_turn()
        hand = self.hands[seat]
        moves = {
            f"{verb} {other}": (verb, other)
            for verb in ("rob seat", "peek at seat")
            for other in self.others(seat)
        }
        verb, other = await self.choose(seat, {**moves, "dig": ("dig", seat)} if self.quarry else moves)
        if verb == "dig":
            await self.deal(self.quarry, hand)
            await self.choose_card(seat, "bury", hand, self.buried)
        elif verb == "rob seat":
            await self.deal(self.hands[other], hand)
            await self.choose_card(seat, "give", hand, self.hands[other])
        else:
            self.show(self.hands[other], to=seat)

    def settle(self) -> Payoffs:
        """Show everything, and count the points."""
        for pile in [*self.hands, *self.accused]:
            self.show(pile)
        wealth = self.announce([sum(WORTH[gem] for gem in hand) for hand in self.hands])
        points = [2 * (each == max(wealth)) for each in wealth]
        for seat in self.seats:
            suspect = self.announce(max(self.accused[seat]))
            if wealth[suspect] == max(wealth):
                points[seat] += 1
                points[suspect] -= 1
        return Payoffs(points)


if __name__ == "__main__":
    game = wc.load(Keyhole)
    print(wc.tournament(game, {"search": "mcts:50", "random": "random"}, games=120, seed=1))
