"""The rules of Witch's Brew."""

from typing import Any, NamedTuple

from witchcore._base.exports import pickled_from
from witchcore._games.witchs_brew.spec import COLLECTORS, COLORS, METALS, SPEC
from witchcore.rules.boxed import BoxedRules
from witchcore.rules.language import Pile, Win, named

GATHERERS = {"wolf_keeper": "red", "snake_hunter": "white", "herb_collector": "green"}
BREWERS = {"wizard": "copper", "witch": "iron", "druid": "silver"}
VIAL_SPELLS = {"lupus": "red", "serpens": "white", "herba": "green"}
CAULDRON_SPELLS = {"magus": "copper", "strix": "iron", "sanatio": "silver"}

PAYMENTS = named("pay", COLORS)
GAINS = named("take", COLORS)


class Cauldron(NamedTuple):
    """A potion card that is bought with so many red, white and green ingredients."""

    cost: tuple[int, ...]
    points: int
    raven: bool


class Shelf(NamedTuple):
    """A potion card that is won when its role's pile reaches the threshold."""

    threshold: int
    points: int
    raven: bool


@pickled_from("witchcore.reference")
class WitchsBrew(BoxedRules):
    """Pick five roles in secret, then gamble on each one's full action or settle for its favor."""

    _spec = SPEC
    roles: tuple[str, ...] = (
        *GATHERERS,
        *("alchemist", "fortune_teller", "assistant"),
        *BREWERS,
        "warlock",
        *COLLECTORS,
    )
    spells: tuple[str, ...] = ("copia", "optio", *VIAL_SPELLS, *CAULDRON_SPELLS)
    hand_size = 5

    players: int = 4
    barred_roles: bool = False
    max_sets: int = 100
    ravens_to_end: int = 4

    def setup(self) -> None:
        """Give each seat its roles and goods. Vials are kept as the points that they are worth."""
        self.actions = [
            *named("pick", self.roles),
            *named("lead", self.roles),
            *("claim", "favor", "use", "skip", "top up"),
            *PAYMENTS,
            *GAINS,
            *named("buy", METALS),
        ]
        self.outcomes = [*named("spell", self.spells), *named("bar", self.roles)]
        self.max_decisions = 1000 * self.max_sets

        self.unpicked = [Pile(self.roles, seen_by=seat) for seat in self.seats]
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self.played = [Pile() for _ in self.seats]
        self.set_aside = [Pile() for _ in self.seats]
        self.goods = [{"red": 1, "white": 1, "green": 1, "gold": 2} for _ in self.seats]
        self.points = [0 for _ in self.seats]

        #: The stacks never change. `won` says how many cards have been taken from the top of each.
        self.cauldrons = {
            metal: tuple(
                Cauldron(tuple(card["cost"].get(color, 0) for color in COLORS), card["points"], card["raven"])
                for card in stack
            )
            for metal, stack in self.cards["cauldrons"].items()
        }
        self.shelves = {
            role: tuple(Shelf(**card) for card in stack) for role, stack in self.cards["shelves"].items()
        }
        self.won = dict.fromkeys([*METALS, *COLLECTORS], 0)
        self.piles = dict.fromkeys(COLLECTORS, 0)
        self.ravens = 0

        self.set_number = 0
        self.books: list[Any] = [None for _ in self.spells]
        self.spell: Any = None
        self.bar_deck = Pile(self.roles)
        self.barred = Pile()
        self.bar_discards = Pile()

        self.role: str | None = None
        self.leader = self.holder = 0
        #: The seat that is following the lead, while those after it have yet to show whether they must.
        self.follower: int | None = None
        self.eased = [False for _ in self.seats]

    async def play(self) -> Win:
        """Play sets until enough ravens are won."""
        while True:
            self.next_turn()
            self.set_number += 1
            await self.open_book()
            if self.barred_roles:
                await self.bar_roles()
            for seat in self.seats:
                await self.pick_roles(seat)
            while self.pass_lead():
                await self.play_round()
            if self.is_over():
                return Win(self.best_seats(), "ravens")
            if self.set_number == self.max_sets:
                return Win(self.best_seats(), "max_sets", truncated=True)
            self.take_roles_back()

    # A set

    async def open_book(self) -> None:
        """Find this set's spell. Once all have been seen, they come again in the same order."""
        self.spell, place = None, (self.set_number - 1) % len(self.books)
        if self.books[place] is None:
            self.books[place] = await self.lot(
                named("spell", [spell for spell in self.spells if spell not in self.books])
            )
        self.spell = self.books[place]

    async def bar_roles(self) -> None:
        """Bar a role for each player short of five."""
        for _ in range(5 - self.players):
            if not self.bar_deck:
                self.bar_discards.move_all(self.bar_deck)
            role = await self.deal(self.bar_deck, self.barred, kind="bar")
            for seat in self.seats:
                self.unpicked[seat].move(role, self.set_aside[seat])

    async def pick_roles(self, seat: int) -> None:
        """Let a seat pick its hand."""
        for _ in range(self.hand_size):
            await self.choose_card(seat, "pick", self.unpicked[seat], self.hands[seat])

    def take_roles_back(self) -> None:
        """Give everyone all their roles for the next set."""
        self.barred.move_all(self.bar_discards)
        for seat in self.seats:
            self.played[seat].move_all(self.unpicked[seat])
            self.set_aside[seat].move_all(self.unpicked[seat])

    def is_over(self) -> bool:
        """Tell whether the set that has just ended was the last."""
        return self.ravens >= self.ravens_to_end

    def standing(self, seat: int) -> tuple[int, int]:
        """Give what the seats are ranked by."""
        return self.points[seat], sum(self.goods[seat].values())

    def best_seats(self) -> list[int]:
        """List the winners."""
        best = max(self.standing(seat) for seat in self.seats)
        return [seat for seat in self.seats if self.standing(seat) == best]

    # A round

    def pass_lead(self) -> bool:
        """Give the lead to the last holder, or to the next seat with cards, and tell whether one has any."""
        self.leader = self.holder
        if self.hands[self.leader]:
            return True
        for seat in self.after(self.holder):
            if self.hands[seat]:
                self.leader = seat
                return True
        return False

    async def play_round(self) -> None:
        """Lead a role, which all who have it must follow. The last to claim it gets its full action."""
        self.holder = leader = self.leader
        self.role = role = await self.choose_card(leader, "lead", self.hands[leader], self.played[leader])
        for seat in self.after(leader):
            if self.announce(role in self.hands[seat]):
                self.follower = seat
                await self.follow(seat, role)
        self.follower = None
        await self.resolve(self.holder, role, full=True)
        self.role, self.eased = None, [False for _ in self.seats]

    async def follow(self, seat: int, role: str) -> None:
        """Play the role that was led, to claim it or for its favor."""
        self.hands[seat].move(role, self.played[seat])
        if await self.choose(seat, ("claim", "favor"), kind="claim") == "claim":
            self.holder = seat
        else:
            await self.resolve(seat, role, full=False)

    async def resolve(self, seat: int, role: str, full: bool) -> None:
        """Offer a seat the full action of a role, or its favor."""
        if self.can_use(seat, role, full) and await self.choose(seat, ("use", "skip"), kind="use") == "use":
            await self.use(seat, role, full)

    # Roles

    def can_use(self, seat: int, role: str, full: bool) -> bool:
        """Tell whether a seat meets the condition of a role's full action or favor."""
        if role == "alchemist":
            return self.ingredients(seat) >= 1
        if role in ("fortune_teller", "assistant"):
            return self.goods[seat]["gold"] >= 1
        if role in BREWERS:
            return self.can_buy(seat, BREWERS[role]) and (full or self.goods[seat]["gold"] >= 2)
        if role == "warlock":
            return not full or self.can_cast(seat, self.spell)
        if role in COLLECTORS:
            return self.won[role] < len(self.shelves[role])
        return True

    async def use(self, seat: int, role: str, full: bool) -> None:
        """Carry out a role's full action or favor."""
        goods = self.goods[seat]
        if role in GATHERERS:
            goods[GATHERERS[role]] += 3 if full else 1
        elif role == "alchemist":
            await self.pay(seat, 1)
            goods["gold"] += 5 if full else 2
        elif role == "fortune_teller":
            goods["gold"] -= 1
            self.points[seat] += 2 if full else 1
        elif role == "assistant":
            goods["gold"] -= 1
            await self.take(seat, 3 if full else 1)
        elif role in BREWERS:
            goods["gold"] -= 0 if full else 2
            self.buy(seat, BREWERS[role])
            await self.offer_vial(seat)
        elif role == "warlock" and full:
            await self.cast(seat, self.spell)
        elif role == "warlock":
            goods["gold"] += 1
        elif role in COLLECTORS and full:
            await self.collect(seat, role)
        elif role in COLLECTORS:
            self.eased[seat] = True

    async def offer_vial(self, seat: int) -> None:
        """Let a seat pay one more ingredient for a vial."""
        goods = self.goods[seat]
        if self.ingredients(seat):
            color = await self.choose(
                seat,
                {**{name: color for name, color in PAYMENTS.items() if goods[color]}, "skip": None},
                kind="pay",
            )
            if color is not None:
                goods[color] -= 1
                self.points[seat] += 1

    # Collecting

    async def collect(self, collector: int, role: str) -> None:
        """Have the others pay onto a role's pile, which wins a shelf once it is large enough."""
        for seat in self.after(collector):
            await self.pay_onto_pile(seat, role, self.owed(seat, role))
        shelf = self.shelves[role][self.won[role]]
        if (shortfall := shelf.threshold - self.piles[role]) > 0:
            if self.wealth(collector, role) < shortfall:
                return
            if await self.choose(collector, ("top up", "skip"), kind="top_up") == "skip":
                return
            await self.pay_onto_pile(collector, role, shortfall)
        self.win(collector, role, shelf)
        self.piles[role] = 0

    def owed(self, seat: int, role: str) -> int:
        """Give a seat's share: a third of its gold, or a quarter of its ingredients."""
        share = self.wealth(seat, role) // (3 if role == "cutpurse" else 4)
        return share - 1 if share and self.eased[seat] else share

    def wealth(self, seat: int, role: str) -> int:
        """Count what a seat has of the goods that a role collects."""
        return self.goods[seat]["gold"] if role == "cutpurse" else self.ingredients(seat)

    async def pay_onto_pile(self, seat: int, role: str, amount: int) -> None:
        """Move goods onto a role's pile."""
        for _ in range(amount):
            if role == "cutpurse":
                self.goods[seat]["gold"] -= 1
            else:
                await self.pay(seat, 1)
            self.piles[role] += 1

    # Spells

    def can_cast(self, seat: int, spell: str) -> bool:
        """Tell whether a seat meets the condition of a spell."""
        if spell == "optio":
            return any(self.can_buy(seat, metal) for metal in METALS)
        if spell in VIAL_SPELLS:
            return self.goods[seat][VIAL_SPELLS[spell]] >= 1
        if spell in CAULDRON_SPELLS:
            metal = CAULDRON_SPELLS[spell]
            return self.has_top(metal) and self.ingredients(seat) >= sum(self.top(metal).cost)
        return True

    async def cast(self, seat: int, spell: str) -> None:
        """Carry out a spell."""
        if spell == "copia":
            await self.take(seat, 3)
        elif spell == "optio":
            metal = await self.choose(
                seat, named("buy", [each for each in METALS if self.can_buy(seat, each)])
            )
            self.buy(seat, metal)
        elif spell in VIAL_SPELLS:
            self.goods[seat][VIAL_SPELLS[spell]] -= 1
            self.points[seat] += 2
        elif spell in CAULDRON_SPELLS:
            metal = CAULDRON_SPELLS[spell]
            await self.pay(seat, sum(self.top(metal).cost))
            self.win(seat, metal, self.top(metal))

    # Goods and potion cards

    def ingredients(self, seat: int) -> int:
        """Count a seat's ingredients."""
        goods = self.goods[seat]
        return goods["red"] + goods["white"] + goods["green"]

    async def pay(self, seat: int, times: int) -> None:
        """Let a seat give up ingredients of its choice."""
        goods = self.goods[seat]
        for _ in range(times):
            color = await self.choose(seat, {name: color for name, color in PAYMENTS.items() if goods[color]})
            goods[color] -= 1

    async def take(self, seat: int, times: int) -> None:
        """Let a seat gain ingredients of its choice."""
        for _ in range(times):
            color = await self.choose(seat, GAINS)
            self.goods[seat][color] += 1

    def has_top(self, metal: str) -> bool:
        """Tell whether a stack has a cauldron left."""
        return self.won[metal] < len(self.cauldrons[metal])

    def top(self, metal: str) -> Cauldron:
        """Give the top cauldron of a stack."""
        return self.cauldrons[metal][self.won[metal]]

    def can_buy(self, seat: int, metal: str) -> bool:
        """Tell whether a seat has the cost of a stack's top cauldron."""
        if not self.has_top(metal):
            return False
        goods, (red, white, green) = self.goods[seat], self.top(metal).cost
        return goods["red"] >= red and goods["white"] >= white and goods["green"] >= green

    def buy(self, seat: int, metal: str) -> None:
        """Pay for a stack's top cauldron, and win it."""
        cauldron = self.top(metal)
        for color, count in zip(COLORS, cauldron.cost, strict=True):
            self.goods[seat][color] -= count
        self.win(seat, metal, cauldron)

    def win(self, seat: int, stack: str, card: Cauldron | Shelf) -> None:
        """Give a seat the top card of a stack."""
        self.won[stack] += 1
        self.points[seat] += card.points
        self.ravens += card.raven
