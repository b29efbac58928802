"""Compiles statements."""

import ast
import operator
from collections.abc import Sequence
from typing import Any

from witchcore.rules.compiler.expressions import OPERATORS, Expressions, outside
from witchcore.rules.compiler.flow import UNSET, Exit
from witchcore.rules.compiler.source import assigned_in
from witchcore.rules.compiler.values import (
    DELIVERED,
    Closure,
    Crash,
    Method,
    Placed,
    Refusal,
    Scalar,
    Stream,
    Unreachable,
    Value,
    cases_of,
    class_of,
)
from witchcore.rules.setting_up import is_record

_IN_PLACE: dict[tuple[Any, Any], str] = {
    (list, operator.add): "extend",
    (set, operator.or_): "update",
    (set, operator.sub): "difference_update",
    (set, operator.and_): "intersection_update",
    (dict, operator.or_): "update",
}


class Statements(Expressions):
    """Each method that is named for a node compiles that node."""

    def begin(self) -> None:
        """Begin a pass over the rules."""
        super().begin()
        #: How many `while` loops have been compiled.
        self.whiles = 0

    def run(self, statements: Sequence[ast.stmt]) -> None:
        """Compile some statements."""
        for statement in statements:
            self.enter(statement)
            method = getattr(self, f"_{type(statement).__name__}", None)
            if method is None:
                raise outside(statement)
            method(statement)

    def _Pass(self, node: ast.Pass) -> None:
        pass

    def _Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Yield | ast.YieldFrom) and self.scope.yields:
            value = self.evaluate(node.value.value) if node.value.value else None
            if isinstance(node.value, ast.Yield):
                self.scope.yields(value)
            else:
                self.each(value, self.scope.yields, self.scope.unroll)
        else:
            self.lazily(node.value)

    def _FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        if node.decorator_list:
            raise Refusal("an inner function cannot have a decorator. Define it at the top of the file.")
        self.bind(node.name, self._Lambda(node))

    _AsyncFunctionDef = _FunctionDef

    def _Return(self, node: ast.Return) -> None:
        if node.value and self.scope.delivers:
            self.scope.delivers(node.value)
            result = DELIVERED
        else:
            result = self.evaluate(node.value) if node.value else None
        self.leave(self.scope.returns, self.finished(result))
        raise Unreachable

    def finished(self, result: Value) -> Value:
        """Drop the variables of a function that returns, unless its result can still see them."""
        if not isinstance(result, Stream | Closure):
            self.names = {name: value for name, value in self.names.items() if name[0] != self.scope.number}
        return result

    def _Raise(self, node: ast.Raise) -> None:
        error = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        text = _text_of(*getattr(node.exc, "args", ())) or "the rules raise this here."
        raise Crash(f"{ast.unparse(error) if error else 'Error'}: {text}")

    def _Assert(self, node: ast.Assert) -> None:
        def fail() -> None:
            raise Crash(f"AssertionError: {_text_of(node.msg) or 'this does not hold.'}")

        self.conditional(node.test, lambda: None, fail)

    # Assignments

    def _Assign(self, node: ast.Assign) -> None:
        value, since = self.evaluate(node.value), len(self.replaced)
        for target in node.targets:
            if len(self.replaced) > since and self.sort(value) in (list, dict, set):
                raise Refusal(
                    "one new list or dict cannot be stored in two places. Assign each on its own line."
                )
            self.assign(target, value)

    def _Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if not isinstance(target, ast.Subscript) or isinstance(target.slice, ast.Slice):
                raise Refusal("`del` takes one item of a list or a dict. Assign None or a new list instead.")
            self.library("delete", self.evaluate(target.value), self.evaluate(target.slice))

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self.assign(node.target, self.evaluate(node.value))

    def _AugAssign(self, node: ast.AugAssign) -> None:
        target = node.target
        if isinstance(target, ast.Name):
            self.bind(target.id, self._updated(node, self._Name(target)))
        elif isinstance(target, ast.Attribute):
            owner, name = self.evaluate(target.value), self.mangled(target.attr)
            old = self.attribute(owner, name)
            if (new := self._updated(node, old)) is not old or not self._is_container(old):
                self.set_attribute(owner, name, new)
        else:
            container, key = self.evaluate(target.value), self._key(target)
            old = self.subscript(container, key)
            if (new := self._updated(node, old)) is not old or not self._is_container(old):
                self.set_item(container, key, new)

    def _is_container(self, value: Value) -> bool:
        return any(issubclass(class_of(case), list | set | dict) for case in cases_of(value))

    def _updated(self, node: ast.AugAssign, old: Value) -> Value:
        function, operand = OPERATORS[type(node.op)], self.evaluate(node.value)
        self.enter(node)
        if self._is_container(old):
            kind, *others = {class_of(case) for case in cases_of(old) if case is not None}
            if others or (kind, function) not in _IN_PLACE:
                raise Refusal(
                    "this operator cannot change a container in place. Write `items = items ...` instead."
                )
            self.invoke(Method(old, _IN_PLACE[kind, function]), [operand], {})
            return old
        new = self.operate(function, old, operand)
        is_tally = function in (operator.add, operator.sub, operator.mul) and all(
            type(case) is int for case in cases_of(new)
        )
        # A tally seldom has a bound that passes could find, so they need not look for one.
        is_stored = isinstance(new, Scalar) or not isinstance(node.target, ast.Name)
        return self.number(self.register(new)) if is_tally and is_stored else new

    def assign(self, target: ast.expr, value: Value) -> None:
        """Compile `target = value`."""
        if isinstance(target, ast.Name):
            self.bind(target.id, value)
        elif isinstance(target, ast.Attribute):
            self.set_attribute(self.evaluate(target.value), self.mangled(target.attr), value)
        elif isinstance(target, ast.Subscript):
            self.set_item(self.evaluate(target.value), self._key(target), value)
        elif isinstance(target, ast.Tuple | ast.List):
            items, since = self.unpack(value, target.elts), len(self.replaced)
            for part, item in zip(target.elts, items, strict=True):
                self.refuse_replaced(since, [item])
                self.assign(part.value if isinstance(part, ast.Starred) else part, item)
        else:
            raise outside(target)

    def _key(self, target: ast.Subscript) -> Value:
        if isinstance(target.slice, ast.Slice):
            raise Refusal("a slice cannot be assigned to. Assign the whole list, or its items in a loop.")
        return self.evaluate(target.slice)

    def unpack(self, value: Value, targets: Sequence[ast.AST]) -> tuple[Value, ...]:
        """Give a value's items, one for each target."""
        if self.is_mixed(value, self.sort_of):
            items: tuple[Value, ...] = self.split(
                value, self.sort_of, lambda case: Placed(self.unpack(case, targets))
            )
            return items
        self.require_order(value)
        count, wrong = len(targets), f"ValueError: this needs {len(targets)} items. Test the length first."
        star = next((place for place, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
        if (places := self.fixed_places(value)) is not None:
            items = tuple(map(self.fetch, places))
            if star is None or len(items) < count - 1:
                self.require(len(items) == count, wrong)
                return items
            end = len(items) - (count - 1 - star)
            return (*items[:star], self.make(list(items[star:end])), *items[end:])
        value = self.listed(value)
        if star is None:
            self.require(self.equal(self.length(value), count), wrong)
            return tuple(self.item_at(value, index) for index in range(count))
        self.require(self.less(count - 1, self.length(value), or_equal=True), wrong)
        rest = self._slice(value, star, star + 1 - count or None, None)
        return tuple(
            rest if place == star else self.subscript(value, place - count * (place > star))
            for place in range(count)
        )

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        """Compile `owner.name = value`."""

        def place(case: Any) -> Value:
            if case is self.rules and name not in self.beginning.state:
                is_setting = name in vars(case) or name in ("teams", "payoff_range", "max_decisions")
                advice = (
                    "It is a constant in play, so use another attribute"
                    if is_setting
                    else "Give it a value in setup"
                )
                raise Refusal(f"self.{name} is not part of the state. {advice}.")
            if not is_record(case):
                raise Crash(f"AttributeError: the attribute {name} of {case!r:.60} cannot be set.")
            if name not in vars(case):
                raise Refusal(f"this object has no attribute {name} to change. Give it a value in setup.")
            return self.writable(case, name)

        self.split(owner, lambda _: None, lambda case: self.store(self.tabulate(place, case), value))

    # Branches

    def _If(self, node: ast.If) -> None:
        done: Exit = []

        def chain() -> None:
            statements: list[ast.stmt] = [node]
            while len(statements) == 1 and isinstance(branch := statements[0], ast.If):
                yes, no = self.outcomes_of(branch.test)
                self.follow(yes, lambda: self.run(branch.body), done)
                self.join(no)
                statements = branch.orelse
            self.run(statements)

        self.attempt(chain, done)
        self.join(done)

    def _Match(self, node: ast.Match) -> None:
        subject = self.evaluate(node.subject)
        done: Exit = []

        def take(case: ast.match_case, no: Exit) -> None:
            names = [(self.scope.number, name) for name in assigned_in(case.pattern)]
            before = {name: self.names.get(name, UNSET) for name in names}
            try:
                self._match(case.pattern, subject, no)
            finally:
                # A pattern binds nothing unless all of it matches.
                for edge in no:
                    edge.names.update(before)
            if case.guard is not None:
                yes, failed = self.outcomes_of(case.guard)
                no += failed
                self.join(yes)
            self.run(case.body)

        def chain() -> None:
            for case in node.cases:
                no: Exit = []
                self.attempt(lambda: take(case, no), done)  # noqa: B023
                self.join(no)

        self.attempt(chain, done)
        self.join(done)

    def _match(self, pattern: ast.pattern, subject: Value, no: Exit) -> None:
        """Go on where a pattern matches."""
        self.enter(pattern)
        yes: Exit = []
        if isinstance(pattern, ast.MatchValue):
            self.branch(self.equal(subject, self.evaluate(pattern.value)), yes, no)
        elif isinstance(pattern, ast.MatchSingleton):
            self.branch(self.identical(subject, pattern.value), yes, no)
        elif isinstance(pattern, ast.MatchAs):
            if pattern.pattern is not None:
                self._match(pattern.pattern, subject, no)
            if pattern.name is not None:
                self.bind(pattern.name, subject)
            return
        elif isinstance(pattern, ast.MatchOr):
            failed: Exit = []
            self.leave(failed)
            for option in pattern.patterns:
                tried, failed = failed, []
                self.follow(tried, lambda: self._match(option, subject, failed), yes)  # noqa: B023
            no += failed
        elif isinstance(pattern, ast.MatchSequence) and not any(
            isinstance(each, ast.MatchStar) for each in pattern.patterns
        ):
            count = len(pattern.patterns)
            fits = self.split(
                subject,
                _is_sequence,
                lambda case: all(map(_is_sequence, cases_of(case))) and self.equal(self.length(case), count),
            )
            self.branch(fits, yes, no)
            self.join(yes)
            for part, item in zip(pattern.patterns, self.unpack(subject, pattern.patterns), strict=True):
                self._match(part, item, no)
            return
        else:
            raise outside(
                next((each for each in ast.walk(pattern) if isinstance(each, ast.MatchStar)), pattern)
            )
        self.join(yes)

    # Loops

    def _Break(self, node: ast.Break) -> None:
        self.leave(self.scope.loops[-1][0])
        raise Unreachable

    def _Continue(self, node: ast.Continue) -> None:
        self.leave(self.scope.loops[-1][1])
        raise Unreachable

    def _round(self, node: ast.For | ast.While, done: Exit, outer: tuple[Any, ...]) -> None:
        """Compile a loop's body, and go on where the next round begins."""
        again: Exit = []
        scope, assigned = self.scope, self.assigned
        scope.loops.append((done, again))
        # The body of a generator's loop is also that of the loop that takes its items.
        self.assigned = outer if scope.yields else ()
        self.attempt(lambda: self.run(node.body), again)
        scope.loops.pop()
        self.assigned = assigned
        self.join(again)

    def _assigning(self, node: ast.For | ast.While) -> tuple[Any, ...]:
        """Tell the coming loop which variables it assigns, and give those of the loops around it."""
        outer = self.assigned
        nodes = [*node.body, node.target if isinstance(node, ast.For) else node.test]
        self.assigned = (*outer, *((self.scope.number, name) for name in assigned_in(*nodes)))
        return outer

    def _While(self, node: ast.While) -> None:
        done: Exit = []
        finished: Exit = []
        outer = self._assigning(node)
        self.whiles += not self.scope.is_library

        def one_round(_again: Exit) -> None:
            yes, no = self.outcomes_of(node.test)
            finished.extend(no)
            self.join(yes)
            self.rounds *= 64
            self._round(node, done, outer)

        self.loop(one_round)
        self.assigned = outer
        self.follow(finished, lambda: self.run(node.orelse), done)
        self.join(done)

    def _For(self, node: ast.For) -> None:
        items, scope, since = self.lazily(node.iter), self.scope, len(self.replaced)
        self.require_order(items)
        done: Exit = []

        def body(item: Value) -> None:
            feeder, self.scope = self.scope, scope
            self.assign(node.target, item)
            self._round(node, done, outer)
            self.scope = feeder

        def whole() -> None:
            self.each(items, body, scope.unroll)
            self.assigned = outer
            self.run(node.orelse)

        outer = self._assigning(node)
        self.attempt(whole, done)
        self.assigned = outer
        self.enter(node)
        if len(self.replaced) > since:
            self.refuse_replaced(since, [items])
        self.join(done)


def _text_of(*nodes: ast.expr | None) -> str:
    """Give the message of an error, if it is written out."""
    return "".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))


def _is_sequence(case: Value) -> bool:
    return issubclass(class_of(case), list | tuple | range)
