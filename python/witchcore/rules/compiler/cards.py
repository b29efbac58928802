"""Reads piles. This is the one place that does, and so the one that keeps secrets."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NoReturn

from witchcore.rules.compiler.code import Site
from witchcore.rules.compiler.flow import Exit
from witchcore.rules.compiler.heap import Heap
from witchcore.rules.compiler.scalars import BOOLS
from witchcore.rules.compiler.values import (
    Body,
    Crash,
    Refusal,
    Register,
    Scalar,
    Selection,
    Value,
    Word,
    cases_of,
    is_number,
)
from witchcore.rules.language import Pile
from witchcore.rules.setting_up import Beginning

#: The item of a selection for a kind that is never in it.
ABSENT = object()
ALL_KINDS = -1


@dataclass(eq=False)
class Region:
    """Code that changes nothing, and in which some hidden piles may be read."""

    title: str
    site: Site
    #: The seat whose piles may be read.
    seat: Value = None
    reads_all: bool = False
    #: Names it in every pass.
    key: Hashable = None


class SealedPile(Pile):
    """A pile whose cards are those of the start of the game, and so must not reach a constant."""

    __slots__ = ()

    def _refuse(self, *arguments: object) -> NoReturn:
        raise Refusal("this cannot be done with a pile. Make a list of its cards first, with list(pile).")

    __len__ = __contains__ = __iter__ = __str__ = __format__ = _refuse
    count = move = move_all = _refuse  # type: ignore[assignment]

    def __repr__(self) -> str:
        return self._name


def is_pile(value: Value) -> bool:
    """Tell whether a value is surely a pile."""
    return all(isinstance(case, Pile) for case in cases_of(value))


def kinds_word(kinds: Iterable[int]) -> Word:
    """Give the word of a set of kinds, which has 128 bits and a sign."""
    return (sum(1 << kind for kind in kinds) + 2**127) % 2**128 - 2**127


class Cards(Heap):
    """Works on the cards of a pile as a set of kinds."""

    def __init__(self, beginning: Beginning) -> None:
        super().__init__(beginning)
        self.kinds = tuple(beginning.kinds)
        self.card_count = sum(pile._size for pile in beginning.piles)
        self.pile_numbers = {pile: number for number, pile in enumerate(beginning.piles)}
        for pile in beginning.piles:
            pile.__class__ = SealedPile

    def is_public(self, *piles: Pile) -> bool:
        """Tell whether every seat sees at least one of these piles."""
        return len({seat for pile in piles for seat in pile.seen_by}) == self.rules.players

    def pile_register(self, pile: Value) -> Register:
        """Give a register with a pile's number."""
        return self.register(self.tabulate(self._pile_number, pile))

    def _pile_number(self, pile: Value) -> int:
        if not isinstance(pile, Pile):
            raise Crash(f"TypeError: a Pile is needed here, not {pile!r:.60}.")
        if pile not in self.pile_numbers:
            raise Refusal(
                "this pile is not part of the state. Make it in setup, and keep it in an attribute."
            )
        return self.pile_numbers[pile]

    def readable(self, pile: Value, *, is_telling: bool = True) -> Register:
        """As `pile_register`, for a pile whose cards are about to be read."""
        number, region = self.pile_register(pile), self.region
        if all(map(self.is_public, cases_of(self.narrowed(pile)))):
            return number
        if region is not None:
            region.site.is_telling |= is_telling
        if region is None or not region.reads_all:
            try:
                self.tabulate(self._check_sight, pile, region and region.seat)
            except Crash as crash:
                raise Refusal(str(crash)) from None
        return number

    def _read(self, register: Register, selection: Selection) -> Register:
        """Note that a register holds what was read of a selection."""
        if not all(map(self.is_public, cases_of(self.narrowed(selection.pile)))):
            self.secrets.add(register)
        return register

    def _check_sight(self, pile: Pile, seat: int | None) -> None:
        if seat is not None and seat not in pile.seen_by:
            raise Crash(
                f"the choices of seat {seat} depend on {pile._name}, which it cannot see. Announce what they "
                "depend on first, with self.announce(...)."
            )
        if seat is None and not self.is_public(pile):
            raise Crash(
                f"this reads {pile._name}, which not everyone sees. Read it inside self.announce(...), "
                "or inside "
                "the choices of a seat that sees it."
            )

    def size(self, pile: Value) -> Value:
        """Give the number of cards in a pile, which is no secret."""
        return self.number(self.compute("Size", self.pile_register(pile)), range(self.card_count + 1))

    def selection(self, value: Value) -> Selection:
        """Give all of a pile as a selection, or a selection as it is."""
        return (
            value if isinstance(value, Selection) else Selection(value, self.constant(ALL_KINDS), self.kinds)
        )

    def restricted(
        self, selection: Selection, kinds: Register, items: tuple[Value, ...] | None = None
    ) -> Selection:
        """Keep those cards of a selection whose kinds are in a register."""
        if selection.kinds != self.constant(ALL_KINDS):
            kinds = self.compute_once("And", selection.kinds, kinds)
        return Selection(selection.pile, kinds, selection.items if items is None else items)

    def where(self, selection: Selection, test: Callable[[Value], object]) -> Selection:
        """Keep those cards of a selection whose items pass a test."""
        kinds = (kind for kind, item in enumerate(selection.items) if item is not ABSENT and test(item))
        return self.restricted(selection, self.constant(kinds_word(kinds)))

    def kinds_equal_to(self, items: tuple[Value, ...], value: Value) -> Register:
        """Give a register with the kinds whose item equals a scalar or a constant."""
        value = self.narrowed(value)
        found: dict[Value, list[int]] = {}
        for kind, item in enumerate(items):
            found.setdefault(item, []).append(kind)

        def word_for(case: Value) -> Word:
            return kinds_word(found.get(case, ()) if case.__hash__ else ())

        if not isinstance(value, Scalar):
            return self.constant(word_for(value))
        numbers = {int(item): item for item in found if is_number(item)} if value.is_wide else {}
        entries = {word: word_for(case) for word, case in {**numbers, **value.cases}.items()}
        return self.look_up(value.register, entries, 0)

    def equal_to(self, selection: Selection, value: Value) -> Selection:
        """Keep those cards of a selection whose items equal a value."""
        return self.restricted(selection, self.kinds_equal_to(selection.items, value))

    def has_any(self, selection: Selection) -> Value:
        """Tell whether a selection has a card."""
        found = self.compute("Any", self.readable(selection.pile), selection.kinds)
        return self.scalar(self._read(found, selection), BOOLS)

    def how_many(self, selection: Selection) -> Value:
        """Count the cards of a selection."""
        count = self.compute("Count", self.readable(selection.pile), selection.kinds)
        return self.number(self._read(count, selection), range(self.card_count + 1))

    def item_of(self, selection: Selection, kind: Register) -> Value:
        """Give the item for the kind in a register."""
        cases = {kind: item for kind, item in enumerate(selection.items) if item is not ABSENT}
        if not cases:
            raise Crash("this pile can hold no such card.")
        return self.scalar(kind, cases)

    def each_card(self, selection: Selection, body: Body) -> None:
        """Compile a loop over a selection, whose pile must not change meanwhile."""
        pile = self.readable(selection.pile)

        def advance(cursor: Register) -> Register:
            kind = self.new_register()
            self.emit("NextCard", (kind, cursor), (cursor, pile, selection.kinds))
            return self._read(kind, selection)

        self._each_kind(advance, lambda kind: body(self.item_of(selection, kind)))

    def tested(self, selection: Selection, test: Callable[[Value], Value]) -> Selection:
        """Keep those cards of a selection whose items pass a test that runs in play, once for each kind."""
        pile, passed = self.readable(selection.pile), self.new_register()
        self.copy(passed, self.constant(0))

        def advance(cursor: Register) -> Register:
            kind = self.compute("NextKind", cursor, pile, selection.kinds)
            self.copy(cursor, kind)
            return self._read(kind, selection)

        def try_kind(kind: Register) -> None:
            bits = {each: kinds_word([each]) for each in range(len(self.kinds))}
            flag = test(self.item_of(selection, kind))
            self.either(
                flag, lambda: self.emit("Or", (passed,), (passed, self.look_up(kind, bits)), pure=True)
            )

        self._each_kind(advance, try_kind)
        return Selection(selection.pile, passed, selection.items)

    def _each_kind(self, advance: Callable[[Register], Register], body: Callable[[Register], None]) -> None:
        cursor = self.new_register()
        self.copy(cursor, self.constant(-1))
        done: Exit = []

        def one_round(_again: Exit) -> None:
            kind = advance(cursor)
            found: Exit = []
            self.branch(self.comparison("Less", Scalar(kind, {}, True), 0), done, found)
            self.join(found)
            self.rounds *= max(self.card_count, 1)
            body(kind)

        self.loop(one_round)
        self.join(done)
