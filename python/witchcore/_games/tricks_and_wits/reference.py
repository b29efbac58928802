"""Hocus Pocus: Tricks & Wits: two teams hunt a book among face-down cards for six rounds."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from witchcore._base.exports import pickled_from
from witchcore._games.tricks_and_wits.spec import SPEC
from witchcore.rules.language import Win, named
from witchcore.rules.position import Position, Steps, ask, choose, draw, lot
from witchcore.rules.reference import Game

CARDS = {"book": 1, "special": 2, "trick": 4, "broom": 2, "mop": 2, "vacuum": 2}
PAIRS = ("broom", "mop", "vacuum")
VERBS = ("mark", "peek", "reveal", "shuffle", "push", "swap", "take")
TEAMS = ("kids", "witches")
ROWS = ("a", "b", "c")
NUMBERS = range(1, 37)
FACES = range(1, 7)

HAND_SIZE = 3
ROW_SIZE = 5
STASH_SIZE = 3
TOKENS = 4
TRICK_ROLLS_PER_TURN = 8


@dataclass
class Card:
    """A Hocus Pocus card, and whether a token lies on it."""

    kind: str
    marked: bool = False


class Slot(NamedTuple):
    """A place in a row, or in the stash of `owner`."""

    cards: list[Card]
    place: int
    owner: int | None = None

    @property
    def card(self) -> Card:
        """The card that lies here."""
        return self.cards[self.place]

    def pop(self) -> Card:
        """Take the card away; the others close up."""
        return self.cards.pop(self.place)


@pickled_from("witchcore._stored")
class TricksAndWits(Position):
    """A game of Tricks & Wits."""

    defaults = SPEC.defaults

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.talk: bool = game.options["talk"]
        self.pairs_leave: str = game.options["pairs_leave"]
        kids = 1 if game.players == 2 or game.options["lone"] == "kids" else 2
        self.teams = ["kids" if seat < kids else "witches" for seat in self.seats]
        action_cards = game.cards["actions"]
        self.verbs = {card["number"]: card["verbs"] for team in TEAMS for card in action_cards[team]}
        self.die: list[str] = game.cards["rolls"]["die"]
        self.shadow: list[str] = game.cards["rolls"]["shadow"]
        self.decks = {team: Counter(card["number"] for card in action_cards[team]) for team in TEAMS}
        self.discards = {team: Counter[int]() for team in TEAMS}
        self.center = {row: list[Card]() for row in ROWS}
        self.stashes = [list[Card]() for _ in self.seats]
        self.trick_rolls = 0

    @staticmethod
    def actions(options: Mapping[str, Any]) -> list[str]:
        """List the names of all decisions, in the order of their ids."""
        return [
            *named("play", NUMBERS),
            *VERBS,
            "skip",
            *named("say", CARDS),
            *("shadow first", "card first", "pair", "end", "left", "right"),
            *named("row", ROWS),
            *(f"center {row}{place + 1}" for row in ROWS for place in range(ROW_SIZE)),
            *(f"stash +{k} {place + 1}" for k in range(options["players"]) for place in range(STASH_SIZE)),
        ]

    @staticmethod
    def outcomes(options: Mapping[str, Any]) -> list[str]:
        """List the names of all chance outcomes, in the order of their ids."""
        return [*named("card", CARDS), *named("deal", NUMBERS), *named("roll", FACES)]

    def play(self) -> Steps[Win]:
        """Lay out the cards and play the six rounds, each with its own shadow action."""
        pile = Counter(CARDS)
        for seat in self.seats:
            yield from _lay_out(pile, self.stashes[seat], 2 if self._is_alone(seat) else 1)
        for row in self.center.values():
            yield from _lay_out(pile, row, 3)

        for shadow_verb in self.shadow:
            played = yield from self._play_action_cards()
            for number, seat in sorted(played.items()):
                yield from self._turn(seat, self.verbs[number], shadow_verb)
        return Win(self._winning_team())

    def _play_action_cards(self) -> Steps[dict[int, int]]:
        """Deal the hands, and give the seat that played each number."""
        hands = [list[int]() for _ in self.seats]
        for hand, team in zip(hands, self.teams, strict=True):
            for _ in range(HAND_SIZE):
                if not self.decks[team].total():
                    self.decks[team], self.discards[team] = self.discards[team], Counter()
                hand.append((yield from draw("deal", self.decks[team])))
        played = {}
        for seat, hand in enumerate(hands):
            number = yield from choose(seat, named("play", hand))
            played[number] = seat
            self.discards[self.teams[seat]].update(hand)
        return played

    def _turn(self, seat: int, verbs: list[str], shadow_verb: str) -> Steps[None]:
        self.trick_rolls = 0
        if not self._is_alone(seat):
            if self.talk and (yield from ask(seat, "skip", *named("say", CARDS))) != "skip":
                yield from choose(seat, self._all_slots(seat))
            yield from self._action(seat, verbs)
        elif (yield from ask(seat, "shadow first", "card first")) == "shadow first":
            yield from self._action(seat, [shadow_verb])
            yield from self._action(seat, verbs)
        else:
            yield from self._action(seat, verbs)
            yield from self._action(seat, [shadow_verb])
        yield from self._show_pairs(seat)

    def _show_pairs(self, seat: int) -> Steps[None]:
        stash = self.stashes[seat]
        while len(stash) >= 2:
            kind = next((kind for kind in PAIRS if self._count(seat, kind) == 2), None)
            choices = ("end",) if kind is None else ("pair", "end")
            if (yield from ask(seat, *choices)) == "end":
                return
            if self.pairs_leave == "first":
                self._remove_pair(kind)
            yield from self._roll(seat)
            yield from self._roll(seat)
            if self.pairs_leave == "last":
                self._remove_pair(kind)

    def _remove_pair(self, kind: str | None) -> None:
        """Take both cards of a kind out of the game with their tokens, wherever they lie."""
        for cards in (*self.center.values(), *self.stashes):
            cards[:] = [card for card in cards if card.kind != kind]

    def _winning_team(self) -> tuple[int, ...]:
        for kind in ("special", "book"):
            for holder in self.seats:
                if self._count(holder, kind) == CARDS[kind]:
                    return tuple(seat for seat in self.seats if self.teams[seat] == self.teams[holder])
        return ()

    # Actions

    def _roll(self, seat: int) -> Steps[None]:
        face = yield from lot("roll", FACES)
        yield from self._action(seat, [self.die[face - 1]])

    def _action(self, seat: int, verbs: Iterable[str]) -> Steps[None]:
        possible = {verb for verb in verbs if self._is_possible(seat, verb)}
        match (yield from ask(seat, *possible, "skip")):
            case "mark":
                yield from self._mark(seat)
            case "peek" | "reveal":
                yield from self._choose_card(seat, self._all_slots(seat))
            case "shuffle":
                yield from _mix(self.stashes[seat])
            case "push":
                yield from self._push(seat)
            case "swap":
                yield from self._swap(seat)
            case "take":
                yield from self._take(seat)

    def _is_possible(self, seat: int, verb: str) -> bool:
        match verb:
            case "mark":
                return self.teams[seat] == "kids" and len(_marked(self._all_slots(seat))) < TOKENS
            case "shuffle":
                return len(self.stashes[seat]) >= 2
            case "push":
                return any(self.stashes)
            case "take":
                return any(self.center.values())
            case _:
                return True

    def _mark(self, seat: int) -> Steps[None]:
        bare = {name: slot for name, slot in self._all_slots(seat).items() if not slot.card.marked}
        slot = yield from choose(seat, bare)
        slot.card.marked = True

    def _push(self, seat: int) -> Steps[None]:
        slot = yield from self._choose_card(seat, self._stash_slots(seat, self.seats))
        tricked = self._trick_owners(seat, [slot])
        row = yield from self._choose_row(seat)
        row.append(slot.pop())
        yield from _mix(row)
        yield from self._roll_for_tricks(tricked)

    def _swap(self, seat: int) -> Steps[None]:
        slots = self._all_slots(seat)
        first = yield from self._choose_card(seat, slots)
        second = yield from choose(seat, {name: slot for name, slot in slots.items() if slot is not first})
        if self.teams[seat] == "witches":
            second.card.marked = False
        tricked = self._trick_owners(seat, [first, second])
        first.cards[first.place], second.cards[second.place] = second.card, first.card
        yield from self._roll_for_tricks(tricked)

    def _take(self, seat: int) -> Steps[None]:
        stash = self.stashes[seat]
        if len(stash) == self._stash_size(seat):
            put_back = yield from choose(seat, self._stash_slots(seat, [seat]))
            row = yield from self._choose_row(seat)
            row.append(put_back.pop())
        slot = yield from self._choose_card(seat, self._center_slots())
        if stash and (yield from ask(seat, "left", "right")) == "left":
            stash.insert(0, slot.pop())
        else:
            stash.append(slot.pop())

    def _choose_card(self, seat: int, slots: dict[str, Slot]) -> Steps[Slot]:
        """Choose the card to act on. A Witch must choose a marked one if she can, and clears it."""
        if self.teams[seat] == "kids":
            return (yield from choose(seat, slots))
        slot = yield from choose(seat, _marked(slots) or slots)
        slot.card.marked = False
        return slot

    def _choose_row(self, seat: int) -> Steps[list[Card]]:
        with_room = [row for row in ROWS if len(self.center[row]) < ROW_SIZE]
        return self.center[(yield from choose(seat, named("row", with_room)))]

    def _trick_owners(self, mover: int, slots: list[Slot]) -> list[int]:
        """List the mover's opponents whose Tricks lie in these slots."""
        owners = [slot.owner for slot in slots if slot.owner is not None and slot.card.kind == "trick"]
        return [owner for owner in owners if self.teams[owner] != self.teams[mover]]

    def _roll_for_tricks(self, owners: list[int]) -> Steps[None]:
        for owner in owners:
            if self.trick_rolls < TRICK_ROLLS_PER_TURN:
                self.trick_rolls += 1
                yield from self._roll(owner)

    # Seats and places

    def _is_alone(self, seat: int) -> bool:
        return self.teams.count(self.teams[seat]) == 1

    def _stash_size(self, seat: int) -> int:
        return STASH_SIZE - 1 if len(self.seats) == 3 and not self._is_alone(seat) else STASH_SIZE

    def _count(self, seat: int, kind: str) -> int:
        return sum(card.kind == kind for card in self.stashes[seat])

    def _center_slots(self) -> dict[str, Slot]:
        return {
            f"center {row}{place + 1}": Slot(cards, place)
            for row, cards in self.center.items()
            for place in range(len(cards))
        }

    def _stash_slots(self, seat: int, owners: Iterable[int]) -> dict[str, Slot]:
        return {
            f"stash +{self.distance(seat, owner)} {place + 1}": Slot(self.stashes[owner], place, owner)
            for owner in owners
            for place in range(len(self.stashes[owner]))
        }

    def _all_slots(self, seat: int) -> dict[str, Slot]:
        return self._center_slots() | self._stash_slots(seat, self.seats)


def _marked(slots: dict[str, Slot]) -> dict[str, Slot]:
    return {name: slot for name, slot in slots.items() if slot.card.marked}


def _lay_out(pile: Counter[str], cards: list[Card], count: int) -> Steps[None]:
    for _ in range(count):
        cards.append(Card((yield from draw("card", pile))))


def _mix(cards: list[Card]) -> Steps[None]:
    pile = Counter(card.kind for card in cards)
    cards.clear()
    yield from _lay_out(pile, cards, pile.total())
