"""What one seat sees of a game in plain Python. It is worked out here alone, to be held against the core."""

import ast
import contextlib
import functools
import inspect
import linecache
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from types import FrameType
from typing import Any

from witchcore.rules.language import EVERYONE, Card, Pile, Rules
from witchcore.rules.setting_up import walk


class Witness:
    """Watches fresh rules as they play. It knows less than a seat could deduce, and never more."""

    def __init__(self, rules: Rules, seat: int) -> None:
        self.seat = seat
        #: All that the seat has seen. Two games with the same sights look the same to it.
        self.sights: list[object] = []
        #: The places in `sights` of the cards that moved unseen.
        self.unseen: set[int] = set()
        self.piles = [pile for _, pile in walk(vars(rules)) if isinstance(pile, Pile)]
        #: For each pile, the cards that it surely holds, the kinds that it may, and sets that it has one of.
        self.sure = {pile: Counter(pile) for pile in self.piles}
        #: Piles that lost a card unseen, so that what is sure of them is deduced and no longer remembered.
        self.disturbed: set[Pile] = set()
        self.possible = {pile: {*pile} for pile in self.piles}
        self.some: dict[Pile, list[set[Card]]] = {pile: [] for pile in self.piles}
        self._reads, self._is_step = 0, False
        self._watch(rules)

    def faults(self, cards: Mapping[str, Sequence[Card]]) -> Iterator[str]:
        """Say where a world, as the cards of piles by their names, goes against what the seat has seen."""
        for pile in (pile for pile in self.piles if pile._name in cards):
            name, held = pile._name, Counter(cards[pile._name])
            for card in self.sure[pile] - held:
                yield f"{name} lacks {card}, which the seat knows to be there"
            for card in held.keys() - self.possible[pile]:
                yield f"{name} holds {card}, which the seat knows cannot be there"
            for kinds in self.some[pile]:
                if kinds.isdisjoint(held):
                    yield f"{name} lacks one of {', '.join(sorted(map(str, kinds)))}, as was announced"

    def forgotten(self, cards: Mapping[str, Sequence[Card]]) -> Iterator[str]:
        """Say where the cards of a view, by the names of their piles, lack one that the seat saw."""
        for pile in self.piles:
            if pile._name in cards and pile not in self.disturbed:
                yield from (
                    f"{pile._name} holds {card}" for card in self.sure[pile] - Counter(cards[pile._name])
                )

    def _watch(self, rules: Any) -> None:
        witness, moved, choose = self, rules._moved, rules.choose

        class Watched(Pile):
            __slots__ = ()

            def move(self, card: Card, to: Pile) -> None:
                super().move(card, to)
                witness._note_move(card, self, to)

            def move_all(self, to: Pile) -> None:
                witness._note_move_of_all(self, to)
                super().move_all(to)

            def __iter__(self) -> Iterator[Card]:
                witness._reads += 1
                return super().__iter__()

            def __contains__(self, card: object) -> bool:
                return self.count(card) > 0

            def count(self, card: Card) -> int:
                witness._reads += 1
                return super().count(card)

        def step_moved(card: Card, source: Pile, to: Pile) -> Card:
            self._is_step = True
            return moved(card, source, to)

        async def chosen(seat: int, choices: Any, kind: str = "") -> Any:
            # What a choice stands for is public, although it may have been read from a hand.
            self.sights.append(_seen(value := await choose(seat, choices)))
            return value

        for pile in self.piles:
            pile.__class__ = Watched
        vars(rules).update(_moved=step_moved, choose=chosen, show=self._show, announce=self._announce)

    def _sees(self, *piles: Pile) -> bool:
        return any(self.seat in pile.seen_by for pile in piles)

    def _note_move(self, card: Card, source: Pile, to: Pile) -> None:
        is_seen, self._is_step = not self._is_step or self._sees(source, to), False
        self.unseen.update([] if is_seen else [len(self.sights)])
        self.sights.append((card if is_seen else None, source._name, to._name))
        self.some[source] = []
        self.disturbed.update([] if is_seen else [source])
        self.sure[source] -= Counter([card] if is_seen else [*self.sure[source]])
        self.sure[to].update([card] * is_seen)
        self.possible[to] |= {card} if is_seen else self.possible[source]
        if self._sees(source) or not source:
            self._learn(source)

    def _note_move_of_all(self, source: Pile, to: Pile) -> None:
        if self._sees(source, to):
            self._show(source)
        if source is not to:
            self.sure[to] += self.sure[source]
            self.disturbed.update([to] if source in self.disturbed else [])
            self.possible[to] |= self.possible[source]
            self.some[to] += self.some[source]
            self.sure[source], self.possible[source], self.some[source] = Counter(), set(), []

    def _learn(self, pile: Pile) -> None:
        self.disturbed.discard(pile)
        self.sure[pile], self.possible[pile] = Counter(pile), {*pile}

    def _show(self, pile: Pile, to: int | Iterable[int] | None = EVERYONE) -> None:
        if self.seat in (to if isinstance(to, Iterable) else [to]):
            self.sights.append(tuple(pile))
            self._learn(pile)

    def _announce(self, expression: Any) -> Any:
        value = list(expression) if isinstance(expression, Iterator) else expression
        frames = list(_frames(inspect.currentframe()))[1:]
        calls = [call for frame in frames for call in _announcements_around(frame)]
        # One announcement within another tells nothing by itself.
        if len(calls) <= 1:
            self.sights.append(_seen(value))
            for call in _announcements_around(frames[0]):
                with contextlib.suppress(Exception):
                    self._bind(call.args[0], bool(value), {**frames[0].f_globals, **frames[0].f_locals})
        return value

    def _bind(self, node: ast.expr, is_true: bool, scope: dict[str, Any]) -> None:
        """Note what `card in pile` says, or `any` over a pile with a test that reads no pile."""

        def value_of(source: str) -> Any:
            return eval(_compiled(source), scope)

        reads = self._reads
        match node:
            case ast.UnaryOp(op=ast.Not(), operand=inner):
                return self._bind(inner, not is_true, scope)
            case ast.Compare(left=card, ops=[ast.In() | ast.NotIn() as operator], comparators=[place]):
                kinds, is_true = {value_of(ast.unparse(card))}, is_true == isinstance(operator, ast.In)
            case ast.Call(func=ast.Name(id="any"), args=[ast.GeneratorExp(elt=test, generators=[loop])]):
                tests = " and ".join(f"({ast.unparse(each)})" for each in [*loop.ifs, test])
                passes, place = value_of(f"lambda {ast.unparse(loop.target)}: {tests}"), loop.iter
                kinds = {*filter(passes, self.piles[0]._order)}
            case _:
                return None
        if isinstance(pile := value_of(ast.unparse(place)), Pile) and reads == self._reads:
            if is_true:
                self.some[pile].append(kinds)
            else:
                self.possible[pile] -= kinds
        return None


def _seen(value: Any) -> object:
    """Give a value as it is now. To name a pile is not to show its cards."""
    if isinstance(value, Pile):
        return value._name
    if isinstance(value, Collection) and not isinstance(value, str):
        return [*map(_seen, value.items() if isinstance(value, Mapping) else value)]
    return value


def _frames(frame: FrameType | None) -> Iterator[FrameType]:
    """Give the frames of the rules that are running, from the innermost on."""
    while frame and frame.f_code.co_name != "_resume":
        yield frame
        frame = frame.f_back


def _announcements_around(frame: FrameType) -> list[ast.Call]:
    return _announcements_at(frame.f_code, frame.f_lasti)


@functools.lru_cache(maxsize=1024)
def _announcements_at(code: Any, instruction: int) -> list[ast.Call]:
    _, line, _, column = [*code.co_positions()][instruction // 2]
    calls = _announcements_in("".join(linecache.getlines(code.co_filename)))
    return [
        call
        for call in calls
        if (call.lineno, call.col_offset) < (line or 0, column or 0) <= (call.end_lineno, call.end_col_offset)
    ]


@functools.lru_cache(maxsize=16)
def _announcements_in(text: str) -> list[ast.Call]:
    with contextlib.suppress(SyntaxError):
        calls = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)]
        return [call for call in calls if getattr(call.func, "attr", "") == "announce"]
    return []


@functools.lru_cache(maxsize=256)
def _compiled(source: str) -> Any:
    return compile(source, "<announced>", "eval")
