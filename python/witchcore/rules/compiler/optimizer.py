"""Drops what nothing reads, merges copies away, and finds what each question must keep.

Sets of registers are ints.
"""

from collections.abc import Iterable, Iterator, Sequence

from witchcore.rules.compiler.code import Block, Fault, Instruction, Site
from witchcore.rules.compiler.values import Register

#: After these the game can be looked at, so they read the whole state.
_STOPS = {"Choose", "ChooseCard", "Lot", "Deal", "Announce", "Win", "Pay"}


def members(registers: int) -> Iterator[int]:
    """Give the members of a set."""
    while registers:
        yield (lowest := (registers & -registers)).bit_length() - 1
        registers ^= lowest


def in_order(entry: Block) -> list[Block]:
    """List the blocks that can be reached. Most follow one that leads to them, and faults come last."""
    order, seen, stack = [], {entry}, [(entry, [*entry.successors])]
    while stack:
        rest = stack[-1][1]
        if not rest:
            order.append(stack.pop()[0])
        elif (successor := rest.pop()) not in seen:
            seen.add(successor)
            stack.append((successor, [*successor.successors]))
    order.reverse()
    return sorted(
        order,
        key=lambda block: (
            block is not entry and bool(block.instructions) and block.instructions[-1].name == "Fail"
        ),
    )


class Optimizer:
    """Works on the blocks of one program, in place."""

    def __init__(self, entry: Block, state: Sequence[Register], words: dict[Register, int]) -> None:
        self.entry, self._words = entry, words
        self.blocks = in_order(entry)
        self.sites: list[Site] = [each.data for each in self._instructions() if isinstance(each.data, Site)]
        #: Each register's place in a set. Those of the state come first.
        self.places = {register: place for place, register in enumerate(state)}
        self.state = (1 << len(state)) - 1
        self._merged: dict[int, int] = {}
        self._live: dict[Block, int] = {}
        self._effects: dict[Instruction, tuple[int, int, int]] = {}

    def optimize(self) -> None:
        """Do all of it."""
        self._shorten_jumps()
        self._find_live()
        self._clear_regions()
        while self._drop_dead():
            self._find_live()
        self._fuse_tests()
        self._merge_copies()
        for site in self.sites:
            site.live = sorted(
                {self.merged(place) for place in members(self._live[site.start])} - {*members(self.state)}
            )
        self._shorten_jumps()

    def merged(self, place: int) -> int:
        """Give the place that stands for all that were merged with one."""
        while place in self._merged:
            place = self._merged[place]
        return place

    def place(self, register: Register) -> int:
        """Give a register's place, once all is merged."""
        return self.merged(self.places.setdefault(register, len(self.places)))

    def _instructions(self) -> Iterator[Instruction]:
        return (instruction for block in self.blocks for instruction in block.instructions)

    def _set(self, registers: Iterable[Register | Fault | None]) -> int:
        bits = 0
        for register in registers:
            if isinstance(register, int) and register >= 0:
                bits |= 1 << self.places.setdefault(register, len(self.places))
        return bits

    def _effect(self, instruction: Instruction) -> tuple[int, int, int]:
        """Give what an instruction reads, what it surely writes, and what it may write."""
        if instruction not in self._effects:
            reads = self._set(instruction.inputs) | (self.state if instruction.name in _STOPS else 0)
            writes = self._set(instruction.outputs)
            self._effects[instruction] = reads, 0 if instruction.name == "Store" else writes, writes
        return self._effects[instruction]

    def _backward(self, block: Block) -> Iterator[tuple[Instruction | None, int]]:
        """Give each instruction with what is live after it, and then `None` with what is live before the
        block.
        """
        live = 0
        for successor in block.successors:
            live |= self._live.get(successor, 0)
        for instruction in reversed(block.instructions):
            yield instruction, live
            reads, writes, _ = self._effect(instruction)
            if not instruction.is_pure or writes & live:
                live = live & ~writes | reads
            if isinstance(instruction.data, Site):
                # Its code may be run again.
                live |= self._live.get(instruction.data.start, 0)
        yield None, live

    def _find_live(self) -> None:
        self._live, changed = {}, True
        while changed:
            changed = False
            for block in reversed(self.blocks):
                *_, (_, live) = self._backward(block)
                changed |= live != self._live.get(block)
                self._live[block] = live

    def _clear_regions(self) -> None:
        """Keep what a site's code leaves behind, which may tell of hidden cards, from seeming to be needed
        later.
        """
        registers, changed = list(self.places), False
        for site in self.sites:
            written = 0
            for instruction in (
                each for block in site.blocks if block in self._live for each in block.instructions
            ):
                written |= 0 if instruction.data is site else self._effect(instruction)[2]
            if stale := written & self._live[site.start]:
                origin = next(each for block in site.blocks for each in block.instructions).origin
                site.start.instructions.insert(
                    0,
                    Instruction(
                        "Clear", (), (), origin, [registers[place] for place in members(stale)], True
                    ),
                )
                changed = True
        if changed:
            self._find_live()

    def _drop_dead(self) -> bool:
        """Drop the instructions that `_find_live` did not count, and tell whether that made a loop or a
        branch idle.
        """
        for block in self.blocks:
            kept = []
            for instruction, live in self._backward(block):
                if instruction and (not instruction.is_pure or self._effect(instruction)[1] & live):
                    if instruction.name == "Clear":
                        instruction.data = [
                            each for each in instruction.data if live >> self.places[each] & 1
                        ]
                        del self._effects[instruction]
                    kept.append(instruction)
            block.instructions = kept[::-1]
        return self._shorten_jumps()

    def _shorten_jumps(self) -> bool:
        """Jump past empty blocks, and past tests whose result is known. Tell whether a test was dropped."""
        starts, changed = {site.start for site in self.sites}, False
        for block in self.blocks:
            for place, target in enumerate(block.successors):
                for _ in self.blocks:
                    if target in starts or (
                        block.instructions[-1:] and block.instructions[-1].name == "Repeat"
                    ):
                        break
                    if not target.instructions and len(target.successors) == 1:
                        target = target.successors[0]
                    elif len(block.successors) == 1 and (known := self._known_way(block, target)):
                        target, changed = known, True
                    else:
                        break
                block.successors[place] = target
            if len(block.successors) == 2 and block.successors[0] is block.successors[1]:
                block.instructions.pop()
                block.successors.pop()
                changed = True
        self.blocks = in_order(self.entry)
        self.sites = [each.data for each in self._instructions() if isinstance(each.data, Site)]
        return changed

    def _known_way(self, block: Block, test: Block) -> Block | None:
        """Give where a block that is only a test goes, if the block before it has just set its operand."""
        if len(test.instructions) != 1 or test.instructions[0].name != "IfEqual":
            return None
        operand, other = test.instructions[0].reads
        for instruction in reversed(block.instructions):
            if instruction.name != "Copy":
                break
            if self.place(instruction.writes[0]) == self.place(operand):
                is_known = instruction.reads[0] < 0 and other < 0
                return test.successors[instruction.reads[0] != other] if is_known else None
        return None

    def _fuse_tests(self) -> None:
        """Let a branch make a test itself, where nothing else needs its result."""
        for block in self.blocks:
            if len(block.successors) == 2 and len(block.instructions) > 1:
                *_, test, branch = block.instructions
                flag, word = branch.reads[0], self._words.get(branch.reads[1])
                is_of_flag = (
                    branch.name == "IfEqual" and word in (0, 1) and test.name in ("Any", "Less", "Equal")
                )
                if (
                    is_of_flag
                    and test.writes[0] == flag
                    and not any(self._live[each] & self._set([flag]) for each in block.successors)
                ):
                    block.instructions[-2:] = [Instruction(f"If{test.name}", (), test.reads, test.origin)]
                    block.successors = block.successors[:: 1 if word else -1]

    def _merge_copies(self) -> None:
        """Give the two sides of a copy one register, unless they are ever needed with different values."""
        clashes, copies = (
            dict.fromkeys(members(self._live[self.entry] | self.state), self._live[self.entry] | self.state),
            [],
        )
        for block in self.blocks:
            for instruction, live in self._backward(block):
                if instruction is not None:
                    writes = self._effect(instruction)[2]
                    if instruction.name == "Copy" and instruction.reads[0] >= 0:
                        copies.append((self.places[instruction.writes[0]], self.places[instruction.reads[0]]))
                        live &= ~(1 << copies[-1][1])
                    for place in members(writes):
                        clashes[place] = clashes.get(place, 0) | live | writes
        groups: dict[int, int] = {}
        for pair in copies:
            first, second = sorted(map(self.merged, pair))
            own, other = groups.get(first, 1 << first), groups.get(second, 1 << second)
            if first != second and not (clashes.get(first, 0) & other or clashes.get(second, 0) & own):
                self._merged[second], groups[first] = first, own | other
                clashes[first] = clashes.get(first, 0) | clashes.get(second, 0)
        for block in self.blocks:
            block.instructions = [each for each in block.instructions if not self._is_idle(each)]

    def _is_idle(self, instruction: Instruction) -> bool:
        if instruction.name != "Copy" or instruction.reads[0] < 0:
            return False
        return self.place(instruction.writes[0]) == self.place(instruction.reads[0])
