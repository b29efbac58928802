"""Brew & Fool: give the Royal Alchemist an ingredient, or fool them and risk the King's fine."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from witchcore._base.exports import pickled_from
from witchcore._games.brew_and_fool.spec import SPEC
from witchcore.rules.language import Win, named
from witchcore.rules.position import Position, Steps, choose, draw, lot, present
from witchcore.rules.reference import Game

INGREDIENTS = ("amber", "brimstone", "coral", "dew", "ember", "fern", "garnet", "hemlock")
SPELLS = ("steal", "spoil", "scry", "conjure")
KINDS = (*INGREDIENTS, *SPELLS)

FINE = 2
CONJURED_CARDS = 2
ROYAL_INGREDIENTS = 10
ROYAL_KINDS = 6


@pickled_from("witchcore._stored")
class BrewAndFool(Position):
    """A game of Brew & Fool."""

    defaults = SPEC.defaults

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.options = game.options
        self.deck = Counter({kind: game.cards["deck"][kind] for kind in KINDS})
        self.discards = Counter[str]()
        self.hands = [Counter[str]() for _ in self.seats]
        self.cauldrons = [Counter[str]() for _ in self.seats]
        self.royal = 0

    @staticmethod
    def actions(options: Mapping[str, Any]) -> list[str]:
        """List the names of all decisions, in the order of their ids."""
        return [
            *named("play", [*KINDS, "sabotage"]),
            *named("give", KINDS),
            *named("spoil", INGREDIENTS),
            *named("deposit", INGREDIENTS),
            "skip",
            *(f"target +{k}" for k in range(1, options["players"])),
        ]

    @staticmethod
    def outcomes(options: Mapping[str, Any]) -> list[str]:
        """List the names of all chance outcomes, in the order of their ids."""
        return [*named("card", KINDS), *named("emblem", range(options["players"]))]

    def play(self) -> Steps[Win]:
        """Deal the hands and play rounds until a cauldron wins."""
        for seat in self.seats:
            yield from self._draw(seat, self.options["hand"])

        for rounds_played in range(self.options["max_rounds"]):
            if self.options["emblem"] == "lot":
                self.royal = yield from lot("emblem", self.seats)
            else:
                self.royal = rounds_played % len(self.seats)
            if self._has_won(self.royal):
                return Win((self.royal,))

            everyone = [self.royal, *self.after(self.royal)]
            for seat in everyone:
                yield from self._draw(seat, self.options["draws"])
            yield from self._serve_the_royal()
            for seat in everyone:
                if (yield from self._deposit(seat)):
                    return Win((seat,))
        return Win(truncated=True)

    def _serve_the_royal(self) -> Steps[None]:
        played = {}
        for seat in self.after(self.royal):
            played[seat] = yield from choose(seat, named("play", [*present(self.hands[seat]), "sabotage"]))
        for seat, card in played.items():
            if card != "sabotage":
                self.hands[seat][card] -= 1

        ingredients = [card for card in played.values() if card in INGREDIENTS]
        fools = [seat for seat, card in played.items() if card not in INGREDIENTS]
        if fools:
            self.hands[self.royal].update(ingredients)
        else:
            self.discards.update(ingredients)

        if len(ingredients) < len(fools):
            for seat in fools:
                yield from self._fine(seat)
        for seat, card in played.items():
            if card in SPELLS:
                yield from self._cast(seat, card)
                self.discards[card] += 1

    def _fine(self, seat: int) -> Steps[None]:
        hand = self.hands[seat]
        for _ in range(min(FINE, hand.total())):
            card = yield from choose(seat, named("give", present(hand)))
            hand[card] -= 1
            self.hands[self.royal][card] += 1

    def _cast(self, seat: int, spell: str) -> Steps[None]:
        if spell == "conjure":
            yield from self._draw(seat, CONJURED_CARDS)
            return
        piles = self.cauldrons if spell == "spoil" else self.hands
        targets = {
            f"target +{self.distance(seat, other)}": piles[other]
            for other in self.after(seat)
            if piles[other].total()
        }
        if not targets:
            return
        # A scry ends with this choice: looking at a hand moves no card.
        pile = yield from choose(seat, targets)
        if spell == "steal":
            card = yield from draw("card", pile)
            self.hands[seat][card] += 1
        elif spell == "spoil":
            card = yield from choose(seat, named("spoil", present(pile)))
            pile[card] -= 1
            self.discards[card] += 1

    def _deposit(self, seat: int) -> Steps[bool]:
        """Let a seat make its deposits, and tell whether one of them wins the game."""
        hand = self.hands[seat]
        for _ in range(self.options["deposits"]):
            if not hand.total():
                break
            deposits = named("deposit", [kind for kind in INGREDIENTS if hand[kind]])
            card = yield from choose(seat, {**deposits, "skip": None})
            if card is None:
                break
            hand[card] -= 1
            self.cauldrons[seat][card] += 1
            if self._has_won(seat):
                return True
        return False

    def _has_won(self, seat: int) -> bool:
        cauldron = self.cauldrons[seat]
        is_potion = cauldron.total() >= ROYAL_INGREDIENTS and len(present(cauldron)) >= ROYAL_KINDS
        return (seat == self.royal and is_potion) or self.options["alike_to_win"] in cauldron.values()

    def _draw(self, seat: int, count: int) -> Steps[None]:
        for _ in range(count):
            if not self.deck.total():
                self.deck, self.discards = self.discards, Counter()
            if self.deck.total():
                card = yield from draw("card", self.deck)
                self.hands[seat][card] += 1
