"""Numbers the registers, and writes the instructions in the form that the machine loads."""

import json
from collections.abc import Hashable
from typing import Any

from witchcore.rules.compiler.code import TOO_LARGE, Block, Fault, Instruction, Lookup, Site
from witchcore.rules.compiler.optimizer import Optimizer
from witchcore.rules.compiler.primitives import Primitives
from witchcore.rules.compiler.values import Limit, Register
from witchcore.rules.setting_up import quote

#: Of instructions, and of registers.
_MOST = 65_000
_LISTS = ("lines", "lookups", "menus", "id_sets", "register_lists", "faults")


class Assembler:
    """The registers are numbered: the state, then the local variables that a pause keeps, constants, and the
    rest.
    """

    def __init__(self, compiler: Primitives) -> None:
        self.compiler = compiler
        boxes = [box for box in compiler.boxes.values() if box.is_state]
        cells = [
            cell
            for box in boxes
            for cell in ([box.length, box.items[0]] if box.length else box.cells.values())
        ]
        self.state = [register for cell in cells for register in cell.layout.all_registers()]
        self.optimizer = optimizer = Optimizer(compiler.blocks[0], self.state, compiler.constant_words)
        optimizer.optimize()
        self.pauses = [site for site in optimizer.sites if site.step_kind]
        self.kept = sorted({place for site in self.pauses for place in site.live})
        self._numbers: dict[int, int] = {
            place: number for number, place in enumerate([*range(len(self.state)), *self.kept])
        }
        self._lists: dict[str, dict[Hashable, tuple[int, Any]]] = {name: {} for name in _LISTS}
        self._sites = {site: number for number, site in enumerate(optimizer.sites)}

    def number(self, register: Register) -> int:
        """Give a register's number in the machine."""
        return self._number(register if register < 0 else self.optimizer.place(register))

    def _number(self, place: int) -> int:
        if len(self._numbers) > _MOST:
            raise Limit(TOO_LARGE)
        return self._numbers.setdefault(place, len(self._numbers))

    def assemble(self) -> dict[str, Any]:
        """Give those parts of a program that say how it runs."""
        blocks, words = self.optimizer.blocks, self.compiler.constant_words
        constants = dict.fromkeys(
            each for block in blocks for one in block.instructions for each in one.inputs if each < 0
        )
        for register in constants:
            self.number(register)
        code: list[tuple[str, list[Any], Instruction]] = []
        addresses: dict[Block, int] = {}
        last = Instruction("Fail", (), (), self.compiler.origin, Fault("the rules cannot go on from here."))
        for block, following in zip(blocks, [*blocks[1:], None], strict=True):
            addresses[block] = len(code)
            code += [(each.name, self._operands(each), each) for each in block.instructions]
            name, operands, end = code[-1] if block.instructions else ("", [], last)
            targets = [*block.successors]
            if name == "Repeat" and (limit := self._limit_of_counting(block)) is not None:
                inside, outside = targets[0].successors
                code[-2:] = [("Advance", [*code[-2][1][:2], self.number(limit), inside], end)]
                targets = [outside]
            elif name == "Repeat":
                operands.append(targets.pop())
            elif len(targets) == 2:
                way = "Unless" if targets[0] is following else "If"
                code[-1] = (
                    f"Jump{way}{name.removeprefix('If')}",
                    [*operands, targets.pop(way == "Unless")],
                    end,
                )
            elif not targets and name not in ("Fail", "Win", "Pay"):
                code.append(("Fail", self._operands(last), end))
            code += [("Jump", [target], end) for target in targets if target is not following]
        if len(code) > _MOST:
            raise Limit(TOO_LARGE)

        def written(name: str, operands: list[Any]) -> Any:
            operands = [addresses[each] if isinstance(each, Block) else each for each in operands]
            return {name: operands[0] if name in _BARE else operands} if operands else name

        program = {
            "code": [written(name, operands) for name, operands, _ in code],
            "origins": [
                self._listed("lines", each.origin, quote(each.origin, "{cause}")) for _, _, each in code
            ],
            "attributes": [self.compiler.initial.get(register, 0) for register in self.state],
            "kept": len(self.state) + len(self.kept),
            "constants": [words[register] for register in constants],
            "sites": [self._site(site, addresses[site.start]) for site in self._sites],
        }
        lists = {name: [item for _, item in items.values()] for name, items in self._lists.items()}
        return program | lists

    def _limit_of_counting(self, block: Block) -> Register | None:
        """Give the end of a loop that counts up by 1, if this block is where it does, and its head only
        tests.
        """
        if len(block.instructions) < 2 or len(block.successors[0].instructions) != 1:
            return None
        step, [test] = block.instructions[-2], block.successors[0].instructions
        counts = (
            step.name == "Add"
            and step.writes[0] == step.reads[0]
            and self.compiler.constant_words.get(step.reads[1]) == 1
        )
        return test.reads[1] if counts and test.name == "IfLess" and test.reads[0] == step.writes[0] else None

    def site_number(self, site: Site) -> int:
        """Give a site's number in the machine."""
        return self._sites[site]

    def _listed(self, name: str, key: Hashable, item: Any) -> int:
        items = self._lists[name]
        return items.setdefault(key, (len(items), item))[0]

    def _shared(self, name: str, item: Any) -> int:
        return self._listed(name, json.dumps(item), item)

    def _entry(self, entry: int | Fault) -> dict[str, int]:
        return (
            {"Err": self._listed("faults", entry.cause, entry.cause)}
            if isinstance(entry, Fault)
            else {"Ok": entry}
        )

    def _operands(self, instruction: Instruction) -> list[Any]:
        name, data = instruction.name, instruction.data
        operands = [self.number(register) for register in (*instruction.writes, *instruction.reads)]
        if isinstance(data, Lookup):
            value: Any = self._entry if name == "Lookup" else lambda register: {"Ok": self.number(register)}
            entries = [[word, value(entry)] for word, entry in data.entries.items()]
            otherwise = None if data.otherwise is None else value(data.otherwise)
            operands.append(self._shared("lookups", {"entries": entries, "otherwise": otherwise}))
        elif isinstance(data, Site):
            operands.append(self._sites[data])
        elif isinstance(data, Fault):
            operands.append(self._entry(data)["Err"])
        elif name == "OfferAll":
            bits = sum(1 << id_ for id_ in {*data})
            operands.append(self._shared("id_sets", [bits >> shift & 2**64 - 1 for shift in (0, 64, 128)]))
        elif name == "OfferCards":
            operands.append(self._menu(data))
        elif data is not None:
            operands.append(self._shared("register_lists", [*map(self.number, data)]))
        return operands

    def _menu(self, menu: tuple[int | Fault, ...]) -> int:
        return self._shared("menus", [*map(self._entry, menu)])

    def _site(self, site: Site, start: int) -> dict[str, Any]:
        return {
            "start": start,
            "live": [*map(self._number, site.live)],
            "step_kind": self.compiler.step_kinds.get(site.step_kind, 0),
            "menu": self._menu(site.menu),
            "results": [*map(self.number, site.results)],
            "is_telling": site.is_telling,
        }


#: The instructions whose one operand has no name.
_BARE = {"Clear", "Jump", "Repeat", "Fail", "OfferAll"}
