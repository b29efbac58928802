"""Branches, loops, and the local variables that pass through them."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from witchcore.rules.compiler.code import Block, Fault, Origin
from witchcore.rules.compiler.layouts import Layouts
from witchcore.rules.compiler.values import (
    NUMBERS,
    Body,
    Cell,
    Crash,
    Dynamic,
    Layout,
    Refusal,
    Register,
    Scalar,
    Scope,
    Union,
    Unreachable,
    Unusable,
    Value,
    Word,
    is_number,
)

#: A local variable: the number of its scope, and its name.
Name: TypeAlias = tuple[int, str]

#: What a list or a loop is allowed for, where nothing tells how long it will be.
USUAL_LENGTH = 64

UNSET = Unusable("UnboundLocalError: this reads a variable that has no value yet. Give it one first.")


class Edge(NamedTuple):
    """The end of a path that has not gone on yet."""

    block: Block
    names: dict[Name, Value]
    known: dict[Hashable, Any]
    value: Value = None


#: The paths that lead to one place.
Exit: TypeAlias = list[Edge]


@dataclass(eq=False)
class Uncarried(Dynamic):
    """A variable that these loops have not kept between rounds, since nothing seemed to need it."""

    loops: list[dict[Name, Layout]]


class Flow(Layouts):
    """Code that raises `Unreachable` has ended its path. Code that returns has left `block` open."""

    scope: Scope
    #: The node that is being compiled.
    node: ast.AST | None = None
    #: The question or announcement that is being worked out.
    region: Any = None

    def __init__(self) -> None:
        super().__init__()
        #: The variables that each loop keeps between its rounds.
        self.carried: dict[Hashable, dict[Name, Layout]] = {}

    def begin(self) -> None:
        """Begin a pass over the rules."""
        super().begin()
        self.names: dict[Name, Value] = {}
        #: The first refusal. It stands only if this pass assumed nothing wrong.
        self.refusal: tuple[Origin, str] | None = None
        #: The variables that the loops around this point assign.
        self.assigned: tuple[Name, ...] = ()
        #: Within how many branches this point is, and how often at most the loops around it go round.
        self.depth, self.rounds = 0, 1
        self._visits: Counter[Hashable] = Counter()

    def site(self, purpose: Hashable) -> Hashable:
        """Give a key for this point of the rules that is the same in every pass."""
        key = (self.scope.number, self.node, purpose)
        self._visits[key] += 1
        return (*key, self._visits[key])

    def forget_cells(self) -> None:
        """Forget what cells were found to hold."""
        self.known = {key: fact for key, fact in self.known.items() if not isinstance(key, int)}

    # Paths

    def leave(self, to: Exit, value: Value = None) -> None:
        """End the present path, to go on where `to` is joined."""
        to.append(Edge(self.block, self.names, self.known, value))

    def resume(self, edge: Edge) -> None:
        """Go on at the end of a path."""
        self.block, self.names, self.known = edge.block, edge.names, edge.known

    def attempt(self, work: Callable[[], Value], to: Exit) -> None:
        """Compile a path, which leads to `to` with the value that `work` gives, unless it ends sooner."""
        restore = self.context()
        self.depth += 1
        try:
            self.leave(to, work())
        except Crash as crash:
            self.emit("Fail", (), (), Fault(str(crash)))
        except Unreachable:
            pass
        except Refusal as refusal:
            self.refusal = self.refusal or (self.origin, str(refusal))
        restore()

    def context(self) -> Callable[[], None]:
        """Give a function that returns to this point of the rules."""
        context = self.scope, self.node, self.region, self.origin, self.assigned, self.depth, self.rounds

        def restore() -> None:
            self.scope, self.node, self.region, self.origin, self.assigned, self.depth, self.rounds = context

        return restore

    def checkpoint(self) -> Callable[[], None]:
        """Give a function that takes back all that is written from now on, and returns to this point."""
        roll_back, restore, names = super().checkpoint(), self.context(), dict(self.names)

        def go_back() -> None:
            roll_back()
            restore()
            self.names = dict(names)

        return go_back

    def follow(self, paths: Exit, work: Callable[[], Value], to: Exit) -> None:
        """Join some paths, if there are any, and go on with them."""
        if paths:
            self.attempt(lambda: (self.join(paths), work())[1], to)

    def join(self, edges: Exit) -> Value:
        """Go on where some paths meet, and give the value that they bring."""
        if not edges:
            raise Unreachable
        if len(edges) == 1:
            self.resume(edges[0])
            return edges[0].value
        result = (-1, "")
        for edge in edges:
            edge.names[result] = edge.value
        names: dict[Name, Value] = {}
        layouts: dict[Name, Layout] = {}
        for name in {name: None for edge in edges for name in edge.names}:
            first, *values = (edge.names.get(name, UNSET) for edge in edges)
            if all(value is first for value in values):
                names[name] = first
            elif loops := [
                loop for value in (first, *values) if isinstance(value, Uncarried) for loop in value.loops
            ]:
                names[name] = Uncarried(list({id(loop): loop for loop in loops}.values()))
            else:
                layouts[name] = self.new_layout()
        known = _common([edge.known for edge in edges])
        cells = []
        for edge in edges:
            self.resume(edge)
            cells.append({name: self.lay_out(edge.names.get(name, UNSET)) for name in layouts})
            for name, cell in cells[-1].items():
                self.widen(layouts[name], cell.layout)
        joined = self.start_block()
        for edge, sources in zip(edges, cells, strict=True):
            self.block = edge.block
            self.copy_all(
                [pair for name, cell in sources.items() for pair in self.copies(Cell(layouts[name]), cell)]
            )
            edge.block.successors = [joined]
        self.block, self.known = joined, known
        self.names = names | {name: self.read(layout) for name, layout in layouts.items()}
        return self.names.pop(result)

    # Branches

    def branch(self, flag: Value, yes: Exit, no: Exit) -> None:
        """End the present path with a test of a bool."""
        flag = self.narrowed(flag)
        if not isinstance(flag, Scalar):
            self.leave(yes if flag else no)
            return
        true, false = (
            [word for word, case in flag.cases.items() if bool(case) is side] for side in (True, False)
        )
        if not true or not false:
            self.leave(yes if true else no)
            return
        if flag.register in self.comparisons:
            (name, *operands), holds = self.comparisons[flag.register], true == [1]
        elif len(true) == 1 or len(false) == 1:
            holds = len(true) == 1
            name, operands = "Equal", [flag.register, self.constant((true if holds else false)[0])]
        else:
            name, operands, holds = (
                "Equal",
                [self.register(self.tabulate(bool, flag)), self.constant(1)],
                True,
            )
        self.emit(f"If{name}", (), operands)
        before, names, known = self.block, self.names, self.known
        for side, test_holds in ((holds, True), (not holds, False)):
            before.successors.append(self.start_block())
            self.names, self.known = dict(names), dict(known)
            self.narrow(flag.register, true if side else false)
            if name == "Equal" and flag.register in self.comparisons:
                self._learn_equality(operands[0], operands[1], test_holds)
            self.leave(yes if side else no)

    def _learn_equality(self, register: Register, other: Register, is_equal: bool) -> None:
        """After `x is None` has failed, a number that could be anything is a number."""
        word, value = self.constant_words.get(other), self.meanings.get(register)
        if word is not None and word not in NUMBERS and value is not None and value.is_wide:
            words, is_wide = self.known.get(("holds", register), (value.cases, True))
            self.narrow(
                register,
                [word] if is_equal else [each for each in words if each != word],
                is_wide and not is_equal,
            )

    def either(
        self, flag: Value, then: Callable[[], Value], otherwise: Callable[[], Value] = lambda: None
    ) -> Value:
        """Compile `then() if flag else otherwise()`."""
        flag = self.narrowed(flag)
        if not isinstance(flag, Scalar):
            return then() if flag else otherwise()
        yes: Exit = []
        no: Exit = []
        done: Exit = []
        self.branch(flag, yes, no)
        self.follow(yes, then, done)
        self.follow(no, otherwise, done)
        return self.join(done)

    def require(self, flag: Value, cause: str) -> None:
        """Stop the game unless a bool is true."""

        def fail() -> None:
            raise Crash(cause)

        self.either(flag, lambda: None, fail)

    def is_mixed(self, value: Value, sort: Callable[[Value], Hashable]) -> bool:
        """Tell whether a value's cases are of more than one sort."""
        return isinstance(value, Union) or (isinstance(value, Scalar) and len(_groups(value, sort)) > 1)

    def split(self, value: Value, sort: Callable[[Value], Hashable], work: Callable[[Value], Value]) -> Value:
        """Compile `work` once for each sort among a value's cases, and for each of its outlines."""
        value = self.narrowed(value)
        if not self.is_mixed(value, sort):
            return work(value)
        tag, alternatives = (value.tag, value.alternatives) if isinstance(value, Union) else (value, {})
        done: Exit = []
        *groups, last = _groups(tag, sort, alternatives)

        def take(words: list[Word | None]) -> Value:
            self.narrow(tag.register, [word for word in words if word is not None], None in words)
            return work(self.narrowed(value))

        for words in groups:
            yes: Exit = []
            no: Exit = []
            flags = {word: word in words for word in tag.cases}
            if tag.is_wide:
                register = self.look_up(tag.register, {word: int(flag) for word, flag in flags.items()}, 0)
                self.branch(Scalar(register, {0: False, 1: True}), yes, no)
            else:
                self.branch(Scalar(tag.register, flags), yes, no)
            self.follow(yes, lambda: take(words), done)  # noqa: B023
            if not no:
                return self.join(done)
            self.join(no)
        self.attempt(lambda: take(last), done)
        return self.join(done)

    # Loops

    def loop(self, body: Callable[[Exit], None], advance: Callable[[], None] = lambda: None) -> None:
        """Compile a loop, which ends the present path.

        `body` leaves it by exits of its own, or goes round again.
        """
        carried = self.carried.setdefault(self.site("loop"), {})
        for name in self.assigned:
            if not isinstance(self.names.setdefault(name, Uncarried([])), Uncarried) and name not in carried:
                carried[name] = self.new_layout()
        self._carry(carried)
        head = self.fall_into_block()
        self.forget_cells()
        for name, value in self.names.items():
            if name in self.assigned and isinstance(value, Uncarried):
                self.names[name] = Uncarried([*value.loops, carried])
        for name, layout in carried.items():
            self.names[name] = self.read(layout)
        at_head = dict(self.names)

        again: Exit = []
        self.attempt(lambda: body(again), again)
        for edge in again:
            self.resume(edge)
            for name, value in at_head.items():
                if (
                    name not in carried
                    and not isinstance(value, Uncarried)
                    and self.names.get(name) is not value
                ):
                    carried[name] = self.new_layout()
                    self.revise()
            if self._carry(carried):
                self.revise()
            advance()
            self.emit("Repeat", (), ())
            self.block.successors = [head]

    def _carry(self, carried: dict[Name, Layout]) -> bool:
        """Put variables into a loop's own registers, and tell whether those had to be widened."""
        pairs, changed = [], False
        for name, layout in carried.items():
            value = self.names.get(name, UNSET)
            if isinstance(value, Uncarried):
                self.carry_from_now_on(name, value)
                value = UNSET
            cell = self.lay_out(value)
            changed |= self.widen(layout, cell.layout)
            pairs += self.copies(Cell(layout), cell)
        self.copy_all(pairs)
        return changed

    def carry_from_now_on(self, name: Name, value: Uncarried) -> None:
        """Have the next pass keep a variable through the loops that dropped it."""
        for carried in value.loops:
            if name not in carried:
                carried[name] = self.new_layout()
                self.revise()

    def count(
        self, start: Value, step: int, numbers: range | None, goes_on: Callable[[Value], Value], body: Body
    ) -> None:
        """Compile a loop that counts through `numbers`, for as long as `goes_on` holds of its counter."""
        counter = self.new_register()
        self.copy(counter, self.register(start))
        inside = self.number(counter, numbers)
        done: Exit = []

        def one_round(_again: Exit) -> None:
            yes: Exit = []
            self.branch(goes_on(Scalar(counter, {}, True)), yes, done)
            self.join(yes)
            self.rounds *= USUAL_LENGTH if numbers is None else len(numbers[:10_000])
            body(inside)

        self.loop(one_round, lambda: self.emit("Add", (counter,), (counter, self.constant(step))))
        self.join(done)


def _groups(
    value: Scalar, sort: Callable[[Value], Hashable], apart: Iterable[Word] = ()
) -> list[list[Word | None]]:
    """Sort the words of a value's cases. `None` stands for any number, and comes last."""
    groups: dict[Hashable, list[Word | None]] = {}
    for word, case in value.cases.items():
        groups.setdefault(("apart", word) if word in apart else sort(case), []).append(word)
    if value.is_wide:
        groups[sort(0)] = [*groups.pop(sort(0), []), None]
    return list(groups.values())


def _common(knowns: list[dict[Hashable, Any]]) -> dict[Hashable, Any]:
    common = {}
    for key, fact in knowns[0].items():
        facts = [known.get(key, _common) for known in knowns]
        if all(
            other is fact or (is_number(fact) and type(other) is type(fact) and other == fact)
            for other in facts
        ):
            common[key] = fact
    return common
