"""Witch's Brew: pick five roles in secret, then gamble on a full action or settle for a favor."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from witchcore._base.exports import pickled_from
from witchcore._games.witchs_brew.spec import SPEC
from witchcore.rules.language import Win, named
from witchcore.rules.position import Position, Steps, ask, choose, draw
from witchcore.rules.reference import Game

COLORS = ("red", "white", "green")
METALS = ("copper", "iron", "silver")

GATHERERS = {"wolf_keeper": "red", "snake_hunter": "white", "herb_collector": "green"}
BREWERS = {"wizard": "copper", "witch": "iron", "druid": "silver"}
COLLECTORS = ("cutpurse", "begging_monk")
ROLES = (*GATHERERS, "alchemist", "fortune_teller", "assistant", *BREWERS, "warlock", *COLLECTORS)

VIAL_SPELLS = {"lupus": "red", "serpens": "white", "herba": "green"}
CAULDRON_SPELLS = {"magus": "copper", "strix": "iron", "sanatio": "silver"}
SPELLS = ("copia", "optio", *VIAL_SPELLS, *CAULDRON_SPELLS)

HAND_SIZE = 5


class Cauldron(NamedTuple):
    """A potion card that is bought with ingredients."""

    cost: Counter[str]
    points: int
    raven: bool


class Shelf(NamedTuple):
    """A potion card that is won when its role's pile reaches the threshold."""

    threshold: int
    points: int
    raven: bool


@pickled_from("witchcore._stored")
class WitchsBrew(Position):
    """A game of Witch's Brew. Vials are kept as the points that they are worth."""

    defaults = SPEC.defaults

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.max_sets: int = game.options["max_sets"]
        self.ravens_to_end: int = game.options["ravens_to_end"]
        self.bars_per_set = 5 - game.players if game.options["barred_roles"] else 0
        self.cauldrons = {
            metal: [Cauldron(Counter(card["cost"]), card["points"], card["raven"]) for card in stack]
            for metal, stack in game.cards["cauldrons"].items()
        }
        self.shelves = {
            role: [Shelf(card["threshold"], card["points"], card["raven"]) for card in stack]
            for role, stack in game.cards["shelves"].items()
        }
        self.piles = dict.fromkeys(COLLECTORS, 0)
        self.goods = [Counter(red=1, white=1, green=1, gold=2) for _ in self.seats]
        self.points = [0 for _ in self.seats]
        self.hands = [set[str]() for _ in self.seats]
        self.ravens = 0
        self.unseen_books = Counter(SPELLS)
        self.spells_seen: list[str] = []
        self.spell = ""
        self.bar_deck = Counter[str]()
        self.barred: list[str] = []
        self.holder = 0
        self.eased: set[int] = set()

    @staticmethod
    def actions(options: Mapping[str, Any]) -> list[str]:
        """List the names of all decisions, in the order of their ids."""
        return [
            *named("pick", ROLES),
            *named("lead", ROLES),
            *("claim", "favor", "use", "skip", "top up"),
            *named("pay", COLORS),
            *named("take", COLORS),
            *named("buy", METALS),
        ]

    @staticmethod
    def outcomes(options: Mapping[str, Any]) -> list[str]:
        """List the names of all chance outcomes, in the order of their ids."""
        return [*named("spell", SPELLS), *named("bar", ROLES)]

    def play(self) -> Steps[Win]:
        """Play sets until four ravens are won."""
        for sets_played in range(self.max_sets):
            if self.unseen_books.total():
                self.spells_seen.append((yield from draw("spell", self.unseen_books)))
            self.spell = self.spells_seen[sets_played % len(SPELLS)]
            yield from self._bar_roles()
            for seat in self.seats:
                yield from self._pick_hand(seat)
            while any(self.hands):
                yield from self._round()
            if self.ravens >= self.ravens_to_end:
                return Win(self._best_seats())
        return Win(self._best_seats(), truncated=True)

    def _bar_roles(self) -> Steps[None]:
        self.barred = []
        for _ in range(self.bars_per_set):
            if not self.bar_deck.total():
                self.bar_deck.update(ROLES)
            self.barred.append((yield from draw("bar", self.bar_deck)))

    def _pick_hand(self, seat: int) -> Steps[None]:
        hand = self.hands[seat]
        while len(hand) < HAND_SIZE:
            free = [role for role in ROLES if role not in hand and role not in self.barred]
            hand.add((yield from choose(seat, named("pick", free))))

    def _round(self) -> Steps[None]:
        leader = next(seat for seat in [self.holder, *self.after(self.holder)] if self.hands[seat])
        role = yield from choose(leader, named("lead", self.hands[leader]))
        self.hands[leader].remove(role)
        self.holder = leader
        for seat in self.after(leader):
            if role in self.hands[seat]:
                self.hands[seat].remove(role)
                if (yield from ask(seat, "claim", "favor")) == "claim":
                    self.holder = seat
                else:
                    yield from self._resolve(seat, role, full=False)
        yield from self._resolve(self.holder, role, full=True)
        self.eased.clear()

    def _best_seats(self) -> tuple[int, ...]:
        scores = [(self.points[seat], self.goods[seat].total()) for seat in self.seats]
        return tuple(seat for seat in self.seats if scores[seat] == max(scores))

    # Roles

    def _can_use(self, seat: int, role: str, full: bool) -> bool:
        gold = self.goods[seat]["gold"]
        if role == "alchemist":
            return self._ingredients(seat) >= 1
        if role in ("fortune_teller", "assistant"):
            return gold >= 1
        if role in BREWERS:
            return self._can_buy(seat, BREWERS[role]) and (full or gold >= 2)
        if role == "warlock" and full:
            return self._can_cast(seat)
        if role in COLLECTORS:
            return bool(self.shelves[role])
        return True

    def _resolve(self, seat: int, role: str, full: bool) -> Steps[None]:
        """Offer a seat the full action of a role, or its favor."""
        if not self._can_use(seat, role, full) or (yield from ask(seat, "use", "skip")) == "skip":
            return
        goods = self.goods[seat]
        if role in GATHERERS:
            goods[GATHERERS[role]] += 3 if full else 1
        elif role == "alchemist":
            yield from self._pay(seat, 1)
            goods["gold"] += 5 if full else 2
        elif role == "fortune_teller":
            goods["gold"] -= 1
            self.points[seat] += 2 if full else 1
        elif role == "assistant":
            goods["gold"] -= 1
            yield from self._take(seat, 3 if full else 1)
        elif role in BREWERS:
            goods["gold"] -= 0 if full else 2
            self._buy(seat, BREWERS[role])
            yield from self._offer_vial(seat)
        elif role == "warlock":
            if full:
                yield from self._cast(seat)
            else:
                goods["gold"] += 1
        elif full:
            yield from self._collect(seat, role)
        else:
            self.eased.add(seat)

    def _offer_vial(self, seat: int) -> Steps[None]:
        if payments := self._payments(seat):
            color = yield from choose(seat, {**payments, "skip": None})
            if color is not None:
                self.goods[seat][color] -= 1
                self.points[seat] += 1

    def _collect(self, collector: int, role: str) -> Steps[None]:
        share = 3 if role == "cutpurse" else 4
        for seat in self.after(collector):
            owed = self._wealth(seat, role) // share
            if seat in self.eased:
                owed = max(owed - 1, 0)
            yield from self._pay_onto_pile(seat, role, owed)

        shortfall = self.shelves[role][0].threshold - self.piles[role]
        if shortfall > 0:
            if self._wealth(collector, role) < shortfall:
                return
            if (yield from ask(collector, "top up", "skip")) == "skip":
                return
            yield from self._pay_onto_pile(collector, role, shortfall)
        self._win(collector, self.shelves[role].pop(0))
        self.piles[role] = 0

    def _wealth(self, seat: int, role: str) -> int:
        """Count what a seat has of the goods that this role collects."""
        return self.goods[seat]["gold"] if role == "cutpurse" else self._ingredients(seat)

    def _pay_onto_pile(self, seat: int, role: str, amount: int) -> Steps[None]:
        for _ in range(amount):
            if role == "cutpurse":
                self.goods[seat]["gold"] -= 1
            else:
                yield from self._pay(seat, 1)
            self.piles[role] += 1

    # Spells

    def _can_cast(self, seat: int) -> bool:
        if self.spell == "optio":
            return any(self._can_buy(seat, metal) for metal in METALS)
        if self.spell in VIAL_SPELLS:
            return self.goods[seat][VIAL_SPELLS[self.spell]] >= 1
        if self.spell in CAULDRON_SPELLS:
            stack = self.cauldrons[CAULDRON_SPELLS[self.spell]]
            return bool(stack) and self._ingredients(seat) >= stack[0].cost.total()
        return True

    def _cast(self, seat: int) -> Steps[None]:
        if self.spell == "copia":
            yield from self._take(seat, 3)
        elif self.spell == "optio":
            affordable = [metal for metal in METALS if self._can_buy(seat, metal)]
            self._buy(seat, (yield from choose(seat, named("buy", affordable))))
        elif self.spell in VIAL_SPELLS:
            self.goods[seat][VIAL_SPELLS[self.spell]] -= 1
            self.points[seat] += 2
        else:
            stack = self.cauldrons[CAULDRON_SPELLS[self.spell]]
            yield from self._pay(seat, stack[0].cost.total())
            self._win(seat, stack.pop(0))

    # Goods and potion cards

    def _ingredients(self, seat: int) -> int:
        return sum(self.goods[seat][color] for color in COLORS)

    def _payments(self, seat: int) -> dict[str, str]:
        return named("pay", [color for color in COLORS if self.goods[seat][color]])

    def _pay(self, seat: int, times: int) -> Steps[None]:
        for _ in range(times):
            color = yield from choose(seat, self._payments(seat))
            self.goods[seat][color] -= 1

    def _take(self, seat: int, times: int) -> Steps[None]:
        for _ in range(times):
            color = yield from choose(seat, named("take", COLORS))
            self.goods[seat][color] += 1

    def _can_buy(self, seat: int, metal: str) -> bool:
        stack = self.cauldrons[metal]
        return bool(stack) and stack[0].cost <= self.goods[seat]

    def _buy(self, seat: int, metal: str) -> None:
        cauldron = self.cauldrons[metal].pop(0)
        self.goods[seat].subtract(cauldron.cost)
        self._win(seat, cauldron)

    def _win(self, seat: int, card: Cauldron | Shelf) -> None:
        self.points[seat] += card.points
        self.ravens += card.raven
