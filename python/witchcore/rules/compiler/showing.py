"""Lays the state out as the table's fields, and as an observation."""

import enum
import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from witchcore.rules.compiler.assembler import Assembler
from witchcore.rules.compiler.values import FIRST_SYMBOL, NUMBERS, Cell, Form, Layout, Value, Word, is_number
from witchcore.rules.language import Pile
from witchcore.rules.setting_up import parts_of

#: A field with more flags than this has a byte for each variable, which numbers its value.
_MAX_FLAGS = 1024
_MAX_DEPTH = 12
#: The engine's own fields, and those that every compiled game has.
_TAKEN = ("to_move", "decision", "remaining", "seat", "site", "locals")


class _Leaf(NamedTuple):
    """A pile or a register, with its place within an attribute."""

    path: tuple[int, ...]
    pile: Pile | None = None
    layout: Layout = Layout([])
    item: int = 0


class Showing:
    """Follows each attribute down to its piles and cells."""

    def __init__(self, assembler: Assembler) -> None:
        self.assembler, self.compiler = assembler, assembler.compiler
        self.attributes = {
            name: self._part(self.compiler.rules, name, value)
            for name, value in self.compiler.beginning.state.items()
        }

    def _part(self, owner: Any, key: Any, value: Value) -> Value:
        box = self.compiler.box_of(owner)
        return box.cells.get(key, value) if box else value

    # The table

    def table(self) -> dict[str, Any]:
        """Give those parts of a program that say what its table shows."""
        used: set[Word] = set()
        self._symbols = used
        fields = [
            [name, self.shown(value)] for name, value in self.attributes.items() if not name.startswith("_")
        ]
        announcements = [
            [self.assembler.site_number(site), site.news[0], self._held(site.news[1], 0)]
            for site in self.assembler.optimizer.sites
            if site.news
        ]
        shown: dict[Word, Any] = {}
        while missing := used.difference(shown):
            shown |= {
                word: self.shown(self.compiler.symbols[word - FIRST_SYMBOL]) for word in sorted(missing)
            }
        symbols = [shown.get(word, "Absent") for word in range(FIRST_SYMBOL, max(shown, default=0) + 1)]
        return {
            "table": fields,
            "announcements": announcements,
            "symbols": symbols,
            "cards": [*map(self.shown, self.compiler.kinds)],
        }

    def shown(self, value: Value, depth: int = 0) -> Any:
        """Give what the machine needs to show a value."""
        if value is None or depth > _MAX_DEPTH or value is self.compiler.rules:
            return "Absent"
        if isinstance(value, enum.Enum):
            return {"Text": value.name}
        if isinstance(value, bool):
            return {"Flag": value}
        if isinstance(value, int) and int(value) in NUMBERS:
            return {"Number": int(value)}
        if isinstance(value, Pile):
            return {"Pile": self.compiler.pile_numbers[value]}
        if isinstance(value, Cell):
            return self._held(value.layout, value.index)
        box = self.compiler.box_of(value)
        if box is not None and box.length is not None:
            is_map, layout = isinstance(value, dict), box.items[0].layout
            items = [self._held(layout, cell.index) for cell in box.items]
            items = (
                [item["Held"]["cases"][0][1] for item in items if item["Held"]["cases"]] if is_map else items
            )
            return {
                "Growing": {
                    "length": self.assembler.number(box.length.layout.registers[0]),
                    "items": items,
                    "is_map": is_map,
                }
            }
        if isinstance(value, set | frozenset | range):
            return {
                "Tuple": [
                    self.shown(item, depth + 1)
                    for item in (value if isinstance(value, range) else sorted(value, key=repr))
                ]
            }
        parts = {
            key: self.shown(self._part(value, key, part), depth + 1) for key, part in parts_of(value).items()
        }
        if isinstance(value, list | tuple):
            return {"Tuple": [*parts.values()]}
        if parts or isinstance(value, Mapping):
            return {"Pairs": [each for key, part in parts.items() for each in (self._key(key), part)]}
        return {
            "Text": str(value)
            if isinstance(value, str | int | float)
            else getattr(value, "__name__", type(value).__name__)
        }

    def _key(self, key: Value) -> Any:
        return self.shown(key if isinstance(key, str | int | enum.Enum | None) else str(key))

    def _held(self, layout: Layout, index: int) -> Any:
        cases = []
        for word, case in layout.cases.items():
            if isinstance(case, Form):
                parts = [self._held(part, index) for part in layout.parts[word]]
                keys: Any = case.outline
                is_map = issubclass(case.type, dict)
                cases.append(
                    [
                        word,
                        {
                            "Pairs": [
                                each
                                for pair in zip(map(self._key, keys), parts, strict=True)
                                for each in pair
                            ]
                        }
                        if is_map
                        else {"Tuple": parts},
                    ]
                )
            elif type(case) is bool:
                cases.append([word, {"Flag": case}])
            elif word not in NUMBERS:
                self._symbols.add(word)
        return {"Held": {"register": self.assembler.number(layout.registers[index]), "cases": cases}}

    # The observation

    def observation(self) -> list[dict[str, Any]]:
        """Give the fields of an observation: the viewer's seat, each attribute that changes, and where the
        rules stand.
        """
        assembler, fields = self.assembler, [_field("seat", [self.compiler.rules.players], ["Viewer"])]
        seen: set[int] = set()
        taken = {*_TAKEN}
        for name, value in self.attributes.items():
            for field in self._fields(name, [*self._leaves(value, (), seen)]):
                while field["name"] in taken:
                    field["name"] += "_"
                taken.add(field["name"])
                fields.append(field)
        sites = [assembler.site_number(site) for site in assembler.pauses]
        fields.append(_field("site", [len(sites)], [{"Site": sites}]))
        features = [
            feature
            for layout in self._locals()
            for _, each in self._channels([_Leaf((), layout=layout)])
            for feature in each
        ]
        fields.append(_field("locals", [sum(map(self._width, features))], features))
        return [field for field in fields if math.prod(field["shape"])]

    def _leaves(self, value: Value, path: tuple[int, ...], seen: set[int]) -> Iterator[_Leaf]:
        if isinstance(value, Cell):
            yield from self._registers(value.layout, value.index, path)
            for case in value.layout.cases.values():
                if case is value.first or id(case) in self.compiler.state:
                    yield from self._leaves(case, path, seen)
        elif (
            id(value) not in seen
            and value is not self.compiler.rules
            and not isinstance(value, int | str | None)
        ):
            seen.add(id(value))
            box = self.compiler.box_of(value)
            if isinstance(value, Pile):
                yield _Leaf(path, pile=value)
            elif box is not None and box.length is not None:
                for cell in box.items:
                    yield from self._registers(cell.layout, cell.index, (*path, cell.index))
                yield _Leaf((*path, -1), layout=box.length.layout)
            else:
                for place, (key, part) in enumerate(parts_of(value).items()):
                    yield from self._leaves(self._part(value, key, part), (*path, place), seen)

    def _registers(self, layout: Layout, index: int, path: tuple[int, ...]) -> Iterator[_Leaf]:
        if layout.is_wide or len(layout.cases) > 1:
            yield _Leaf(path, layout=layout, item=index)
        for place, part in enumerate(part for parts in layout.parts.values() for part in parts):
            yield from self._registers(part, index, (*path, place))

    def _locals(self) -> Iterator[Layout]:
        """Give all that each kept local variable can hold."""
        optimizer, layouts = self.assembler.optimizer, {place: Layout([]) for place in self.assembler.kept}
        for register in optimizer.places:
            if (layout := layouts.get(optimizer.place(register))) is not None:
                layout.registers = [register]
                if (meaning := self.compiler.meanings.get(register)) is not None:
                    layout.cases |= {word: word if word in NUMBERS else None for word in meaning.cases}
                    layout.is_wide |= meaning.is_wide
        for layout in layouts.values():
            layout.is_wide |= not layout.cases
            yield layout

    def _fields(self, name: str, leaves: list[_Leaf]) -> Iterator[dict[str, Any]]:
        piles, lengths = (
            [leaf for leaf in leaves if leaf.pile is not None],
            [leaf for leaf in leaves if leaf.path[-1:] == (-1,)],
        )
        cells = [leaf for leaf in leaves if leaf.pile is None and leaf.path[-1:] != (-1,)]
        if piles:
            yield from self._pile_fields(name, piles)
        for suffix, features in self._channels(cells):
            width = [self._width(features[0])] if "Flags" in features[0] else []
            yield _field(name + "_value" * bool(piles) + suffix, _shape(cells) + width, features)
        if lengths:
            yield _field(
                f"{name}_length",
                [len(lengths)],
                [{"Above": self.assembler.number(leaf.layout.registers[0])} for leaf in lengths],
            )

    def _pile_fields(self, name: str, leaves: list[_Leaf]) -> Iterator[dict[str, Any]]:
        piles: list[Any] = [leaf.pile for leaf in leaves]
        numbers, shape, kinds = (
            [self.compiler.pile_numbers[pile] for pile in piles],
            _shape(leaves),
            len(self.compiler.kinds),
        )
        yield _field(name, [*shape, kinds], [{"Known": number} for number in numbers])
        yield _field(f"{name}_size", shape, [{"Size": number} for number in numbers])
        if not all(map(self.compiler.is_public, piles)):
            yield _field(f"{name}_possible", [*shape, kinds], [{"Possible": number} for number in numbers])
        if [pile.seen_by for pile in piles] == [{seat} for seat in self.compiler.rules.seats]:
            yield _field(f"{name}_own", [kinds], [{"Own": numbers}])

    def _channels(self, leaves: list[_Leaf]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
        """Give the features of some registers, in groups that each have one for every register."""
        registers = [self.assembler.number(leaf.layout.registers[leaf.item]) for leaf in leaves]
        cases = {
            word: case
            for layout in {id(leaf.layout): leaf.layout for leaf in leaves}.values()
            for word, case in layout.cases.items()
        }
        is_wide = any(leaf.layout.is_wide for leaf in leaves)
        are_numbers = is_wide or all(is_number(case) and abs(word) < 256 for word, case in cases.items())
        if leaves and are_numbers:
            yield "", [{"Above": register} for register in registers]
            if is_wide or min(cases) < 0:
                yield "_below_zero", [{"Below": register} for register in registers]
        if words := sorted(word for word in cases if not (are_numbers and word in NUMBERS)):
            kind = "Flags" if len(words) * len(leaves) <= _MAX_FLAGS else "Place"
            yield "_other" * are_numbers, [{kind: [register, words]} for register in registers]

    def _width(self, feature: dict[str, Any]) -> int:
        return len(feature["Flags"][1]) if "Flags" in feature else 1


def _field(name: str, shape: list[int], features: list[Any]) -> dict[str, Any]:
    return {"name": name, "shape": shape or [1], "features": features}


def _shape(leaves: list[_Leaf]) -> list[int]:
    """Give the shape of the nested lists that some leaves fill, or else their number."""
    paths = [leaf.path for leaf in leaves]
    shape = [len({*places}) for places in zip(*paths, strict=False)]
    is_full = len({*map(len, paths)}) == 1 and math.prod(shape) == len(paths) == len({*paths})
    return shape if is_full else [len(paths)]
