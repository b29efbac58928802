"""Operations on single values. Where a value is one of a few constants, Python works out each case."""

import itertools
import math
import operator
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from witchcore._base.errors import RulesError
from witchcore.rules.compiler.code import Code, Fault
from witchcore.rules.compiler.values import (
    FIRST_SYMBOL,
    NUMBERS,
    Box,
    Crash,
    Dynamic,
    Refusal,
    Register,
    Scalar,
    Value,
    Word,
    cases_of,
    is_number,
)

#: The most combinations of values that one operation is worked out for.
MAX_CASES = 40_000
#: Beyond this many, the numbers that a register may hold are no longer listed.
MAX_NUMBERS = 300
#: A number that could be anything must be among these, for an operation that the machine does not have.
_WINDOW = range(-128, 1024)

OVERFLOW = "a number outgrows its cell of 64 bits. Keep it smaller, with min() or %."
BOOLS: Mapping[Word, Value] = {0: False, 1: True}

_INSTRUCTIONS: dict[Callable[..., Any], str] = {
    operator.add: "Add",
    operator.sub: "Subtract",
    operator.mul: "Multiply",
    operator.floordiv: "FloorDivide",
    operator.mod: "Modulo",
    operator.pow: "Power",
    operator.lshift: "ShiftLeft",
    operator.rshift: "ShiftRight",
    operator.and_: "And",
    operator.or_: "Or",
    operator.xor: "Xor",
}


def fault_of(error: Exception) -> Fault:
    """Give the message for what Python raised."""
    if isinstance(error, RulesError | Crash):
        return Fault(str(error))
    return Fault(f"{type(error).__name__}: {error}. Test for that case first.")


class Scalars(Code):
    """Gives constants their words, and computes with them."""

    def __init__(self) -> None:
        super().__init__()
        self.symbols: list[Value] = []
        self._words: dict[Hashable, Word] = {}
        #: By `id`: the containers and objects of the state, and the boxes of all that changes in play.
        self.state: dict[int, Any] = {}
        self.boxes: dict[int, Box] = {}
        #: By `id`: each list, dict and set that the rules make in play, and where they make it.
        self.sites: dict[int, tuple[Hashable, Any]] = {}

    def begin(self) -> None:
        """Begin a pass over the rules."""
        super().begin()
        #: The registers that hold the result of a comparison, so that a branch can make it itself.
        self.comparisons: dict[Register, tuple[str, Register, Register]] = {}
        #: For a register that tells the cases of several: the place of each word of each of those.
        self.combinations: dict[Register, dict[Register, dict[Word, int]]] = {}
        #: All that each register can hold.
        self.meanings: dict[Register, Scalar] = {}

    def identity(self, value: Value) -> Any:
        """Give what tells a constant from all others, or `None` for a value that is not fixed."""
        if type(value) is str or value is None or is_number(value):
            return type(value), value
        if id(value) in self.state or id(value) in self.boxes:
            return id(value)
        if isinstance(value, Dynamic):
            return None
        if isinstance(value, list | tuple | dict | set):
            parts = [self.identity(part) for part in (value.items() if isinstance(value, dict) else value)]
            site = self.sites.get(id(value), (None,))[0]
            return None if None in parts else (type(value), site, *parts)
        try:
            hash(value)
        except TypeError:
            return id(value)
        return type(value), value

    def is_plain(self, value: Value) -> bool:
        """Tell whether Python may be given a value, since neither it nor any part of it changes in play."""
        if type(value) is str or value is None or is_number(value):
            return True
        if isinstance(value, Dynamic) or id(value) in self.boxes:
            return False
        if isinstance(value, list | tuple | dict):
            return all(map(self.is_plain, value.values() if isinstance(value, dict) else value))
        return id(value) not in self.state or isinstance(value, set)

    def word(self, value: Value) -> Word:
        """Give the word of a fixed value."""
        if is_number(value):
            if value not in NUMBERS:
                raise Crash(OVERFLOW)
            return int(value)
        identity = self.identity(value)
        assert identity is not None, value
        if identity not in self._words:
            self._words[identity] = FIRST_SYMBOL + len(self.symbols)
            self.symbols.append(value)
        return self._words[identity]

    def scalar(self, register: Register, cases: Mapping[Word, Value], is_wide: bool = False) -> Value:
        """Give the value in a register, which is a constant if it has only one case."""
        if not is_wide:
            values = iter(cases.values())
            first = next(values)
            if all(
                other is first or (type(other) is type(first) in (int, str) and other == first)
                for other in values
            ):
                return first
        value = Scalar(register, cases, is_wide)
        self.meanings.setdefault(register, value)
        return value

    def number(self, register: Register, numbers: Iterable[int] | None = None) -> Value:
        """Give the value in a register that holds one of these numbers, or any."""
        cases = {} if numbers is None else {each: each for each in itertools.islice(numbers, MAX_NUMBERS + 1)}
        return (
            self.scalar(register, cases) if 0 < len(cases) <= MAX_NUMBERS else self.scalar(register, {}, True)
        )

    def narrowed(self, value: Value) -> Value:
        """Drop the cases of a value that the tests on the way here have ruled out."""
        if type(value) is not Scalar or ("holds", value.register) not in self.known:
            return value
        words, is_wide = self.known["holds", value.register]
        if value.is_wide and not is_wide:
            cases = {
                word: value.cases.get(word, word) for word in words if word in value.cases or word in NUMBERS
            }
        else:
            cases = {
                word: case
                for word, case in value.cases.items()
                if word in words or (is_wide and word in NUMBERS)
            }
        is_wide = is_wide and value.is_wide
        return self.scalar(value.register, cases, is_wide) if cases or is_wide else value

    def narrow(self, register: Register, words: Iterable[Word], is_wide: bool = False) -> None:
        """Note that from here on a register holds one of these words, or, if `is_wide`, any number."""
        self.known["holds", register] = (dict.fromkeys(words), is_wide)

    def register(self, value: Value) -> Register:
        """Give a register that holds the word of a fixed value, or of a scalar's case."""
        value = self.narrowed(value)
        if not isinstance(value, Scalar):
            return self.constant(self.word(value))
        if value.is_wide:
            return value.register
        words = {word: self.word(case) for word, case in value.cases.items()}
        register = self.look_up(value.register, words)
        self.meanings.setdefault(register, Scalar(register, dict.fromkeys(words.values())))
        return register

    def tabulate(
        self,
        function: Callable[..., Value],
        *values: Value,
        window: Iterable[int] | None = None,
        beyond: str = "",
    ) -> Value:
        """Apply a Python function to each case of some values. A case in which it raises becomes a fault.

        A number that could be anything is tried within `window`, and `beyond` is the fault for the others.
        """
        values = tuple(map(self.narrowed, values))
        scalars = [value for value in values if isinstance(value, Scalar)]
        if not scalars:
            try:
                return function(*values)
            except (Refusal, RecursionError):
                raise
            except Exception as error:
                raise Crash(fault_of(error).cause) from None
        if wide := {value.register: value for value in scalars if value.is_wide}:
            others = math.prod(
                {value.register: len(value.cases) for value in scalars if not value.is_wide}.values()
            )
            size = int((MAX_CASES / others) ** (1 / len(wide)) / 2)
            numbers = list(
                window if window is not None else _WINDOW if size > len(_WINDOW) else range(-2, max(size, 16))
            )
            beyond = (
                beyond or f"this works on numbers from {numbers[0]} to {numbers[-1]} only, and got {{value}}."
            )
            for register, value in wide.items():
                self.guard(value, {**dict.fromkeys(numbers), **dict.fromkeys(value.cases)}, Fault(beyond))
                self.narrow(register, [*numbers, *value.cases])
            return self.tabulate(function, *values)

        register, combinations = self._combine(values, scalars)
        cases: dict[Word, Value] = {}
        faults: dict[Word, Fault] = {}
        for word, arguments in combinations.items():
            try:
                cases[word] = case = function(*arguments)
                if type(case) is int and case not in NUMBERS:
                    del cases[word]
                    faults[word] = Fault(OVERFLOW)
            except (Refusal, RecursionError):
                raise
            except Exception as error:
                faults[word] = fault_of(error)
        if faults:
            self.guard(Scalar(register, {}), {**dict.fromkeys(cases), **faults}, None)
            if not cases:
                raise Crash(next(iter(faults.values())).cause)
            self.narrow(register, cases)
        return self.scalar(register, cases)

    def guard(self, value: Scalar, faults: Mapping[Word, Fault | None], otherwise: Fault | None) -> None:
        """Stop the game where a register holds a word that has a fault."""
        entries = {word: fault or 0 for word, fault in faults.items()}
        last = self.block.instructions[-1] if self.block.instructions else None
        # Where the numbers of a window were just let through, one lookup can check both.
        is_guard = last and last.name == "Lookup" and not last.is_pure and last.reads == (value.register,)
        is_window = last and is_guard and last.data.otherwise and not any(last.data.entries.values())
        if last and is_window and otherwise is None:
            last.data = last.data._replace(entries={**last.data.entries, **entries})
            return
        self.look_up(value.register, entries, otherwise or 0)

    def rule_out(self, value: Scalar, causes: Mapping[Word, str]) -> None:
        """Stop the game in some of a value's cases."""
        self.look_up(value.register, {word: Fault(cause) for word, cause in causes.items()}, 0)
        rest = [word for word in value.cases if word not in causes]
        if not rest and not value.is_wide:
            raise Crash(next(iter(causes.values())))
        self.narrow(value.register, rest, value.is_wide)

    def _combine(
        self, values: tuple[Value, ...], scalars: list[Scalar]
    ) -> tuple[Register, dict[Word, list[Value]]]:
        """Give one register that tells all the scalars' cases, and the values for each of its words."""
        words: dict[Register, list[Word]] = {}
        for scalar in scalars:
            words[scalar.register] = [
                word for word in words.get(scalar.register, scalar.cases) if word in scalar.cases
            ]
        if len(words) == 1:
            [(register, own)] = words.items()
            return register, {
                word: [each.cases[word] if isinstance(each, Scalar) else each for each in values]
                for word in own
            }

        # Words that stand for the same constants share a place, which keeps the product small.
        places: dict[Register, dict[Word, int]] = {}
        samples: dict[Register, list[Word]] = {}
        for register, own in words.items():
            seen: dict[Any, tuple[int, Word]] = {}
            places[register] = {}
            for word in own:
                cases = [scalar.cases[word] for scalar in scalars if scalar.register == register]
                key = tuple((type(case), case) if type(case) in (int, str) else id(case) for case in cases)
                places[register][word] = seen.setdefault(key, (len(seen), word))[0]
            samples[register] = [word for _, word in seen.values()]
        stride = total = math.prod(map(len, samples.values()))
        if total > MAX_CASES:
            raise Refusal(
                f"this works on {total:,} combinations of values at once, and the limit is "
                f"{MAX_CASES:,}. Do it in "
                "two steps, or with whole numbers."
            )
        terms = []
        for register, place_of in places.items():
            stride //= len(samples[register])
            terms.append(self.look_up(register, {word: place * stride for word, place in place_of.items()}))
        index = terms[0]
        for term in terms[1:]:
            index = self.compute_once("Add", index, term)
        self.combinations[index] = places
        position = {register: place for place, register in enumerate(samples)}
        return index, {
            word: [
                each.cases[chosen[position[each.register]]] if isinstance(each, Scalar) else each
                for each in values
            ]
            for word, chosen in enumerate(itertools.product(*samples.values()))
        }

    def classify(self, value: Value, function: Callable[[Value], Value]) -> Value:
        """As `tabulate`, for a function that gives one fixed result for all numbers, and never raises."""
        value = self.narrowed(value)
        if not (isinstance(value, Scalar) and value.is_wide):
            return self.tabulate(function, value)
        results = {word: function(case) for word, case in value.cases.items()}
        cases = {self.word(result): result for result in [*results.values(), function(0)]}
        entries = {word: self.word(result) for word, result in results.items()}
        return self.scalar(self.look_up(value.register, entries, self.word(function(0))), cases)

    def numeric(self, value: Value) -> Value:
        """Give a value as a number. Its other cases are faults."""
        value = self.narrowed(value)
        if isinstance(value, Scalar) and value.is_wide:
            if any(isinstance(case, int) for case in value.cases.values()):
                raise Refusal("this may be an enum's member or any number. Put int(...) around the member.")
            if value.cases:
                self.rule_out(value, {word: _no_number(case) for word, case in value.cases.items()})
            return self.number(value.register)
        return value if all(map(is_number, cases_of(value))) else self.tabulate(_as_number, value)

    def is_for_python(self, left: Value, right: Value) -> bool:
        """Tell whether an operation on two values is better worked out case by case than by the machine."""
        scalars = [value for value in (left, right) if isinstance(value, Scalar)]
        if not all(any(map(is_number, cases_of(value))) for value in (left, right)):
            return True
        if any(value.is_wide for value in scalars):
            return False
        has_others = any(
            case is not None and not is_number(case) for value in (left, right) for case in cases_of(value)
        )
        return has_others or len({value.register for value in scalars}) < 2

    def arithmetic(self, function: Callable[[Any, Any], Any], left: Value, right: Value) -> Value:
        """Apply a binary operator."""
        left, right = self.narrowed(left), self.narrowed(right)
        if function not in _INSTRUCTIONS and (isinstance(left, Scalar) or isinstance(right, Scalar)):
            raise Refusal("the state holds whole numbers only. Write // to divide.")
        if self.is_for_python(left, right):
            result = self.tabulate(lambda a, b: _operate(function, a, b), left, right)
        else:
            left, right = self.numeric(left), self.numeric(right)
            is_safe = function in (operator.and_, operator.or_, operator.xor)
            register = self.compute_once(
                _INSTRUCTIONS[function], self.register(left), self.register(right), pure=is_safe
            )
            result = self._results(function, left, right, register)
        is_remainder = function is operator.mod and type(right) is int and 0 < right <= MAX_NUMBERS
        if is_remainder and isinstance(result, Scalar) and all(map(is_number, cases_of(result))):
            # A seat that goes round the table would otherwise gain one case in each pass.
            return self.number(self.register(result), range(right))
        return result

    def _results(
        self, function: Callable[[Any, Any], Any], left: Value, right: Value, register: Register
    ) -> Value:
        if any(isinstance(value, Scalar) and value.is_wide for value in (left, right)):
            return self.number(register)
        lefts, rights = set(cases_of(left)), set(cases_of(right))
        if len(lefts) * len(rights) > 4096 or function in (operator.pow, operator.lshift, operator.rshift):
            return self.number(register)
        divides = function in (operator.floordiv, operator.mod)
        results = {function(a, b) for a in lefts for b in rights if b or not divides}
        if results and all(type(result) is bool for result in results):
            return self.scalar(register, BOOLS)
        return self.number(register, sorted(int(result) for result in results if result in NUMBERS))

    def comparison(self, name: str, left: Value, right: Value) -> Value:
        """Compare two words in the machine, as `Equal` or `Less`."""
        operands = self.register(left), self.register(right)
        register = self.compute_once(name, *operands)
        self.comparisons[register] = (name, *operands)
        return self.scalar(register, BOOLS)

    def negation(self, flag: Value) -> Value:
        """Give the opposite of a bool."""
        return self.tabulate(operator.not_, flag)


def _operate(function: Callable[[Any, Any], Any], left: Value, right: Value) -> Value:
    if is_number(left) and is_number(right):
        grows = (function is operator.pow and abs(left) > 1) or (function is operator.lshift and left)
        if grows and right > 4096:
            raise Crash(OVERFLOW)
        if function is operator.pow and right < 0:
            raise Crash("a negative power is no whole number. Test the exponent first.")
    elif function is operator.mul and any(is_number(count) and count > 100_000 for count in (left, right)):
        raise Crash("this would make a list or a string of over 100,000 items. Keep it shorter.")
    return function(left, right)


def _as_number(value: Value) -> int:
    if not isinstance(value, int):
        raise Crash(_no_number(value))
    return int(value)


def _no_number(value: Value) -> str:
    return f"TypeError: a whole number is needed here, not {value!r:.60}. Test for that case first."
