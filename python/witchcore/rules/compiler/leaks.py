"""Finds a choice whose value, which everyone learns, could tell more about hidden cards than its name does.

This follows the instructions that work the choices out. A value is harmless if each way back from it, through
operands and through the tests that decide between writes, ends at something public or at something that the
name tells.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from witchcore.rules.compiler.code import Block, Instruction
from witchcore.rules.compiler.heap import Heap, Pair
from witchcore.rules.compiler.optimizer import members
from witchcore.rules.compiler.values import Register, Scalar, Selection, Span, Union, Value, Word, cases_of

#: The words that some registers can hold, when a choice has a certain name.
Told = dict[Register, set[Word]]


class Paths:
    """The ways through some blocks, from the first to `end`. Blocks go by their numbers."""

    def __init__(self, blocks: Sequence[Block], end: Block) -> None:
        self.numbers = {id(block): number for number, block in enumerate(blocks)}
        after = [[self.numbers[id(each)] for each in block.successors] for block in blocks]
        self._before: list[list[int]] = [[] for _ in blocks]
        for number, successors in enumerate(after):
            for each in successors:
                self._before[each].append(number)
        # A path that ends in a fault decides nothing.
        self.alive = _reached([self.numbers[id(end)]], self._before.__getitem__)
        self._after = [[each for each in successors if each in self.alive] for successors in after]
        self._dominators = _dominators(sorted(self.alive), self._before)
        inevitable = _dominators(sorted(self.alive, reverse=True), self._after)
        self._deciders: dict[int, list[int]] = defaultdict(list)
        for number in self.alive:
            for each in self._after[number]:
                for decided in members(inevitable[each] & ~(inevitable[number] & ~(1 << number))):
                    self._deciders[decided].append(number)

    def deciding(self, blocks: Iterable[int]) -> set[int]:
        """Give the blocks whose tests decide which of these are run, and how often."""
        blocks, common = list(blocks), -1
        for block in blocks:
            common &= self._dominators[block]

        def inner(block: int) -> list[int]:
            return [each for each in self._deciders[block] if self._dominators[each] & common == common]

        return _reached([each for block in blocks for each in inner(block)], inner)

    def carries(self, writes: Iterable[int], block: int) -> bool:
        """Tell whether one write comes before a loop around a block, and another within that loop."""
        writes = set(writes)
        for first in (each for each in writes if self._dominators[block] >> each & 1 and each != block):
            ahead, behind = (
                _reached(ways[block], lambda each: () if each == first else ways[each])  # noqa: B023
                for ways in (self._after, self._before)
            )
            if block in ahead and (writes & ahead & behind) - {first}:
                return True
        return False


class _Meaning(NamedTuple):
    pair: Pair
    #: What the value is, in terms that are equal for equal values.
    terms: Hashable
    told: Told


class Leaks:
    """Judges the choices of the question that the compiler has just worked out."""

    def __init__(self, compiler: Heap, blocks: Sequence[Block]) -> None:
        self._compiler, self._blocks, self._paths = compiler, blocks, Paths(blocks, compiler.block)
        self._writes: dict[Register, list[tuple[int, Instruction]]] = defaultdict(list)
        for number in self._paths.alive:
            for instruction in blocks[number].instructions:
                for register in instruction.outputs:
                    self._writes[register].append((number, instruction))
        self._inputs: dict[Register, set[Register]] = {}
        self._verdicts: dict[Hashable, bool] = {}

    def found(self) -> bool:
        """Tell whether any choice could give hidden cards away."""
        meanings: dict[str, list[_Meaning]] = defaultdict(list)
        for pair, names in self._sources():
            if names is None:
                for name in cases_of(pair.key):
                    meanings[name] += [_Meaning(pair, id(each), {}) for each in cases_of(pair.copied_from)]
                continue
            for name, told in self._told(pair.key).items():
                if name in names:
                    if (terms := self._terms(pair, pair.value, told)) is None:
                        return True
                    meanings[name].append(_Meaning(pair, terms, told))
        return any(
            one.terms != other.terms and self._compete_in_secret(one, other)
            for same_name in meanings.values()
            for one, other in itertools.combinations(same_name, 2)
        )

    def _sources(self) -> Iterator[tuple[Pair, set[Any] | None]]:
        """Give each place where a name gets its value, with the names that go on to be offered.

        Those are `None` for a pair that is taken from a dict that everyone knows.
        """
        pairs = [pair for pair in self._compiler.pairs if self._number(pair) in self._paths.alive]
        copied = {
            name
            for pair in pairs
            if pair.copied_from is not None
            for name in cases_of(pair.key)
            if type(name) is str
        }
        for pair in pairs:
            if pair.copied_from is None:
                yield pair, {*cases_of(pair.key)} if pair.holder is None else copied
            elif not all(map(self._compiler.is_made_in_region, cases_of(pair.copied_from))):
                yield pair, None

    def _number(self, pair: Pair) -> int:
        return self._paths.numbers[id(pair.block)]

    def _told(self, name: Value) -> dict[Any, Told]:
        if not isinstance(name, Scalar):
            return {name: {}}
        told: dict[Any, Told] = defaultdict(lambda: defaultdict(set))
        for word, case in name.cases.items():
            if type(case) is str:
                self._trace(name.register, word, told[case])
        return told

    def _trace(self, register: Register, word: Word, told: Told) -> None:
        told[register].add(word)
        places: Mapping[Register, Mapping[Word, int]] = self._compiler.combinations.get(register, {})
        sizes = [max(each.values()) + 1 for each in places.values()]
        for index, (part, place_of) in enumerate(places.items()):
            wanted = word // math.prod(sizes[index + 1 :]) % sizes[index]
            for each in (each for each, place in place_of.items() if place == wanted):
                self._trace(part, each, told)

    def _terms(self, pair: Pair, value: Value, told: Told) -> Hashable | None:
        """Give what a value is when the choice has a certain name, or `None` if that is a secret."""
        identity = self._compiler.identity
        if isinstance(value, Scalar):
            cases = {identity(value.cases.get(word, word)) for word in told.get(value.register, ())}
            if len(cases) == 1:
                return cases.pop()  # type: ignore[no-any-return]
            fixed = _fixed(told)
            if (key := (id(pair), value.register, fixed)) not in self._verdicts:
                self._verdicts[key] = self._is_secret([value.register], fixed, pair)
            labels = tuple((word, identity(case)) for word, case in value.cases.items())
            return None if self._verdicts[key] else (self._original(value.register), labels)
        if isinstance(value, Selection | Span) or self._compiler.box_of(value):
            return identity(value) if id(value) in self._compiler.state else None
        if identity(value) is not None:
            return identity(value)  # type: ignore[no-any-return]
        if isinstance(value, Union):
            value = (value.tag, *value.alternatives.values())
        if not isinstance(value, tuple):
            return None
        parts = tuple(self._terms(pair, part, told) for part in value)
        return None if None in parts else (type(value), None, *parts)

    def _original(self, register: Register) -> Register:
        match self._writes.get(register):
            case [(_, instruction)] if instruction.name == "Copy":
                return self._original(instruction.reads[0])
        return register

    def _is_secret(
        self, registers: Iterable[Register], told: frozenset[Register] = frozenset(), pair: Pair | None = None
    ) -> bool:
        """Tell whether registers depend on hidden cards, other than through those that are told."""
        sources = _reached(registers, lambda each: () if each in told else self._inputs_of(each)) - told
        if not sources.isdisjoint(self._compiler.secrets):
            return True
        if pair is None:
            return False
        # The counter of a public loop gives away in which round hidden cards let the pair through.
        block = self._number(pair)
        return self._is_secret([*_registers(pair.key), *self._tests([0, block])]) and any(
            self._paths.carries((number for number, _ in self._writes[each]), block)
            for each in sources
            if len(self._writes.get(each, ())) > 1
        )

    def _inputs_of(self, register: Register) -> set[Register]:
        if register not in self._inputs:
            writes = self._writes.get(register, [])
            self._inputs[register] = {each for _, instruction in writes for each in instruction.inputs}
            if len(writes) > 1:
                self._inputs[register].update(self._tests(number for number, _ in writes))
        return self._inputs[register]

    def _tests(self, blocks: Iterable[int]) -> list[Register]:
        deciding = self._paths.deciding(blocks)
        return [each for block in deciding for each in self._blocks[block].instructions[-1].reads]

    def _compete_in_secret(self, first: _Meaning, second: _Meaning) -> bool:
        """Tell whether hidden cards may decide which of two pairs gives a name its value."""
        one, other = first.pair, second.pair
        if one is other or one.holder is not other.holder:
            return True
        told = frozenset(each for each in _fixed(first.told) if first.told[each] == second.told.get(each))
        tests = self._tests([self._number(one), self._number(other)])
        return self._is_secret([*_registers(one.key), *_registers(other.key), *tests], told, one)


def _fixed(told: Told) -> frozenset[Register]:
    return frozenset(register for register, words in told.items() if len(words) == 1)


def _registers(name: Value) -> list[Register]:
    return [name.register] if isinstance(name, Scalar) else []


def _reached(starts: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> set[int]:
    waiting = list(starts)
    reached = set(waiting)
    while waiting:
        for each in neighbours(waiting.pop()):
            if each not in reached:
                reached.add(each)
                waiting.append(each)
    return reached


def _dominators(blocks: Sequence[int], before: Sequence[Sequence[int]]) -> dict[int, int]:
    """Give, for each block, the bits of those that are on every way to it, its own among them."""
    found, changed = dict.fromkeys(blocks, -1), True
    while changed:
        changed = False
        for block in blocks:
            common = -1 if before[block] else 0
            for each in before[block]:
                common &= found[each]
            changed |= found[block] != common | 1 << block
            found[block] = common | 1 << block
    return found
