"""The rules of Brew & Fool."""

from typing import Any

from witchcore._base.exports import pickled_from
from witchcore._games.brew_and_fool.spec import INGREDIENTS, SPEC
from witchcore.rules.boxed import BoxedRules, first_card
from witchcore.rules.language import NOBODY, Pile, Win, named


@pickled_from("witchcore.reference")
class BrewAndFool(BoxedRules):
    """Give the Royal Alchemist an ingredient, or fool them and risk a fine. A full cauldron wins."""

    _spec = SPEC
    #: Every other kind in the deck is a spell.
    ingredients = INGREDIENTS
    fine = 2
    potion_size = 10
    potion_kinds = 6

    players: int = 4
    emblem: str = "lot"
    hand: int = 5
    draws: int = 2
    deposits: int = 2
    max_rounds: int = 200
    alike_to_win: int = 7

    def setup(self) -> None:
        """Make the piles. There is a Sabotage card for each seat but the Royal."""
        kinds = [*self.cards["deck"]]
        self.actions = [
            *named("play", [*kinds, "sabotage"]),
            *named("give", kinds),
            *named("spoil", self.ingredients),
            *named("deposit", self.ingredients),
            "skip",
            *(f"target +{places}" for places in range(1, self.players)),
        ]
        self.outcomes = [*named("card", kinds), *named("emblem", self.seats)]
        self.max_decisions = 200 * self.max_rounds
        self.deck = Pile(self.cards["deck"], seen_by=NOBODY)
        self.discards = Pile()
        self.sabotages = Pile({"sabotage": self.players - 1})
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self.cauldrons = [Pile() for _ in self.seats]
        #: A played card lies face down, and then face up until it has had its effect.
        self.sealed = [Pile(seen_by=seat) for seat in self.seats]
        self.shown = [Pile() for _ in self.seats]
        self.played: list[Any] = [None for _ in self.seats]
        self.round = 0
        self.royal: int | None = None
        self.target: int | None = None

    async def play(self) -> Win:
        """Deal the hands, and play rounds until a cauldron wins."""
        for seat in self.seats:
            await self.draw(seat, self.hand)
        while self.round < self.max_rounds:
            self.next_turn()
            self.round += 1
            self.royal, self.played = None, [None for _ in self.seats]
            self.royal = royal = await self.choose_royal()
            if self.has_potion(royal):
                return Win(royal, "potion")
            for seat in self.from_royal(royal):
                await self.draw(seat, self.draws)
            await self.serve(royal)
            for seat in self.from_royal(royal):
                if why := await self.deposit(seat):
                    return Win(seat, why)
        return Win(why="max_rounds", truncated=True)

    async def choose_royal(self) -> int:
        """Give the Royal of this round."""
        if self.emblem == "lot":
            return await self.lot(named("emblem", self.seats))
        return (self.round - 1) % self.players

    def from_royal(self, royal: int) -> tuple[int, ...]:
        """Give all seats in the order in which they draw and deposit."""
        return (royal, *self.after(royal))

    async def draw(self, seat: int, count: int) -> None:
        """Draw cards, for as long as the deck or the discards have any."""
        for _ in range(count):
            if not self.deck:
                self.discards.move_all(self.deck)
                if not self.deck:
                    return
            await self.deal(self.deck, self.hands[seat], kind="card")

    # Serving the Royal

    async def serve(self, royal: int) -> None:
        """Let the others play their cards, and settle what follows."""
        others = self.after(royal)
        for seat in others:
            await self.seal(seat)
        for seat in others:
            self.reveal(seat)
        given = sum(card in self.ingredients for card in self.played)
        for seat in others:
            if self.played[seat] in self.ingredients:
                self.shown[seat].move_all(self.discards if given == len(others) else self.hands[royal])
        if self.are_fools_fined(given, len(others)):
            for seat in others:
                if self.played[seat] not in self.ingredients:
                    await self.pay_fine(seat, royal)
        for seat in others:
            if self.shown[seat]:
                await self.cast(seat, self.played[seat])
                self.target = None
                self.shown[seat].move_all(self.discards)

    async def seal(self, seat: int) -> None:
        """Let a seat play a card face down. Its Sabotage card is in its hand for this choice alone."""
        self.sabotages.move("sabotage", self.hands[seat])
        await self.choose_card(seat, "play", self.hands[seat], self.sealed[seat])

    def reveal(self, seat: int) -> None:
        """Turn a seat's card up, and put its Sabotage card away."""
        self.sealed[seat].move_all(self.shown[seat])
        self.played[seat] = card = first_card(self.shown[seat])
        (self.shown if card == "sabotage" else self.hands)[seat].move("sabotage", self.sabotages)

    def are_fools_fined(self, given: int, played: int) -> bool:
        """Tell whether so few of the played cards are ingredients that the other players pay."""
        return 2 * given < played

    async def pay_fine(self, seat: int, royal: int) -> None:
        """Give the Royal cards of the seat's own choice."""
        for _ in range(self.fine):
            if self.hands[seat]:
                await self.choose_card(seat, "give", self.hands[seat], self.hands[royal])

    # Spells

    async def cast(self, seat: int, spell: str) -> None:
        """Carry out a spell."""
        match spell:
            case "steal":
                await self.steal(seat)
            case "spoil":
                await self.spoil(seat)
            case "scry":
                await self.scry(seat)
            case "conjure":
                await self.conjure(seat)
            case _:
                raise NotImplementedError("the deck has a spell that cast does not know.")

    async def steal(self, seat: int) -> None:
        """Take a random card from another hand."""
        if (target := await self.aim(seat, self.hands)) is not None:
            await self.deal(self.hands[target], self.hands[seat], kind="card")

    async def spoil(self, seat: int) -> None:
        """Discard an ingredient from another cauldron."""
        if (target := await self.aim(seat, self.cauldrons)) is not None:
            await self.choose_card(seat, "spoil", self.cauldrons[target], self.discards)

    async def scry(self, seat: int) -> None:
        """Look at another hand."""
        if (target := await self.aim(seat, self.hands)) is not None:
            self.show(self.hands[target], to=seat)

    async def conjure(self, seat: int) -> None:
        """Draw two cards."""
        await self.draw(seat, 2)

    async def aim(self, seat: int, piles: list[Pile]) -> int | None:
        """Choose another seat whose pile has a card, if there is one."""
        if any(piles[other] for other in self.after(seat)):
            self.target = await self.choose(
                seat,
                {
                    f"target +{self.distance(seat, other)}": other
                    for other in self.after(seat)
                    if piles[other]
                },
            )
        return self.target

    # Cauldrons

    async def deposit(self, seat: int) -> str | None:
        """Let a seat make its deposits, and say why it wins, if it does."""
        hand, cauldron = self.hands[seat], self.cauldrons[seat]
        for _ in range(self.deposits):
            if not hand:
                break
            card = await self.choose(
                seat,
                {**named("deposit", [card for card in hand if card in self.ingredients]), "skip": None},
                kind="deposit",
            )
            if card is None:
                break
            hand.move(card, cauldron)
            if cauldron.count(card) >= self.alike_to_win:
                return "seven_of_a_kind"
            if seat == self.royal and self.has_potion(seat):
                return "potion"
        return None

    def has_potion(self, seat: int) -> bool:
        """Tell whether a seat's cauldron wins if it is the Royal."""
        cauldron = self.cauldrons[seat]
        if len(cauldron) < self.potion_size:
            return False
        return sum(kind in cauldron for kind in self.ingredients) >= self.potion_kinds
