"""What a game is written in. Plain Python runs the primitives as they stand here."""

from __future__ import annotations

import functools
import itertools
import types
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar, overload

from witchcore._base.errors import RulesError

T = TypeVar("T")
Card: TypeAlias = Any
"""A string or a whole number."""

CHANCE = -1
MAX_SEATS = 6
NOBODY: tuple[int, ...] = ()
EVERYONE = tuple(range(MAX_SEATS))

#: The `state.ending` of a game whose rules give no `why`, and of one that reaches `max_decisions`.
PLAIN_ENDING = "end"
TRUNCATION = "max_decisions"

NO_CHOICES = 'there is nothing to choose from. Test for that first, or add a choice such as "pass".'


class Win(NamedTuple):
    """The end of a game, with the seat or seats that won, if any. `why` becomes `state.ending`."""

    seats: int | Iterable[int] | None = ()
    why: str | None = None
    #: Whether a cap on its length ended the game.
    truncated: bool = False


class Payoffs(NamedTuple):
    """The end of a game, with a whole number for each seat. Those with the most are the winners."""

    payoffs: Iterable[int]
    why: str | None = None


class Option(NamedTuple):
    """What `option` declares."""

    default: Any
    allowed: Collection[Any] | None
    help: str


def option(default: T, allowed: Collection[T] | None = None, help: str = "") -> T:
    """Declare an option with the values that it may have, such as `players: int = option(4, range(3, 7))`."""
    declared: Any = Option(default, allowed, help)
    return declared  # type: ignore[no-any-return]


def named(verb: str, things: Iterable[T]) -> dict[str, T]:
    """Map the name "VERB THING" to each thing."""
    return {f"{verb} {thing}": thing for thing in things}


class Pile:
    """Cards in no order. `seen_by` is a seat, some seats, `NOBODY` or `EVERYONE`."""

    __slots__ = ("_counts", "_name", "_number", "_order", "_size", "seen_by")
    _numbers = itertools.count()

    def __init__(
        self, cards: Iterable[Card] | Mapping[Card, int] = (), *, seen_by: int | Iterable[int] = EVERYONE
    ) -> None:
        self.seen_by = frozenset(seen_by if isinstance(seen_by, Iterable) else [seen_by])
        self._number, self._name = next(self._numbers), "the pile"
        #: The place of each kind of card in the order of iteration. After `setup`, all piles share one.
        self._order: dict[Card, int] = {}
        self._counts: dict[Card, int] = {}
        self._size = 0
        if isinstance(cards, str):
            raise RulesError(f"a pile takes a list of cards, not one string. Write Pile([{cards!r}]).")
        for card, count in cards.items() if isinstance(cards, Mapping) else ((card, 1) for card in cards):
            if not isinstance(card, str | int) or isinstance(card, bool):
                raise RulesError(
                    f"a card is a string or a whole number, not {card!r}. Give each card a name, and look up "
                    "what else it has in a dict."
                )
            if not isinstance(count, int) or count < 0:
                raise RulesError(
                    f"the count of {card!r} must be a whole number from 0 up, not {count!r}. For one card of "
                    "each key, write Pile(list(...))."
                )
            self._order.setdefault(card, len(self._order))
            if count:
                self._add(card, count)

    def __len__(self) -> int:
        return self._size

    def __contains__(self, card: object) -> bool:
        return card in self._counts

    def __iter__(self) -> Iterator[Card]:
        counts = self._counts
        cards: list[Card] = []
        for card in sorted(counts, key=self._order.__getitem__) if self._size > 1 else counts:
            cards += (card,) * counts[card]
        return iter(cards)

    def __repr__(self) -> str:
        return f"Pile({list(self)})"

    def count(self, card: Card) -> int:
        """Count the copies of a card."""
        return self._counts.get(card, 0)

    def move(self, card: Card, to: Pile) -> None:
        """Move one card, in sight of all."""
        count = self._counts.get(card)
        if not count:
            raise RulesError(
                f"the card {card} is not in {self._name}, so it cannot be moved. Test `in` first."
            )
        if count == 1:
            del self._counts[card]
        else:
            self._counts[card] = count - 1
        self._size -= 1
        if to._order is self._order:
            # This is `_add` for a card that is in the order already, without the call.
            to._counts[card] = to._counts.get(card, 0) + 1
            to._size += 1
        else:
            to._add(card, 1)

    def move_all(self, to: Pile) -> None:
        """Move every card. Those who see either pile see which they are."""
        counts, self._counts, self._size = self._counts, {}, 0
        for card, count in counts.items():
            to._add(card, count)

    def _add(self, card: Card, count: int) -> None:
        self._counts[card] = self._counts.get(card, 0) + count
        self._size += count
        if card not in self._order:
            self._order[card] = len(self._order)


class Step(NamedTuple):
    """A seat's decision among `names`, or a step of `CHANCE`, where each name has a weight."""

    seat: int
    names: Collection[str]
    weights: Sequence[int] = ()


class _Names(dict[Card, str]):
    """The name "VERB CARD" of each card, spelled only once."""

    def __init__(self, verb: str) -> None:
        self.verb = verb

    def __missing__(self, card: Card) -> str:
        return self.setdefault(card, f"{self.verb} {card}")


_names_with = functools.lru_cache(maxsize=256)(_Names)


@types.coroutine
def _taken(seat: int, names: Collection[str], weights: Sequence[int] = ()) -> Generator[Any, str, str]:
    """Yield the parts of a `Step`. To make one at every step would cost a tenth of a game's time."""
    if not names:
        raise RulesError(NO_CHOICES)
    return (yield seat, names, weights)


class Rules:
    """The rules of a game.

    A subclass declares its options as annotated attributes, and has `setup` and `play`.
    """

    players: int
    #: Tables of numbers, which `cards=` and card files change.
    cards: Mapping[str, Any] = types.MappingProxyType({})
    #: The least and the most that `Payoffs` can give a seat.
    payoff_range: tuple[int, int] | None = None
    #: Each seat's team.
    teams: Sequence[Any] | None = None
    #: A game is truncated after this many.
    max_decisions: int = 10_000

    seats: range
    #: The names of all moves, and of all that chance can do.
    actions: Sequence[str]
    outcomes: Sequence[str]

    _deal_names: dict[Card, str]
    _turns = 0

    def setup(self) -> None:
        """Make the piles and variables, and list the `actions`. Any Python may be used here."""
        raise RulesError(f"{type(self).__name__} needs a method setup(self), which lists self.actions.")

    async def play(self) -> Win | Payoffs:
        """Play the game from its start to its end."""
        raise RulesError(f"{type(self).__name__} needs a method `async def play(self)`.")

    @overload
    async def choose(self, seat: int, choices: Mapping[str, T], kind: str = "") -> T: ...  # type: ignore[overload-overlap]
    @overload
    async def choose(self, seat: int, choices: Iterable[str], kind: str = "") -> str: ...
    async def choose(self, seat: int, choices: Any, kind: str = "") -> Any:
        """Let a seat decide in sight of all. Names give the chosen name, and a mapping gives its value.

        `kind` becomes `view.decision.kind`. By default that is the first word of the names, or "choice".
        """
        if seat not in self.seats:
            raise RulesError(no_such_seat(seat))
        if hasattr(choices, "keys"):
            return choices[await _taken(seat, choices)]
        return await _taken(seat, dict.fromkeys(choices))

    async def choose_card(
        self, seat: int, verb: str, source: Pile, to: Pile, among: Iterable[Card] | None = None
    ) -> Card:
        """Let a seat move a card of its choice, as "VERB CARD". It gives the card if everyone sees it."""
        if seat not in self.seats:
            raise RulesError(no_such_seat(seat))
        held = source._counts
        cards = [*(held if among is None else {card: None for card in among if card in held})]
        names = [*map(_names_with(verb).__getitem__, cards)]
        return self._moved(cards[names.index(await _taken(seat, names))], source, to)

    async def deal(self, source: Pile, to: Pile, kind: str = "deal") -> Card:
        """Let chance move one card. It gives the card if everyone sees it."""
        if not source._size:
            name = source._name
            raise RulesError(f"{name} is empty, so no card can be dealt from it. Test `if {name}:` first.")
        cards, weights = [*source._counts], [*source._counts.values()]
        names = [*map(self._deal_names.__getitem__, cards)]
        return self._moved(cards[names.index(await _taken(CHANCE, names, weights))], source, to)

    @overload
    async def lot(self, choices: Mapping[str, T]) -> T: ...  # type: ignore[overload-overlap]
    @overload
    async def lot(self, choices: Iterable[str]) -> str: ...
    async def lot(self, choices: Any) -> Any:
        """Let chance decide in sight of all, as `choose` does.

        A name that is listed twice is twice as likely.
        """
        weights: dict[str, int] = {}
        for name in choices:
            weights[name] = weights.get(name, 0) + 1
        name = await _taken(CHANCE, weights, [*weights.values()])
        return choices[name] if hasattr(choices, "keys") else name

    def show(self, pile: Pile, to: int | Iterable[int] = EVERYONE) -> None:
        """Let a seat, or some seats, see the cards that a pile holds now."""

    def announce(self, expression: T) -> T:
        """Tell everyone the value of an expression, which may read hidden piles."""
        return expression

    def next_turn(self) -> None:
        """Count one more turn, or whatever the length of this game is measured in."""
        self._turns += 1

    def _moved(self, card: Card, source: Pile, to: Pile) -> Card:
        source.move(card, to)
        is_open = len(to.seen_by) >= self.players or len(source.seen_by | to.seen_by) >= self.players
        return card if is_open else None


def no_such_seat(seat: object) -> str:
    """Say what is wrong with a seat."""
    return f"there is no seat {seat}. Seats count from 0, and `% self.players` goes round the table."


def outside_range(seat: int, payoff_range: tuple[int, int]) -> str:
    """Say what is wrong with a payoff."""
    return f"the payoff of seat {seat} is not a whole number within {payoff_range}. Widen payoff_range."
