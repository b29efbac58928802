"""Instructions in blocks, and the means to write them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from witchcore.rules.compiler.values import Limit, Register, Word

#: Before they are optimized.
MAX_INSTRUCTIONS = 100_000

#: A file and a line.
Origin: TypeAlias = tuple[str, int]


class Fault(NamedTuple):
    """The message for rules that fail. `{value}` stands for the number that was looked up."""

    cause: str


class Lookup(NamedTuple):
    """A function of one word. For a `Load` or a `Store`, its values are registers."""

    entries: Mapping[Word, Word | Fault]
    #: For any other word, which by default is its own value.
    otherwise: Word | Fault | None = None


@dataclass(eq=False, slots=True)
class Instruction:
    """One of the machine's instructions. Its operands are `writes`, `reads` and `data`, in that order."""

    name: str
    writes: Sequence[Register]
    reads: Sequence[Register]
    origin: Origin
    data: Any = None
    #: Whether it can be left out if nothing reads its result.
    is_pure: bool = False

    @property
    def inputs(self) -> list[Register]:
        """The registers that it may read, with those that `data` names."""
        if self.name == "Load":
            return [*self.reads, *self.data.entries.values(), self.data.otherwise]
        if self.name == "Announce":
            return [*self.reads, *self.data.results]
        return [*self.reads, *(self.data if self.name == "Pay" else ())]

    @property
    def outputs(self) -> list[Register]:
        """The registers that it may write. Only a `Store` leaves some of them as they were."""
        if self.name == "Store":
            return [*self.data.entries.values(), self.data.otherwise]
        return [*(self.data if self.name == "Clear" else self.writes)]


@dataclass(eq=False, slots=True)
class Block:
    """Instructions that run in a row.

    If the last is a test, it goes to the first of two `successors` when it holds.
    """

    instructions: list[Instruction] = field(default_factory=list)
    successors: list[Block] = field(default_factory=list)


@dataclass(eq=False)
class Site:
    """A question or an announcement. The code from `start` up to it changes nothing, and may be run again."""

    start: Block
    step_kind: str = ""
    menu: tuple[int | Fault, ...] = ()
    results: Sequence[Register] = ()
    is_telling: bool = False
    #: What an announcement is called in the news, and the layout of its value.
    news: tuple[str, Any] | None = None
    #: The blocks of that code, and the registers that are in use at its start.
    blocks: Sequence[Block] = ()
    live: Sequence[Register] = ()


class Code:
    """A program that is being written. Constants are in the registers below 0."""

    def __init__(self) -> None:
        self._registers = itertools.count()
        self.constants: dict[Word, Register] = {}
        self.constant_words: dict[Register, Word] = {}
        self.origin: Origin = ("", 0)

    def begin(self) -> None:
        """Begin a pass over the rules."""
        self.block = Block()
        self.blocks = [self.block]
        self._written = 0
        #: The registers that hidden cards have been read into.
        self.secrets: set[Register] = set()
        self._lookups: dict[Register, tuple[Register, Mapping[Word, Any]]] = {}
        #: What holds on every path to here: results that can be used again, and what registers can still
        #: hold.
        self.known: dict[Hashable, Any] = {}

    def new_register(self) -> Register:
        """Give a register that nothing else uses."""
        return next(self._registers)

    def constant(self, word: Word) -> Register:
        """Give the register that always holds a word."""
        if word not in self.constants:
            self.constants[word] = ~len(self.constants)
            self.constant_words[self.constants[word]] = word
        return self.constants[word]

    def start_block(self) -> Block:
        """Go on in a new block."""
        self.block = Block()
        self.blocks.append(self.block)
        return self.block

    def fall_into_block(self) -> Block:
        """Go on in a new block, which follows the present one."""
        before = self.block
        before.successors = [self.start_block()]
        return self.block

    def emit(
        self,
        name: str,
        writes: Sequence[Register],
        reads: Sequence[Register],
        data: Any = None,
        *,
        pure: bool = False,
    ) -> None:
        """Add an instruction."""
        self._written += 1
        if self._written > MAX_INSTRUCTIONS:
            raise Limit(TOO_LARGE)
        self.block.instructions.append(Instruction(name, writes, reads, self.origin, data, pure))

    def compute(self, name: str, *reads: Register, data: Any = None, pure: bool = True) -> Register:
        """Add an instruction with one result, and give the register of that."""
        result = self.new_register()
        self.emit(name, (result,), reads, data, pure=pure)
        return result

    def compute_once(
        self, name: str, *reads: Register, data: Lookup | None = None, pure: bool = True
    ) -> Register:
        """As `compute`, for a result that depends on its operands alone."""
        key = (name, reads, data and (tuple(data.entries.items()), data.otherwise))
        if key not in self.known:
            self.known[key] = self.compute(name, *reads, data=data, pure=pure)
        result: Register = self.known[key]
        return result

    def copy(self, to: Register, source: Register) -> None:
        """Copy one register to another."""
        self.emit("Copy", (to,), (source,), pure=True)

    def look_up(
        self, key: Register, entries: Mapping[Word, Word | Fault], otherwise: Word | Fault | None = None
    ) -> Register:
        """Give a register with the entry for the word in `key`."""
        if otherwise is None and all(word == entry for word, entry in entries.items()):
            return key
        can_fail = any(isinstance(entry, Fault) for entry in (*entries.values(), otherwise))
        if key in self._lookups and otherwise is None and not can_fail:
            # Two lookups in a row are one.
            key, first = self._lookups[key]
            return self.look_up(
                key, {word: entries[middle] for word, middle in first.items() if middle in entries}
            )
        result = self.compute_once("Lookup", key, data=Lookup(entries, otherwise), pure=not can_fail)
        if otherwise is None and not can_fail:
            self._lookups[result] = key, entries
        return result

    def checkpoint(self) -> Callable[[], None]:
        """Give a function that takes back all that is written from now on."""
        block, length, count, size = self.block, len(self.block.instructions), len(self.blocks), self._written
        known = dict(self.known)

        def roll_back() -> None:
            del block.instructions[length:], self.blocks[count:]
            self.block, block.successors, self.known, self._written = block, [], dict(known), size

        return roll_back


TOO_LARGE = (
    "these rules are too large: with every call written out, they must fit in 65,000 instructions. "
    "Call a large "
    "method from one place, in a loop, rather than from many."
)
