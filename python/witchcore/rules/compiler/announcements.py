"""Lists the registers that an announcement makes public, which must tell its value and nothing else."""

import itertools
from collections.abc import Iterable, Iterator

from witchcore.rules.compiler.heap import UNSHOWN_RANGE, Heap
from witchcore.rules.compiler.values import Box, Form, Layout, Refusal, Register, Span, Value, Word

_TELLS_ITS_PATH = (
    "this value is put together in more than one way, and the way could give a card away. Announce its "
    "parts, or the condition, one by one."
)


def announced(heap: Heap, layout: Layout) -> list[Register]:
    """List the registers of a value, with those of the new containers in it."""
    layouts = [*_layouts(heap, layout)]
    always = _always_held(heap, layout)
    for case in heap.nested(case for each in layouts for case in each.cases.values()):
        if isinstance(case, Form) and case.type is Span:
            raise Refusal(UNSHOWN_RANGE)
        if isinstance(case, set) and heap.local_box(case):
            raise Refusal("the order within a set could give a card away. Announce sorted(...) of it.")
        # A list that was filled with secrets and then passed over would still be made public.
        if heap.is_made_in_region(case) and heap.box_of(case) not in always:
            raise Refusal(_TELLS_ITS_PATH)
    if any(_has_twins(heap, each) for each in layouts):
        raise Refusal(_TELLS_ITS_PATH)
    return [*dict.fromkeys(register for each in layouts for register in each.registers)]


def _boxes(heap: Heap, cases: Iterable[Value]) -> list[Box]:
    return [box for case in heap.nested(cases) if (box := heap.local_box(case))]


def _contents(box: Box) -> list[Layout]:
    return [cell.layout for cell in ([box.length, box.items[0]] if box.length else box.cells.values())]


def _layouts(heap: Heap, layout: Layout) -> Iterator[Layout]:
    yield layout
    for inner in itertools.chain(
        *layout.parts.values(), *map(_contents, _boxes(heap, layout.cases.values()))
    ):
        yield from _layouts(heap, inner)


def _always_held(heap: Heap, layout: Layout) -> set[Box]:
    def held(word: Word) -> set[Box]:
        boxes = _boxes(heap, [layout.cases[word]])
        inner = itertools.chain(layout.parts.get(word, ()), *map(_contents, boxes))
        return set(boxes).union(*(_always_held(heap, each) for each in inner))

    return set.intersection(*map(held, layout.cases)) if layout.cases and not layout.is_wide else set()


def _has_twins(heap: Heap, layout: Layout) -> bool:
    """Tell whether two cases can be equal, as `(0, 1)` and `(0, count)` can."""
    constants = [*filter(heap.is_inline, layout.cases.values())]
    outlines = {word: _outline(layout.cases[word]) for word in layout.parts}

    def fits(constant: Value, word: Word) -> bool:
        items = constant.values() if isinstance(constant, dict) else constant
        return _outline(constant) == outlines[word] and all(
            part.is_wide or part.parts or heap.word(item) in part.cases
            for item, part in zip(items, layout.parts[word], strict=True)
        )

    return (
        len({*map(repr, constants)}) < len(constants)
        or len({*outlines.values()}) < len(outlines)
        or any(itertools.starmap(fits, itertools.product(constants, outlines)))
    )


def _outline(case: Value) -> tuple[bool, object]:
    if isinstance(case, Form):
        return issubclass(case.type, tuple), case.outline
    return isinstance(case, tuple), tuple(case) if isinstance(case, dict) else len(case)
