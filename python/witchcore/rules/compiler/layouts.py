"""Puts values of any outline into registers, and reads them back."""

from collections.abc import Hashable, Mapping
from typing import Any

from witchcore.rules.compiler.code import Lookup
from witchcore.rules.compiler.scalars import MAX_NUMBERS, Scalars
from witchcore.rules.compiler.values import (
    NUMBERS,
    Cell,
    Form,
    Layout,
    Limit,
    Placed,
    Register,
    Scalar,
    Selection,
    Span,
    Union,
    Unreachable,
    Unusable,
    Value,
    Word,
    is_number,
)

#: A variable that takes on new numbers in more passes than this is taken to hold any number.
_MAX_GROWTHS = 3
_MAX_SYMBOLS = 4096
_MAX_DEPTH = 8

_ENDLESS = (
    "this can hold ever more different values. A variable holds a number or one of at most 4,096 "
    "constants, so keep "
    "a list in place of a growing string or tuple."
)
PASSING = Unusable(
    "this holds a function or an iterator that depends on the path taken. Call or use it in each "
    "branch instead."
)


class Layouts(Scalars):
    """Finds out what each variable can hold.

    That is not known until all that write it are compiled, so the rules are compiled in passes. Each pass
    widens the layouts, and the first that changes none of them is right.
    """

    def __init__(self) -> None:
        super().__init__()
        self.pass_number = 0

    def begin(self) -> None:
        """Begin a pass over the rules."""
        super().begin()
        self.pass_number += 1
        #: Where this pass last learned something that it had assumed otherwise, if it did.
        self.revision: tuple[str, int] | None = None

    def revise(self) -> None:
        """Ask for another pass."""
        self.revision = self.origin

    def new_layout(self, count: int = 1) -> Layout:
        """Give registers that can hold nothing yet."""
        return Layout([self.new_register() for _ in range(count)])

    def lay_out(self, value: Value) -> Cell:
        """Give registers that hold a value now."""
        value = self.narrowed(value)
        if isinstance(value, Cell):
            return value
        if isinstance(value, Scalar):
            cases = value.cases if value.is_wide else {self.word(case): case for case in value.cases.values()}
            return Cell(Layout([self.register(value)], dict(cases), value.is_wide))
        if isinstance(value, Union):
            tag = self.lay_out(value.tag).layout
            tag.parts = {
                word: self._parts(value.alternatives[word])
                for word in tag.cases
                if word in value.alternatives
            }
            return Cell(tag)
        if self.identity(value) is not None:
            word = self.word(value)
            return Cell(Layout([self.constant(word)], {word: value}))
        form = self._take_apart(value)[0]
        if form is None:
            return self.lay_out(PASSING)
        word = self.word(form)
        return Cell(Layout([self.constant(word)], {word: form}, parts={word: self._parts(value)}))

    def _parts(self, value: Value) -> list[Layout]:
        return [_only(self.lay_out(part)) for part in self._take_apart(value)[1]]

    def _take_apart(self, value: Value) -> tuple[Form | None, list[Value]]:
        site = self.sites.get(id(value), (None,))[0]
        if isinstance(value, list | tuple):
            return Form(tuple if isinstance(value, Placed) else type(value), len(value), site), list(value)
        if isinstance(value, dict):
            return Form(type(value), tuple(value), site), list(value.values())
        if isinstance(value, Selection):
            return Form(Selection, value.items), [value.pile, Scalar(value.kinds, {}, True)]
        if isinstance(value, Span):
            return Form(Span, value.step), [value.start, value.stop]
        return None, []

    def _put_together(self, form: Form, parts: list[Value]) -> Value:
        outline: Any = form.outline
        if form.type is Selection:
            return Selection(parts[0], parts[1].register, outline)
        if form.type is Span:
            return Span(parts[0], parts[1], outline)
        if issubclass(form.type, dict):
            return self.made_at(form.site, dict(zip(outline, parts, strict=True)))
        if issubclass(form.type, tuple):
            return tuple.__new__(form.type, parts)
        return self.made_at(form.site, parts)

    def made_at(self, site: Hashable, container: Any) -> Any:
        """Note where the rules make a container, in case they go on to change it."""
        if site is not None:
            self.sites[id(container)] = (site, container)
        return container

    def read(self, layout: Layout, index: int = 0, *, copy: bool = False) -> Value:
        """Give the value in some registers. With `copy`, it stays what it is when they change."""
        if not layout.cases and not layout.is_wide:
            raise Unreachable
        register = layout.registers[index]
        if copy and (layout.is_wide or len(layout.cases) > 1):
            register = self.compute("Copy", register)
        tag = self.scalar(register, dict(layout.cases), layout.is_wide)
        if not layout.parts:
            return tag
        alternatives = {
            word: self._put_together(
                layout.cases[word], [self.read(part, index, copy=copy) for part in parts]
            )
            for word, parts in layout.parts.items()
        }
        return Union(tag, alternatives) if isinstance(tag, Scalar) else alternatives[self.word(tag)]

    def narrowed(self, value: Value) -> Value:
        """Drop the cases and the alternatives that the tests on the way here have ruled out."""
        if type(value) is not Union:
            return super().narrowed(value)
        tag = super().narrowed(value.tag)
        if not isinstance(tag, Scalar):
            return value.alternatives[self.word(tag)] if isinstance(tag, Form) else tag
        alternatives = {word: each for word, each in value.alternatives.items() if word in tag.cases}
        return value if tag is value.tag else Union(tag, alternatives) if alternatives else tag

    def widen(self, layout: Layout, other: Layout, depth: int = 0) -> bool:
        """Let a layout hold all that another can, and tell whether that changed it."""
        if depth > _MAX_DEPTH or len(layout.cases) > _MAX_SYMBOLS:
            raise Limit(_ENDLESS)
        cases, was_wide = layout.cases, layout.is_wide
        new = {
            word: case
            for word, case in other.cases.items()
            if word not in cases and not (was_wide and word in NUMBERS)
        }
        cases.update(new)
        changed = bool(new)
        if any(type(case) is int for case in new.values()):
            layout.growths.add(self.pass_number)
            is_endless = (
                len(layout.growths) > _MAX_GROWTHS or sum(map(is_number, cases.values())) > MAX_NUMBERS
            )
            layout.is_wide |= is_endless
        layout.is_wide |= other.is_wide
        if layout.is_wide != was_wide:
            layout.cases, changed = {word: case for word, case in cases.items() if word not in NUMBERS}, True
        for word in (0, 1):
            # A bool that shares a place with the number that it equals becomes that number.
            if type(layout.cases.get(word)) is bool and type(other.cases.get(word)) is int:
                layout.cases[word], changed = word, True
        for word, parts in other.parts.items():
            if word not in layout.parts:
                layout.parts[word] = [self.new_layout(len(layout.registers)) for _ in parts]
            for own, part in zip(layout.parts[word], parts, strict=True):
                changed |= self.widen(own, part, depth + 1)
        return changed

    def copies(self, target: Cell, source: Cell | None) -> list[tuple[Register, Register]]:
        """List what to copy where. The parts of other outlines become 0, so that equal values look equal."""
        register = source.layout.registers[source.index] if source else self.constant(0)
        pairs = [(target.layout.registers[target.index], register)]
        for word, parts in target.layout.parts.items():
            for place, part in enumerate(parts):
                pairs += self.copies(Cell(part, target.index), _part(source, word, place))
        return pairs

    def copy_all(self, pairs: list[tuple[Register, Register]]) -> None:
        """Make copies all at once, as a tuple assignment does."""
        targets = {to for to, _ in pairs}
        pairs = [
            (to, self.compute("Copy", source) if source in targets else source)
            for to, source in pairs
            if to != source
        ]
        for to, source in pairs:
            self.copy(to, source)

    def gather(self, key: Register, sources: Mapping[Word, Cell | None]) -> Layout:
        """Read the cell that the word in a register stands for."""
        zero = self.constant(0)
        registers = {
            word: cell.layout.registers[cell.index] if cell else zero for word, cell in sources.items()
        }
        result = Layout([self.compute("Load", key, data=Lookup(registers, zero))])
        layouts = {id(cell.layout): cell.layout for cell in sources.values() if cell}.values()
        for layout in layouts:
            self.widen(result, Layout([], layout.cases, layout.is_wide))
        for word, parts in {
            word: parts for layout in layouts for word, parts in layout.parts.items()
        }.items():
            result.parts[word] = [
                self.gather(key, {case: _part(cell, word, place) for case, cell in sources.items()})
                for place in range(len(parts))
            ]
        return result

    def scatter(self, key: Register, targets: Mapping[Word, Cell], source: Cell) -> None:
        """Write the cell that the word in a register stands for. Each must be wide enough already."""
        writes: dict[tuple[Register, int], dict[Word, Register]] = {}
        for word, target in targets.items():
            counts: dict[Register, int] = {}
            for to, register in self.copies(target, source):
                counts[register] = counts.get(register, 0) + 1
                writes.setdefault((register, counts[register]), {})[word] = to
        for (register, _), registers in writes.items():
            self.emit("Store", (), (key, register), Lookup(registers, self.new_register()))


def _part(cell: Cell | None, word: Word, place: int) -> Cell | None:
    return Cell(cell.layout.parts[word][place], cell.index) if cell and word in cell.layout.parts else None


def _only(cell: Cell) -> Layout:
    """Give the layout of one item alone."""
    layout = cell.layout
    if len(layout.registers) == 1:
        return layout
    parts = {word: [_only(Cell(part, cell.index)) for part in parts] for word, parts in layout.parts.items()}
    return Layout([layout.registers[cell.index]], layout.cases, layout.is_wide, parts)
