"""The rules of Hocus Pocus: Tricks & Wits."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from witchcore._base.exports import pickled_from
from witchcore._games.tricks_and_wits.spec import HIGHEST_NUMBER, SPEC, TEAMS
from witchcore.rules.boxed import BoxedRules, first_card
from witchcore.rules.language import NOBODY, Pile, Win, named

#: A place for one face-down card, such as "center b2" or "seat 1 card 2".
Slot: TypeAlias = str
#: The slots of a row or a stash, from the left.
Line: TypeAlias = tuple[Slot, ...]

CARDS = {"book": 1, "special": 2, "trick": 4, "broom": 2, "mop": 2, "vacuum": 2}
VERBS = ("mark", "peek", "reveal", "shuffle", "push", "swap", "take")
NUMBERS = range(1, HIGHEST_NUMBER + 1)
FACES = named("roll", range(1, 7))
SAYINGS = named("say", CARDS)
ROWS = ("a", "b", "c")
ROW_SIZE = 5
STASH_SIZE = 3
#: Where one card of a swap is while the other moves.
ALOFT = "aloft"


@pickled_from("witchcore.reference")
class TricksAndWits(BoxedRules):
    """Two teams hunt a book among face-down cards for six rounds."""

    _spec = SPEC
    pairs: tuple[str, ...] = ("broom", "mop", "vacuum")
    hand_size = 3
    tokens = 4
    trick_rolls_per_turn = 8

    players: int = 4
    lone: str = "witches"
    talk: bool = False
    pairs_leave: str = "first"

    teams: Sequence[str]

    def setup(self) -> None:
        """Seat the teams, and make their decks and the slots."""
        kids = 1 if self.players == 2 or self.lone == "kids" else 2
        self.teams = tuple("kids" if seat < kids else "witches" for seat in self.seats)
        decks, rolls = self.cards["actions"], self.cards["rolls"]
        self._verbs = {card["number"]: tuple(card["verbs"]) for team in TEAMS for card in decks[team]}
        self._die, self._shadow = (tuple((verb,) for verb in rolls[name]) for name in ("die", "shadow"))
        printed = {verb for verbs in (*self._verbs.values(), *self._die, *self._shadow) for verb in verbs}
        self._all_verbs = (*VERBS, *sorted(printed.difference(VERBS)))
        self.actions = [
            *named("play", NUMBERS),
            *VERBS,
            "skip",
            *SAYINGS,
            *("shadow first", "card first", "pair", "end", "left", "right"),
            *named("row", ROWS),
            *(f"center {row}{place}" for row in ROWS for place in range(1, ROW_SIZE + 1)),
            *(f"stash +{k} {place}" for k in self.seats for place in range(1, STASH_SIZE + 1)),
            *self._all_verbs[len(VERBS) :],
        ]
        self.outcomes = [*named("card", CARDS), *named("deal", NUMBERS), *FACES]

        self.mixed = Pile(CARDS, seen_by=NOBODY)
        self.removed = Pile()
        #: The played cards whose turns are still to come. Naming them here puts the lowest first.
        self.shown = Pile(dict.fromkeys(sorted(self._verbs), 0))
        self.turned = Pile()
        self.decks = {team: Pile([card["number"] for card in decks[team]], seen_by=NOBODY) for team in TEAMS}
        self.discards = {team: Pile(seen_by=NOBODY) for team in TEAMS}
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self.sealed = [Pile(seen_by=seat) for seat in self.seats]
        self.played = [0 for _ in self.seats]
        self._played_by = dict.fromkeys(self._verbs, 0)
        self.set_up_slots()

        self.round = 1
        self.turn: int | None = None
        self.verb: str | None = None
        self.chosen: Slot | None = None
        self.leaving: str | None = None
        #: What each seat has said last, and of the card in which slot.
        self.said: list[str | None] = [None for _ in self.seats]
        self.said_of: list[Slot | None] = [None for _ in self.seats]
        #: The seats that are owed a roll for a Trick. The last one rolls first.
        self.tricked: list[int] = []
        self.trick_rolls = 0

    def set_up_slots(self) -> None:
        """Give each slot a pile for its card, and note which slots get one at the start."""
        self.center = {row: tuple(f"center {row}{n + 1}" for n in range(ROW_SIZE)) for row in ROWS}
        self.stashes = tuple(
            tuple(f"seat {seat} card {n + 1}" for n in range(self.stash_size(seat))) for seat in self.seats
        )
        self._rows = tuple(self.center.values())
        self._lines = (*self.stashes, *self._rows)
        slots = [slot for line in self._lines for slot in line]
        owners = {slot: seat for seat in self.seats for slot in self.stashes[seat]}
        self._owner = {slot: owners.get(slot) for slot in slots}
        self._right = {
            slot: right for line in self._lines for slot, right in zip(line, [*line[1:], None], strict=True)
        }
        #: What each seat calls each slot.
        self._names = [
            {slot: slot for slot in slots}
            | {
                slot: f"stash +{self.distance(seat, owner)} {slot.split()[-1]}"
                for slot, owner in owners.items()
            }
            for seat in self.seats
        ]
        dealt = [row[:3] for row in self._rows]
        dealt += [self.stashes[seat][: 2 if self.is_alone(seat) else 1] for seat in self.seats]
        self.card = {slot: Pile(seen_by=owners.get(slot, NOBODY)) for slot in [*slots, ALOFT]}
        self.filled = {slot: any(slot in line for line in dealt) for slot in self.card}
        self.marked = dict.fromkeys(self.card, False)
        self.tokens_out = 0

    def is_alone(self, seat: int) -> bool:
        """Tell whether a seat has no teammate."""
        return self.teams.count(self.teams[seat]) == 1

    def stash_size(self, seat: int) -> int:
        """Give the most cards that a seat's stash holds."""
        return STASH_SIZE - 1 if self.players == 3 and not self.is_alone(seat) else STASH_SIZE

    async def play(self) -> Win:
        """Lay out the cards and play the rounds, each with its own shadow action."""
        await self.deal_mixed(self._lines)
        for rounds_played in range(len(self._shadow)):
            self.next_turn()
            self.round = rounds_played + 1
            for seat in self.seats:
                await self.deal_hand(seat)
            await self.play_action_cards()
            while self.shown:
                number = self.next_card()
                self.turn = seat = self._played_by[number]
                self.shown.move(number, self.discards[self.teams[seat]])
                self.trick_rolls = 0
                await self.take_turn(seat, number)
            self.turn, self.played = None, [0 for _ in self.seats]
        return self.result()

    def result(self) -> Win:
        """Find the team with both specials in one stash, or else the one with the book."""
        for kind, why in (("special", "specials"), ("book", "book")):
            if team := self.announce(self.team_with_all(kind)):
                return Win([seat for seat in self.seats if self.teams[seat] == team], why)
        return Win(why="no_prize")

    def team_with_all(self, kind: str) -> str | None:
        """Give the team of the seat whose stash has every card of a kind."""
        return next((self.teams[seat] for seat in self.seats if self.count(seat, kind) == CARDS[kind]), None)

    # A round

    async def deal_hand(self, seat: int) -> None:
        """Deal action cards from the deck of the seat's team."""
        deck = self.decks[self.teams[seat]]
        for _ in range(self.hand_size):
            if not deck:
                self.discards[self.teams[seat]].move_all(deck)
            await self.deal(deck, self.hands[seat])

    async def play_action_cards(self) -> None:
        """Let everyone play a card face down. Those are shown, and the others are discarded unseen."""
        for seat in self.seats:
            await self.choose_card(seat, "play", self.hands[seat], self.sealed[seat])
        for seat in self.seats:
            self.sealed[seat].move_all(self.turned)
            self.played[seat] = number = first_card(self.turned)
            self._played_by[number] = seat
            self.turned.move_all(self.shown)
            self.hands[seat].move_all(self.discards[self.teams[seat]])

    def next_card(self) -> Any:
        """Give the played card whose turn comes next, which is the lowest."""
        return first_card(self.shown)

    async def take_turn(self, seat: int, number: int) -> None:
        """Act by the card that was played, and by the shadow too if the seat is alone."""
        if self.talk and not self.is_alone(seat):
            await self.claim(seat)
        first, second = self._verbs[number], self._shadow[self.round - 1]
        if (
            self.is_alone(seat)
            and await self.choose(seat, ("shadow first", "card first"), kind="order") == "shadow first"
        ):
            first, second = second, first
        for verbs in (first, second) if self.is_alone(seat) else (first,):
            await self.act(seat, verbs)
        await self.call_pairs(seat)

    async def claim(self, seat: int) -> None:
        """Let a seat say, truly or not, what one card is."""
        if kind := await self.choose(seat, {"skip": None, **SAYINGS}, kind="say"):
            self.said_of[seat] = await self.choose_slot(seat, self.slots(self._lines), "point")
            self.said[seat] = kind

    # Pairs

    async def call_pairs(self, seat: int) -> None:
        """Let a seat give up a matching pair for two rolls. It is asked even if it has none."""
        while self.has_two(self.stashes[seat]):
            if (
                await self.choose(seat, ("pair", "end") if self.pair_of(seat) else ("end",), kind="pair")
                == "end"
            ):
                return
            self.leaving = kind = self.announce(self.pair_of(seat))
            if self.pairs_leave == "first":
                self.remove_pair(kind)
            else:
                self.show_pair(seat, kind)
            for _ in range(2):
                await self.act(seat, await self.roll())
            if self.pairs_leave == "last":
                self.remove_pair(kind)

    def pair_of(self, seat: int) -> Any:
        """Give the kind of which a seat's stash has a pair, or `None`."""
        return next((kind for kind in self.pairs if self.count(seat, kind) == 2), None)

    def show_pair(self, seat: int, kind: str) -> None:
        """Show everyone the two cards."""
        for slot in self.stashes[seat]:
            if self.announce(kind in self.card[slot]):
                self.show(self.card[slot])

    def remove_pair(self, kind: str) -> None:
        """Take both cards of a kind out of the game with their tokens, wherever they lie."""
        self.leaving = None
        for line in self._lines:
            for slot in reversed(line):
                if self.announce(kind in self.card[slot]):
                    self.card[slot].move_all(self.removed)
                    self.strip(slot)
                    self.close_up(slot)

    # Actions

    async def roll(self) -> tuple[str, ...]:
        """Roll the die, and give the verb on its face."""
        return self._die[await self.lot(FACES) - 1]

    async def act(self, seat: int, verbs: tuple[str, ...]) -> None:
        """Let a seat use one of some verbs, and then play the rolls of all Tricks that this sets off."""
        while True:
            verb = await self.choose(seat, self.verbs_on_offer(seat, verbs), kind="verb")
            if verb != "skip":
                self.verb = verb
                await self.carry_out(seat, verb)
                self.verb = self.chosen = None
            if self.trick_rolls == self.trick_rolls_per_turn:
                self.tricked.clear()
            if not self.tricked:
                return
            self.trick_rolls += 1
            seat = self.tricked.pop()
            verbs = await self.roll()

    def verbs_on_offer(self, seat: int, verbs: tuple[str, ...]) -> list[str]:
        """List those of some verbs that are possible. A seat may always skip its action."""
        return [*[verb for verb in self._all_verbs if verb in verbs and self.is_possible(seat, verb)], "skip"]

    def is_possible(self, seat: int, verb: str) -> bool:
        """Tell whether a seat can use a verb now."""
        match verb:
            case "mark":
                return self.teams[seat] == "kids" and self.tokens_out < self.tokens
            case "shuffle":
                return self.has_two(self.stashes[seat])
            case "push":
                return any(self.slots(self.stashes))
            case "take":
                return any(self.slots(self._rows))
        return True

    async def carry_out(self, seat: int, verb: str) -> None:
        """Do what a verb says."""
        match verb:
            case "peek" | "reveal":
                await self.look(seat, is_open=verb == "reveal")
            case "take":
                await self.take(seat)
            case "swap":
                await self.swap(seat)
            case "push":
                await self.push(seat)
            case "mark":
                await self.mark(seat)
            case "shuffle":
                await self.mix(self.stashes[seat])
            case _:
                raise NotImplementedError("the cards have a verb that carry_out does not know.")

    async def mark(self, seat: int) -> None:
        """Put a token on a card that has none."""
        slot = await self.choose_slot(
            seat, (slot for slot in self.slots(self._lines) if not self.marked[slot])
        )
        self.marked[slot] = True
        self.tokens_out += 1

    async def look(self, seat: int, is_open: bool) -> None:
        """Peek at any card, or reveal it."""
        slot = await self.choose_target(seat, self._lines)
        if is_open:
            self.show(self.card[slot])
        else:
            self.show(self.card[slot], to=seat)

    async def push(self, seat: int) -> None:
        """Move a card from any stash into a row, and mix that row."""
        slot = await self.choose_target(seat, self.stashes)
        self.spring_trick(seat, slot)
        await self.mix(await self.put_in_row(seat, slot))

    async def swap(self, seat: int) -> None:
        """Let any two cards change places."""
        first = await self.choose_target(seat, self._lines)
        second = await self.choose_slot(
            seat, (slot for slot in self.slots(self._lines) if slot != first), "second_slot"
        )
        if self.teams[seat] == "witches":
            self.unmark(second)
        self.spring_trick(seat, second)
        self.spring_trick(seat, first)
        self.move(first, ALOFT)
        self.move(second, first)
        self.move(ALOFT, second)

    async def take(self, seat: int) -> None:
        """Move a center card to an end of the seat's stash. A full stash first puts one back."""
        stash = self.stashes[seat]
        if self.filled[stash[-1]]:
            self.chosen = put_back = await self.choose_slot(seat, stash, "put_back")
            await self.put_in_row(seat, put_back)
        slot = await self.choose_target(seat, self._rows)
        if self.filled[stash[0]] and await self.choose(seat, ("left", "right"), kind="side") == "left":
            self.make_room(stash)
        self.move(slot, self.first_free(stash))
        self.close_up(slot)

    def spring_trick(self, mover: int, slot: Slot) -> None:
        """Show a Trick that an opponent moves from a stash. Its owner is owed a roll."""
        owner = self._owner[slot]
        if owner is None or self.teams[owner] == self.teams[mover]:
            return
        if self.announce("trick" in self.card[slot]):
            self.show(self.card[slot])
            self.tricked.append(owner)

    async def choose_target(self, seat: int, lines: Sequence[Line]) -> Slot:
        """Choose the card to act on. A Witch must choose one with a token if she can, and clears it."""
        if self.teams[seat] == "witches" and self.has_token(lines):
            slot = await self.choose_slot(seat, (slot for slot in self.slots(lines) if self.marked[slot]))
            self.unmark(slot)
        else:
            slot = await self.choose_slot(seat, self.slots(lines))
        self.chosen = slot
        return slot

    async def choose_slot(self, seat: int, slots: Iterable[Slot], kind: str = "slot") -> Slot:
        """Choose one of some slots."""
        return await self.choose(seat, {self._names[seat][slot]: slot for slot in slots}, kind=kind)

    async def put_in_row(self, seat: int, slot: Slot) -> Line:
        """Move a card to the right end of a row of the seat's choice, and give that row."""
        row = await self.choose(
            seat, {f"row {name}": row for name, row in self.center.items() if not self.filled[row[-1]]}
        )
        self.chosen = None
        self.move(slot, self.first_free(row))
        self.close_up(slot)
        return row

    # Slots

    def slots(self, lines: Iterable[Line]) -> Iterator[Slot]:
        """Give the slots that have a card."""
        for line in lines:
            for slot in line:
                if not self.filled[slot]:
                    break
                yield slot

    def has_two(self, line: Line) -> bool:
        """Tell whether a row or a stash has two cards or more."""
        return self.filled[line[1]]

    def first_free(self, line: Line) -> Slot:
        """Give the leftmost slot that has no card."""
        return next(slot for slot in line if not self.filled[slot])

    def has_token(self, lines: Iterable[Line]) -> bool:
        """Tell whether there is a token on some rows or stashes."""
        return self.tokens_out > 0 and any(self.marked[slot] for line in lines for slot in line)

    def count(self, seat: int, kind: str) -> int:
        """Count the cards of a kind in a seat's stash, which only that seat knows."""
        return sum(kind in self.card[slot] for slot in self.stashes[seat])

    def move(self, slot: Slot, to: Slot) -> None:
        """Move a card to a free slot, with its token and what has been said of it."""
        self.card[slot].move_all(self.card[to])
        self.filled[slot], self.filled[to] = False, True
        self.marked[slot], self.marked[to] = False, self.marked[slot]
        self.redirect_claims(slot, to)

    def make_room(self, line: Line) -> None:
        """Move all cards of a row or a stash one slot to the right."""
        for place in range(len(line) - 1, 0, -1):
            if self.filled[line[place - 1]]:
                self.move(line[place - 1], line[place])

    def close_up(self, gap: Slot) -> None:
        """Move the cards on the right of a slot whose card has left."""
        while (right := self._right[gap]) and self.filled[right]:
            self.move(right, gap)
            gap = right
        self.filled[gap] = False

    def unmark(self, slot: Slot) -> None:
        """Give a card's token back to the Kids, if it has one."""
        self.tokens_out -= self.marked[slot]
        self.marked[slot] = False

    def strip(self, slot: Slot) -> None:
        """Take a card's token away, and forget what has been said of it."""
        self.unmark(slot)
        self.redirect_claims(slot, None)

    def redirect_claims(self, slot: Slot, to: Slot | None) -> None:
        """Let the claims about one slot be about another, or about none."""
        if self.talk:
            self.said_of = [to if each == slot else each for each in self.said_of]

    async def mix(self, line: Line) -> None:
        """Shuffle a row or a stash."""
        for slot in self.slots((line,)):
            self.card[slot].move_all(self.mixed)
            self.strip(slot)
        await self.deal_mixed((line,))

    async def deal_mixed(self, lines: Iterable[Line]) -> None:
        """Deal the mixed cards back, from left to right."""
        for slot in self.slots(lines):
            await self.deal(self.mixed, self.card[slot], kind="card")
