"""Compiles expressions."""

import ast
import builtins
import operator
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable
from types import FunctionType
from typing import Any

from witchcore.rules.compiler import library
from witchcore.rules.compiler.code import TOO_LARGE
from witchcore.rules.compiler.comparisons import Comparisons
from witchcore.rules.compiler.flow import UNSET, Exit, Uncarried
from witchcore.rules.compiler.layouts import PASSING
from witchcore.rules.compiler.values import (
    Body,
    Closure,
    Crash,
    GrowingTuple,
    Limit,
    Method,
    Placed,
    Refusal,
    Scalar,
    Scope,
    Selection,
    Stream,
    Union,
    Unreachable,
    Unusable,
    Value,
    cases_of,
    class_of,
    is_number,
)
from witchcore.rules.language import Pile
from witchcore.rules.setting_up import is_record

#: The most nodes that one pass compiles.
_MAX_WORK = 200_000

OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul,
}
_CONVERSIONS: dict[int, Callable[[Any], Any]] = {
    -1: lambda value: value,
    ord("s"): str,
    ord("r"): repr,
    ord("a"): ascii,
}
_INSTEAD: dict[type, tuple[str, str]] = {
    ast.Try: ("try", "Test for the case with `if`."),
    ast.TryStar: ("try", "Test for the case with `if`."),
    ast.With: ("with", "Do such work in setup."),
    ast.AsyncWith: ("with", "Do such work in setup."),
    ast.AsyncFor: ("async for", "Write a plain `for`, with `await` inside it."),
    ast.Import: ("import", "Import at the top of the file."),
    ast.ImportFrom: ("import", "Import at the top of the file."),
    ast.ClassDef: ("class", "Define it at the top of the file."),
    ast.Global: ("global", "Keep what changes in an attribute that setup makes."),
    ast.Nonlocal: ("nonlocal", "Return the value, or keep it in an attribute that setup makes."),
    ast.MatchMapping: ("a pattern for a dict", "Test it with `if`."),
    ast.MatchClass: ("a pattern for a class", "Test it with isinstance()."),
    ast.MatchStar: ("a starred pattern", "Test the length with `if`."),
}


def outside(node: ast.AST) -> Refusal:
    """Refuse a construct."""
    name, advice = _INSTEAD.get(
        type(node), (type(node).__name__, "Say it with `if`, `for` and plain assignments.")
    )
    return Refusal(f"`{name}` cannot be used in play. {advice}")


class Expressions(Comparisons):
    """Each method that is named for a node gives that node's value."""

    def begin(self) -> None:
        """Begin a pass over the rules."""
        super().begin()
        self.work = 0

    @abstractmethod
    def invoke(self, function: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Compile a call."""

    def enter(self, node: ast.AST) -> None:
        """Note which node is being compiled. An error in the library is that of the line that called it."""
        self.node = node
        self.work += 1
        if self.work > _MAX_WORK:
            raise Limit(TOO_LARGE)
        function = self.scope.function
        if not self.scope.is_library and function.__module__ != Pile.__module__:
            self.origin = (function.__code__.co_filename, getattr(node, "lineno", self.origin[1]))

    def lazily(self, node: ast.expr) -> Value:
        """Give an expression's value, for use at once: it may be a selection of a pile's present cards."""
        self.enter(node)
        method = getattr(self, f"_{type(node).__name__}", None)
        if method is None:
            raise outside(node)
        value = method(node)
        self.enter(node)
        if any(case is PASSING for case in cases_of(self.narrowed(value))):
            raise Refusal(PASSING.cause)
        return value

    def evaluate(self, node: ast.expr) -> Value:
        """Give an expression's value."""
        return self.kept(self.lazily(node))

    def test(self, node: ast.expr, yes: Exit, no: Exit) -> None:
        """End the present path with a condition."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            self.test(node.operand, no, yes)
        elif isinstance(node, ast.BoolOp):
            for operand in node.values[:-1]:
                goes_on: Exit = []
                self.test(operand, *((goes_on, no) if isinstance(node.op, ast.And) else (yes, goes_on)))
                self.join(goes_on)
            self.test(node.values[-1], yes, no)
        else:
            self.branch(self.truth(self.lazily(node)), yes, no)

    def conditional(
        self, condition: ast.expr, then: Callable[[], Value], otherwise: Callable[[], Value]
    ) -> Value:
        """Compile `then() if condition else otherwise()`."""
        yes, no = self.outcomes_of(condition)
        if not yes or not no:
            self.join(yes or no)
            return then() if yes else otherwise()
        done: Exit = []
        self.follow(yes, then, done)
        self.follow(no, otherwise, done)
        return self.join(done)

    def outcomes_of(self, condition: ast.expr) -> tuple[Exit, Exit]:
        """Give the paths on which a condition holds, and those on which it does not."""
        yes: Exit = []
        no: Exit = []
        self.attempt(lambda: self.test(condition, yes, no), [])
        return yes, no

    # Names

    def scope_of(self, name: str) -> Scope | None:
        """Give the scope whose variable a name is."""
        scope: Scope | None = self.scope
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope

    def constant_named(self, name: str) -> Value:
        """Give what a name means outside of all variables, or `UNSET`."""
        function = self.scope.function
        if name in function.__code__.co_freevars and function.__closure__:
            return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
        return function.__globals__.get(name, vars(builtins).get(name, UNSET))

    def _Name(self, node: ast.Name) -> Value:
        scope = self.scope_of(node.id)
        if scope is None:
            if (constant := self.constant_named(node.id)) is UNSET:
                raise Refusal(f"the name {node.id} is not defined. Check its spelling, or import it.")
            return constant
        name = (scope.number, node.id)
        value = self.narrowed(self.names.get(name, UNSET))
        if isinstance(value, Uncarried):
            self.carry_from_now_on(name, value)
            raise Unreachable if self.revision else Crash(UNSET.cause)
        if value is UNSET and scope is not self.scope and all(each != scope.number for each, _ in self.names):
            raise Refusal(f"this function outlives the variable {node.id}. Pass it in, as an argument.")
        if isinstance(value, Unusable):
            raise Crash(value.cause) if value is UNSET else Refusal(value.cause)
        tag = value.tag if isinstance(value, Union) else value
        if isinstance(tag, Scalar) and any(isinstance(case, Unusable) for case in tag.cases.values()):
            self.rule_out(
                tag, {word: case.cause for word, case in tag.cases.items() if isinstance(case, Unusable)}
            )
        return self.narrowed(value)

    def bind(self, name: str, value: Value) -> None:
        """Give a variable a value."""
        scope = self.scope_of(name)
        assert scope is not None
        if scope.region is not self.region:
            self.note_effect("Setting a variable")
        if isinstance(value, Stream) and not self.scope.is_library:
            raise Refusal(
                "an iterator cannot be kept in a variable. Make a list of it, with list(...) or [...]."
            )
        self.names[scope.number, name] = value

    def _NamedExpr(self, node: ast.NamedExpr) -> Value:
        value = self.evaluate(node.value)
        self.effects += 1
        self.bind(node.target.id, value)
        return value

    def _Constant(self, node: ast.Constant) -> Value:
        return node.value

    def _Lambda(self, node: ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef) -> Value:
        positional, named = [*node.args.posonlyargs, *node.args.args], node.args.kwonlyargs
        pairs = [
            *zip(reversed(positional), reversed(node.args.defaults), strict=False),
            *zip(named, node.args.kw_defaults, strict=True),
        ]
        return Closure(
            node, self.scope, {each.arg: self.evaluate(default) for each, default in pairs if default}
        )

    # Attributes and items

    def mangled(self, name: str) -> str:
        """Give the name that Python gives a private attribute."""
        if not name.startswith("__") or name.endswith("__"):
            return name
        return f"_{self.scope.function.__qualname__.split('.')[-2].lstrip('_')}{name}"

    def _Attribute(self, node: ast.Attribute) -> Value:
        return self.attribute(self.lazily(node.value), self.mangled(node.attr))

    def attribute(self, owner: Value, name: str) -> Value:
        """Compile `owner.name`."""
        owner = self.narrowed(owner)
        if isinstance(owner, Method) and owner.after is not None and not owner.name:
            found = getattr(super(owner.after, type(owner.receiver)), name, None)
            if isinstance(found, property):
                return self.invoke(found.fget, [owner.receiver], {})
            return Method(owner.receiver, name, owner.after)

        def way(case: Value) -> Hashable:
            declared = getattr(class_of(case), name, None)
            if name in getattr(case, "__dict__", ()) or isinstance(case, type):
                return None
            if (
                isinstance(declared, property)
                and isinstance(declared.fget, FunctionType)
                and not self.is_plain(case)
            ):
                return declared
            return (
                Method
                if (callable(declared) and not isinstance(declared, type))
                or isinstance(case, Selection | GrowingTuple)
                else None
            )

        ways = set(map(way, cases_of(owner)))
        # Paths cannot join with a method in hand, so the outlines that have it stay together until its call.
        if ways == {Method}:
            return Method(owner, name)
        if Method in ways and isinstance(owner, Union):
            return self.split(
                owner.tag,
                lambda case: way(owner.alternatives.get(self.word(case), case)),
                lambda _: self.attribute(owner, name),
            )
        if self.is_mixed(owner, way):
            return self.split(owner, way, lambda case: self.attribute(case, name))
        if isinstance(found := ways.pop(), property):
            return self.invoke(found.fget, [owner], {})
        return self.fetch(self.tabulate(self._attribute_place, owner, name))

    def _attribute_place(self, owner: Any, name: str) -> Value:
        if owner is self.rules and not hasattr(owner, name):
            raise Refusal(f"self has no attribute {name}. Check its spelling, or set it in setup.")
        if isinstance(owner, Pile) and name != "seen_by":
            raise Refusal(
                f"a pile has no {name}. It has len(), in, count(), move() and move_all(), and can be "
                "looped over."
            )
        box = self.box_of(owner)
        return box.cells[name] if box and is_record(owner) and name in box.cells else getattr(owner, name)

    def _Subscript(self, node: ast.Subscript) -> Value:
        container = self.lazily(node.value)
        if not isinstance(node.slice, ast.Slice):
            return self.subscript(container, self.evaluate(node.slice))
        bounds = [
            part and self.evaluate(part) for part in (node.slice.lower, node.slice.upper, node.slice.step)
        ]
        return self.split(container, self.sort_of, lambda case: self._slice(case, *bounds))

    def _slice(self, container: Value, start: Value, stop: Value, step: Value) -> Value:
        sort, bounds = self.sort(container), (start, stop, step)
        if sort not in (list, tuple) and self.is_simple(container) and sort is not Pile:
            return self.tabulate(lambda case, *ends: case[slice(*ends)], container, *bounds)
        if sort in (Pile, set, dict, "growing dict") or isinstance(container, Stream):
            raise Refusal("only a list, a tuple or a string can be sliced. Make a list of this first.")
        kind = tuple if sort is tuple else list
        if self.is_plain(bounds) and (places := self.fixed_places(container)) is not None:
            items = self.fetch(Placed(self.tabulate(lambda: places[slice(*bounds)])))
            return items if kind is tuple else self.make(list(items))
        if step is not None and not (is_number(step) and step):
            raise Refusal(
                "the step of a slice must be a constant other than 0. Write one slice for each case."
            )
        container = (
            container
            if sort in (list, tuple) and not isinstance(container, Selection)
            else self.listed(container)
        )
        return self.listed(self.library("sliced", container, start, stop, step or 1), kind)

    # Operators

    def _UnaryOp(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return self.negation(self.truth(self.lazily(node.operand)))
        value = self.evaluate(node.operand)
        if self.is_plain(value):
            functions: dict[type, Any] = {
                ast.USub: operator.neg,
                ast.UAdd: operator.pos,
                ast.Invert: operator.invert,
            }
            return self.tabulate(functions[type(node.op)], value)
        if isinstance(node.op, ast.Invert):
            return self.operate(operator.sub, -1, value)
        if any(isinstance(case, Counter) for case in cases_of(value)):
            return self.library("signed", value, isinstance(node.op, ast.USub))
        if isinstance(node.op, ast.UAdd):
            return self.operate(operator.add, value, 0)
        return self.operate(operator.sub, 0, value)

    def _BinOp(self, node: ast.BinOp) -> Value:
        left = self.evaluate(node.left)
        right = self.evaluate(node.right)
        self.enter(node)
        return self.operate(OPERATORS[type(node.op)], left, right)

    def operate(self, function: Callable[[Any, Any], Any], left: Value, right: Value) -> Value:
        """Compile a binary operator."""
        left, right = self.operands(left, right)
        has_container = any(
            self.sort_of(case) in (list, dict, set) for value in (left, right) for case in cases_of(value)
        )
        if self.is_plain(left) and self.is_plain(right):
            return self.fresh(self.arithmetic(function, left, right))
        if self.is_simple(left) and self.is_simple(right) and not has_container:
            return self.arithmetic(function, left, right)
        if self.is_mixed(left, self.sort_of):
            return self.split(left, self.sort_of, lambda case: self.operate(function, case, right))
        if self.is_mixed(right, self.sort_of):
            return self.split(right, self.sort_of, lambda case: self.operate(function, left, case))
        sorts: list[Any] = [
            dict if sort == "growing dict" else sort for sort in (self.sort(left), self.sort(right))
        ]
        if function is operator.add and sorts[0] == sorts[1] in (list, tuple):

            def feed(body: Body, unroll: int) -> None:
                self.each(left, body, unroll)
                self.each(right, body, unroll)

            return self.collect(sorts[0], feed)
        if function is operator.mul and None in sorts and {list, tuple}.intersection(sorts):
            items, times = (left, right) if sorts[0] else (right, left)
            if is_number(times) and (places := self.fixed_places(items)) is not None:
                return self.listed(
                    self.stream(Placed(self.arithmetic(function, places, times))), sorts[0] or sorts[1]
                )
            return self.listed(self.library("repeated", self.settled(items), times), sorts[0] or sorts[1])
        if sorts[0] == sorts[1] in (set, dict) and hasattr(
            library, name := f"{sorts[0].__name__}_{function.__name__.rstrip('_')}"
        ):
            return self.library(name, left, right)
        raise Crash(
            "TypeError: this operator does not work on these two values. Test for None first, or make "
            "lists of both."
        )

    def fresh(self, value: Value) -> Value:
        """Give what Python has just made, which the rules may go on to change."""
        is_new = (
            isinstance(value, list | dict | set)
            and id(value) not in self.state
            and id(value) not in self.sites
        )
        return self.make(value) if is_new else value

    def _BoolOp(self, node: ast.BoolOp) -> Value:
        done: Exit = []

        def try_operands() -> Value:
            for operand in node.values[:-1]:
                value = self.evaluate(operand)
                decided: Exit = []
                goes_on: Exit = []
                self.branch(
                    self.truth(value),
                    *((decided, goes_on) if isinstance(node.op, ast.Or) else (goes_on, decided)),
                )
                done.extend(edge._replace(value=value) for edge in decided)
                self.join(goes_on)
            return self.evaluate(node.values[-1])

        self.attempt(try_operands, done)
        return self.join(done)

    def _IfExp(self, node: ast.IfExp) -> Value:
        def value_of(branch: ast.expr) -> Value:
            value = self.evaluate(branch)
            return self.listed(value) if isinstance(value, Stream) else value

        return self.conditional(node.test, lambda: value_of(node.body), lambda: value_of(node.orelse))

    def _Compare(self, node: ast.Compare) -> Value:
        def from_here(left: Value, place: int) -> Value:
            comparison, operand = node.ops[place], node.comparators[place]
            is_last = place == len(node.ops) - 1
            right = self.lazily(operand) if is_last else self.evaluate(operand)
            self.enter(node)
            flag = self._compared(comparison, left, right)
            return flag if is_last else self.either(flag, lambda: from_here(right, place + 1), lambda: False)

        return from_here(self.evaluate(node.left), 0)

    def _compared(self, comparison: ast.cmpop, left: Value, right: Value) -> Value:
        if isinstance(comparison, ast.Lt | ast.LtE):
            return self.less(left, right, or_equal=isinstance(comparison, ast.LtE))
        if isinstance(comparison, ast.Gt | ast.GtE):
            return self.less(right, left, or_equal=isinstance(comparison, ast.GtE))
        if isinstance(comparison, ast.Eq | ast.NotEq):
            flag = self.equal(left, right)
        else:
            flag = (
                self.contains(right, left)
                if isinstance(comparison, ast.In | ast.NotIn)
                else self.identical(left, right)
            )
        return self.negation(flag) if isinstance(comparison, ast.NotEq | ast.NotIn | ast.IsNot) else flag

    # Displays

    def _JoinedStr(self, node: ast.JoinedStr) -> Value:
        return self.tabulate(lambda *pieces: "".join(pieces), *map(self.evaluate, node.values))

    def _FormattedValue(self, node: ast.FormattedValue) -> Value:
        value, convert = self.packed(self.evaluate(node.value)), _CONVERSIONS[node.conversion]
        if not self.is_simple(value):
            raise Refusal(
                "a string can be made of numbers and constants only. Leave the list or the object out of it."
            )
        return self.tabulate(
            lambda case, spec: format(convert(case), spec),
            value,
            self.evaluate(node.format_spec) if node.format_spec else "",
        )

    def _display(self, kind: type, nodes: list[ast.expr]) -> Value:
        def feed(body: Body, unroll: int) -> None:
            for node in nodes:
                if isinstance(node, ast.Starred):
                    items = self.lazily(node.value)
                    if kind is not set:
                        self.require_order(items)
                    self.each(items, body, unroll)
                else:
                    body(self.storable(node))

        if kind is not set and not any(isinstance(node, ast.Starred) for node in nodes):
            items = kind(map(self.storable, nodes))
            return items if kind is tuple else self.make(items)
        return self.collect(kind, feed)

    def storable(self, node: ast.expr) -> Value:
        """Give an expression's value, for a container to hold."""
        value = self.settled(self.lazily(node))
        if isinstance(value, Stream):
            raise Refusal(
                "an iterator cannot be kept in a container. Make a list of it, with list(...) or [...]."
            )
        return value

    def _List(self, node: ast.List) -> Value:
        return self._display(list, node.elts)

    def _Tuple(self, node: ast.Tuple) -> Value:
        return self._display(tuple, node.elts)

    def _Set(self, node: ast.Set) -> Value:
        return self._display(set, node.elts)

    def _Dict(self, node: ast.Dict) -> Value:
        def feed(body: Body, unroll: int) -> None:
            for key, value in zip(node.keys, node.values, strict=True):
                if key is None:
                    self.each_pair(self.evaluate(value), body, unroll)
                else:
                    body((self.storable(key), self.storable(value)))

        return self.collect(dict, feed)

    def each_pair(self, mapping: Value, body: Body, unroll: int) -> None:
        """Compile `body` for each key and value of a mapping."""

        def take(pair: Value) -> None:
            # Among several dicts whose values are constants, a pair is one scalar.
            body(pair if isinstance(pair, tuple) else (self.subscript(pair, 0), self.subscript(pair, 1)))

        def feed(pairs: Value) -> None:
            if self.sort(pairs) not in (dict, "growing dict"):
                raise Crash("TypeError: a dict is needed here.")
            self.view(pairs, "items").feed(take, unroll)

        self.split(mapping, self.sort_of, feed)
