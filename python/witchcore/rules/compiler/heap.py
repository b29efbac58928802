"""Attributes, lists, dicts and sets that change in play.

Everything counts as a constant until a pass finds the rules changing it. It then gets a box, with cells.
"""

import copy
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, MutableSequence
from typing import Any, NamedTuple

from witchcore.rules.compiler.code import Block
from witchcore.rules.compiler.flow import USUAL_LENGTH, Flow
from witchcore.rules.compiler.values import (
    Box,
    Cell,
    Crash,
    Dynamic,
    Form,
    GrowingTuple,
    Layout,
    Limit,
    Placed,
    Refusal,
    Register,
    Scalar,
    Span,
    Stream,
    Unusable,
    Value,
    Word,
    cases_of,
    placed,
)
from witchcore.rules.setting_up import Beginning, is_record, parts_of, walk

MAX_CAPACITY = 512
_MAX_ENLARGEMENTS = 3

_REPLACED = Unusable(
    "this holds a list or dict that has been replaced since. Keep a copy of the old one, as in list(old)."
)
UNSHOWN_RANGE = "a range that depends on the state cannot be stored or announced. Make a list of it."
_WITHIN = (
    "a list or dict that changes cannot be kept within a tuple of the state, or within a list that grows. "
    "Give it a variable of its own."
)
_SHARED = "a list or dict that changes would be in two places at once here. Store a copy, as in list(items)."


class Pair(NamedTuple):
    """A name and its value, where they are offered or put into a dict that grows."""

    block: Block
    key: Value
    value: Value
    #: That dict, or `None` for an offer.
    holder: Value
    #: The dict that grows from which both were just read, if they were.
    copied_from: Value


class Heap(Flow):
    """Reads and writes the places that hold the state and the rules' own containers."""

    def __init__(self, beginning: Beginning) -> None:
        super().__init__()
        self.beginning, self.rules = beginning, beginning.rules
        found = [value for _, value in walk(beginning.state)]
        self.state = {
            id(each): each
            for each in [self.rules, *found]
            if isinstance(each, list | dict | set) or is_record(each)
        }
        #: The first word of each register of the state that does not begin at 0.
        self.initial: dict[Register, Word] = {}
        self._changing: dict[Hashable, Box] = {}
        #: The container that takes the contents of a new one that is stored in a cell, by that cell and the
        #: type.
        self._homes: dict[tuple[Cell, type], Any] = {}
        holders = [self.rules, *found]
        parts = [id(part) for each in holders for part in parts_of(each).values() if id(part) in self.state]
        self._shared = (
            {each for each in parts if parts.count(each) > 1} if len(parts) > len({*parts}) else set()
        )

    def begin(self) -> None:
        """Begin a pass over the rules."""
        super().begin()
        #: How often something has been changed, and the containers whose contents were replaced.
        self.effects = 0
        self.replaced: list[Any] = []
        #: The pairs of the present question, and those that it has read, each with its dict.
        self.pairs: list[Pair] = []
        self.pairs_read: list[tuple[Value, Value, Value]] = []
        for carried in self.carried.values():
            carried.update({name: self.new_layout() for name in carried if self._is_outdated(carried[name])})

    def _is_outdated(self, layout: Layout) -> bool:
        """Tell whether a layout took a container for a constant, which has since been found to change."""
        sites = (
            case.site if isinstance(case, Form) else self.sites.get(id(case), (None,))[0]
            for case in layout.all_cases()
        )
        return any(site in self._changing for site in sites)

    def checkpoint(self) -> Callable[[], None]:
        """Give a function that takes back all that is written from now on, and returns to this point."""
        roll_back, count = super().checkpoint(), len(self.pairs)

        def go_back() -> None:
            roll_back()
            del self.pairs[count:]

        return go_back

    def note_pair(self, key: Value, value: Value, holder: Value = None) -> None:
        """Note what a name stands for here, so that `Leaks` can follow it through dicts."""
        if self.region is not None and isinstance(key, str | Scalar):
            sources = (each for *pair, each in self.pairs_read if pair[0] is key and pair[1] is value)
            self.pairs.append(Pair(self.block, key, value, holder, next(sources, None)))

    def is_made_in_region(self, container: Any) -> bool:
        """Tell whether the present question has made a container that changes."""
        box = self.box_of(container)
        return box is not None and box.region is self.region

    # Reading

    def box_of(self, container: Any) -> Box | None:
        """Give the box of a container that changes."""
        return self.boxes.get(id(container))

    def local_box(self, container: Any) -> Box | None:
        """Give the box of a container that changes, unless it is part of the state."""
        box = self.box_of(container)
        return box if box and not box.is_state else None

    def is_inline(self, case: Value) -> bool:
        """Tell whether a case is a container that is no more than its items: not in the state or in a box."""
        return isinstance(case, list | tuple | dict) and id(case) not in self.state and not self.box_of(case)

    def grows(self, container: Any) -> bool:
        """Tell whether a container changes its length."""
        box = self.boxes.get(id(container))
        return box is not None and box.length is not None

    def place(self, container: Any, key: Any) -> Value:
        """Give the cell of an item of a container of fixed length, or the item if it never changes."""
        if isinstance(container, defaultdict) and key not in container:
            raise Refusal(
                "a defaultdict cannot grow in play. Give it all its keys at first, or use a plain dict."
            )
        value = container[key]
        box = self.boxes.get(id(container))
        if box is None:
            return value
        if isinstance(key, slice):
            return placed(box.cells.get(index, container[index]) for index in range(len(container))[key])
        return box.cells.get(key % len(container) if isinstance(container, list) else key, value)

    def places(self, container: Any) -> tuple[Value, ...]:
        """Give the places of a container's items, which for a dict are pairs.

        One that grows has some to spare.
        """
        box = self.boxes.get(id(container))
        if box is not None and box.length is not None:
            return tuple(box.items)
        cells = box.cells if box else {}
        if isinstance(container, Mapping):
            return tuple(placed((key, cells.get(key, value))) for key, value in container.items())
        return tuple(cells.get(index, value) for index, value in enumerate(container))

    def length_place(self, container: Any) -> Value:
        """Give the cell of a container's length, or the length if it never changes."""
        box = self.boxes.get(id(container))
        return box.length if box is not None and box.length is not None else len(container)

    def fetch(self, place: Value) -> Value:
        """Read a place, or the one among several that a scalar stands for."""
        if isinstance(place, Cell):
            key = place.layout.registers[place.index]
            if key not in self.known:
                self.known[key] = self.read(place.layout, place.index, copy=True)
            return self.narrowed(self.known[key])
        if isinstance(place, Placed):
            return tuple(map(self.fetch, place))
        place = self.narrowed(place)
        if not isinstance(place, Scalar) or place.is_wide:
            return self.fetch(place) if isinstance(place, Cell | Placed) else place
        if all(self.identity(case) is not None for case in place.cases.values()):
            return place
        cells = {word: self.lay_out(self._settled(case)) for word, case in place.cases.items()}
        return self.read(self.gather(place.register, cells))

    def _settled(self, place: Value) -> Value:
        """Read the scalars of places within a place. Its own cells can wait."""
        if isinstance(place, Placed):
            return Placed(map(self._settled, place))
        return self.fetch(place) if isinstance(place, Scalar) else place

    def nested(self, values: Iterable[Value]) -> Iterator[Value]:
        """Give the cases of some values and of their parts, down to what is in the state or in a box."""
        for case in (case for value in values for case in cases_of(value)):
            yield case
            if self.is_inline(case):
                yield from self.nested(case.values() if isinstance(case, dict) else case)

    def _holds(self, value: Value, container: Any) -> bool:
        """Tell whether a variable's value may be a container, or have it among its parts."""
        waiting, seen = [value], set()
        while waiting:
            for case in self.nested([waiting.pop()]):
                if case is container:
                    return True
                if (box := self.local_box(case)) and box not in seen:
                    seen.add(box)
                    for cell in box.cells.values():
                        key = cell.layout.registers[cell.index]
                        waiting += [self.known[key]] if key in self.known else cell.layout.all_cases()
        return False

    # Making

    def make(self, container: Any, site: Hashable = None) -> Value:
        """Give a container that the rules make here, in a box if they change it later."""
        site = site or self.site("container")
        box = self._changing.get(site)
        if box is None:
            return self.made_at(site, container)
        if box.length is None and list(parts_of(box.owner)) != list(parts_of(container)):
            self.let_grow(box, len(container))
        self._renew(box)
        self._fill(box.owner, container)
        return box.owner

    def make_growing(self, kind: type, fill: Callable[[Box], None]) -> Value:
        """Give a list, dict or set that the rules make here, and that `fill` gives its items."""
        site = self.site(kind)
        box = self._growing_box(site, kind)
        # As in `left = [seat for seat in left if ...]`, the one from the last time may be needed for the new
        # one.
        is_needed = any(self._holds(value, box.owner) for value in self.names.values())
        draft = self._growing_box((site, "draft"), kind) if is_needed else box
        draft.region = self.region
        self.clear(draft.owner)
        fill(draft)
        self._renew(box)
        if is_needed:
            self._fill(box.owner, draft.owner)
        return box.owner

    def _growing_box(self, site: Hashable, kind: type) -> Box:
        if site not in self._changing:
            self._changing[site] = self._new_box(kind(), is_state=False)
            self.let_grow(self._changing[site], 1)
        return self._changing[site]

    def _new_box(self, owner: Any, *, is_state: bool) -> Box:
        self.boxes[id(owner)] = box = Box(owner, is_state)
        return box

    def _renew(self, box: Box) -> None:
        box.region = self.region
        self._disown(box.owner)

    def _disown(self, container: Any) -> None:
        """Make the variables unusable that hold a container, which is about to stand for another."""
        for name, value in self.names.items():
            if self._holds(value, container):
                self.names[name] = _REPLACED

    # Changing

    def note_effect(self, what: str = "This") -> None:
        """Count a change to the game, which must not happen while secrets are in use."""
        self.effects += 1
        if self.region is not None:
            raise Refusal(
                f"{what[0].lower()}{what[1:]} cannot be done inside {self.region.title}, which must "
                "change nothing. "
                "Do it before, and keep the result in a variable."
            )

    def changing(self, container: Any) -> Box | None:
        """Give the box of a container that the rules change here, or `None` if only the next pass will have
        it.
        """
        box = self.boxes.get(id(container))
        if box is None and id(container) in self.state:
            box = self._new_box(container, is_state=True)
        elif box is None and id(container) in self.sites:
            site = self.sites[id(container)][0]
            if site not in self._changing:
                self._changing[site] = box = self._new_box(copy.copy(container), is_state=False)
                box.cells = {key: Cell(self.new_layout(), box=box) for key in parts_of(container)}
                if isinstance(container, set):
                    self.let_grow(box, USUAL_LENGTH)
                self.revise()
            elif self.revision is None:
                raise Refusal(_SHARED)
            return None
        elif box is None:
            if isinstance(container, list | dict | set) or is_record(container):
                raise Refusal(
                    "this changes a constant. Only attributes that setup makes and local variables "
                    "can change."
                )
            if isinstance(container, MutableSequence):
                raise Refusal(f"a {type(container).__name__} cannot change in play. Use a list.")
            raise Crash(f"TypeError: {container!r:.60} cannot be changed.")
        if box.is_state or box.region is not self.region:
            self.note_effect("Changing a variable")
        else:
            self.effects += 1
        return box

    def writable(self, container: Any, key: Any) -> Cell | None:
        """Give the cell of an item or an attribute that the rules change here."""
        box = self.changing(container)
        if box is None:
            return None
        held = vars(container) if is_record(container) else container
        if isinstance(held, dict) and key not in held:
            raise Crash(
                f"KeyError: {key!r}. A dict that has keys keeps them, so give it all of them at first."
            )
        value = held[key]
        key = key % len(held) if isinstance(held, list) else key
        if key not in box.cells:
            box.cells[key] = Cell(self.new_layout(), box=box, first=value)
            self._begin_with(box.cells[key], value)
        return box.cells[key]

    def _begin_with(self, cell: Cell, value: Value) -> None:
        if isinstance(value, float):
            raise Refusal(f"the state holds whole numbers only, and this one begins as {value!r}.")
        source = self.lay_out(value)
        self.widen(cell.layout, source.layout)
        for register, constant in self.copies(cell, source):
            self.initial[register] = self.constant_words[constant]
        self.revise()

    def growing(self, container: Any, capacity: int = USUAL_LENGTH) -> Box | None:
        """As `changing`, for a change of its length."""
        if type(container) not in (list, dict, set, GrowingTuple, Counter) and isinstance(
            container, list | dict | set
        ):
            raise Refusal(
                f"a {type(container).__name__} cannot grow in play. Give it all its keys at first, or "
                "use a plain dict."
            )
        box = self.changing(container)
        if box is None:
            self.let_grow(self._changing[self.sites[id(container)][0]], capacity)
        else:
            self.let_grow(box, capacity)
        return box

    def let_grow(self, box: Box, capacity: int) -> None:
        """Give a box room for at least so many items."""
        capacity = max(capacity, len(box.owner))
        if capacity > len(box.items):
            box.enlargements.add(self.pass_number)
        if len(box.enlargements) > _MAX_ENLARGEMENTS:
            # A list that is made from itself, as in `items = [*items, item]`, would need more in every pass.
            capacity = USUAL_LENGTH
        if box.length is not None and capacity <= len(box.items):
            return
        if capacity > MAX_CAPACITY:
            raise Limit(
                f"this list can have {capacity:,} items, and the limit is {MAX_CAPACITY}. Loop over "
                "them instead."
            )
        layout = box.items[0].layout if box.items else self.new_layout(0)
        self._extend(layout, capacity)
        box.items, box.cells = [Cell(layout, index, box) for index in range(capacity)], {}
        if box.length is None:
            box.length = Cell(Layout([self.new_register()], is_wide=True), box=box)
            if box.is_state:
                self.initial[box.length.layout.registers[0]] = len(box.owner)
                items = (
                    [Placed(pair) for pair in box.owner.items()] if isinstance(box.owner, dict) else box.owner
                )
                for cell, item in zip(box.items, items, strict=False):
                    self._begin_with(cell, item)
        self.revise()

    def _extend(self, layout: Layout, count: int) -> None:
        layout.registers += [self.new_register() for _ in range(count - len(layout.registers))]
        for parts in layout.parts.values():
            for part in parts:
                self._extend(part, count)

    def clear(self, container: Any) -> None:
        """Empty a container that grows."""
        box = self.boxes[id(container)]
        assert box.length is not None
        registers = [*box.length.layout.registers, *box.items[0].layout.all_registers()]
        self.emit("Clear", (), (), registers, pure=True)
        for register in registers:
            self.known.pop(register, None)

    def store(self, place: Value, value: Value) -> None:
        """Write a cell, or the one among several that a scalar stands for."""
        value, place = self.narrowed(value), self.narrowed(place)
        cells = [cell for cell in cases_of(place) if cell is not None]
        if not cells:
            return
        if self._is_new(value) and cells[0].box.is_state and cells[0].box.length is None:
            self.split(place, id, lambda cell: self._move_in(cell, value))
        else:
            source = self.lay_out(value)
            self._check_stored(source.layout, cells[0].box)
            self._write(place, source)
            if isinstance(place, Cell) and (isinstance(value, Scalar) or not isinstance(value, Dynamic)):
                self.known[place.layout.registers[place.index]] = value

    def erase(self, place: Value) -> None:
        """Set a cell that has gone out of use to 0, so that equal positions look equal."""
        self._write(place, Cell(Layout([self.constant(0)])))

    def _write(self, place: Value, source: Cell) -> None:
        cells = [cell for cell in cases_of(place) if cell is not None]
        for layout in {id(cell.layout): cell.layout for cell in cells}.values():
            if self.widen(layout, source.layout):
                self.revise()
        for cell in cells:
            self.known.pop(cell.layout.registers[cell.index], None)
        if isinstance(place, Scalar):
            self.scatter(place.register, {word: cell for word, cell in place.cases.items() if cell}, source)
        else:
            self.copy_all(self.copies(place, source))

    def _check_stored(self, layout: Layout, box: Box) -> None:
        for case in self.nested(layout.all_cases()):
            if isinstance(case, float):
                advice = "Begin with None or a large number" if math.isinf(case) else "Write // to divide"
                raise Refusal(f"the state holds whole numbers only, not {case}. {advice}.")
            if isinstance(case, Unusable):
                raise Refusal("a function or an iterator cannot be stored. Make a list of an iterator first.")
            if box.is_state and isinstance(case, Form) and case.type is Span:
                raise Refusal(UNSHOWN_RANGE)
            if self.local_box(case) and (box.is_state or box.length is not None):
                raise Refusal(_WITHIN)
            if (
                id(case) in self.state
                and isinstance(case, list | dict | set)
                and id(case) not in self._shared
            ):
                self._shared.add(id(case))
                self.revise()

    # A new container that is stored in the state hands its contents to the one that lives there.

    def _is_new(self, value: Value) -> bool:
        return any(id(case) in self.sites or self.local_box(case) for case in cases_of(value))

    def _move_in(self, cell: Cell, value: Value) -> None:
        if self.is_mixed(value, id):
            self.split(value, id, lambda case: self.store(cell, case))
            return
        kind = type(value)
        if (cell, kind) not in self._homes:
            home = cell.first if type(cell.first) is kind and id(cell.first) in self.state else _blank(value)
            self.state[id(home)] = self._homes[cell, kind] = home
        home = self._homes[cell, kind]
        if id(home) in self._shared:
            raise Refusal(
                "this replaces a list or dict that the state also holds elsewhere. Store a copy "
                "there, as in list(items)."
            )
        self._disown(home)
        self.replaced.append(home)
        self._fill(home, value)
        self.names = {name: home if held is value else held for name, held in self.names.items()}
        self._write(cell, self.lay_out(home))

    def _fill(self, home: Any, source: Any) -> None:
        """Give a container the contents of another."""
        keys = list(parts_of(home))
        if not (
            self.grows(home) or self.grows(source) or isinstance(home, set) or keys != list(parts_of(source))
        ):
            for key, value in [(key, self.fetch(self.place(source, key))) for key in keys]:
                self.store(self.writable(home, key), value)
            return
        places = self.places(source)
        box = self.growing(home, max(len(places), 1))
        assert box is not None
        if self.grows(source):
            layout = places[0].layout
            self._check_stored(layout, box)
            if self.widen(box.items[0].layout, layout):
                self.revise()
            length = self.fetch(self.length_place(source))
            if len(places) > len(box.items):
                self.require(self.comparison("Less", length, len(box.items) + 1), no_room(len(box.items)))
            self.clear(home)
            self.copy_all(
                [
                    pair
                    for to, place in zip(box.items, places, strict=False)
                    for pair in self.copies(to, place)
                ]
            )
        else:
            values, length = [self.fetch(place) for place in places], len(places)
            self.clear(home)
            for cell, value in zip(box.items, values, strict=False):
                if isinstance(home, dict):
                    self.note_pair(value[0], value[1], home)
                self.store(cell, Placed(value) if isinstance(home, dict) else value)
        self.store(box.length, length)

    def refuse_replaced(self, since: int, values: Iterable[Value]) -> None:
        """Refuse to go on using values that name a container whose contents have been replaced."""
        for case in (case for value in values for case in cases_of(value)):
            if isinstance(case, Stream | tuple):
                self.refuse_replaced(since, case.inputs if isinstance(case, Stream) else case)
            elif any(case is home for home in self.replaced[since:]):
                raise Refusal(_REPLACED.cause)


def no_room(capacity: int) -> str:
    """Say that a list is full."""
    return f"this list has room for {capacity} items. Keep it shorter, or keep a count in its place."


def _blank(container: Any) -> Any:
    """Give a container of the same outline, to hold the contents of this one."""
    if isinstance(container, set | GrowingTuple):
        return type(container)()
    if isinstance(container, Counter):
        return Counter(dict.fromkeys(container, 0))
    return dict.fromkeys(container) if isinstance(container, dict) else [None] * len(container)
