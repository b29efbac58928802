"""Compiles calls. A function of the rules is written out in place, so the machine has no stack."""

import ast
import dataclasses
import functools
import inspect
import itertools
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from types import FunctionType, MethodType
from typing import Any

from witchcore.rules import language
from witchcore.rules.compiler import library
from witchcore.rules.compiler.cards import is_pile
from witchcore.rules.compiler.comprehensions import Comprehensions
from witchcore.rules.compiler.containers import SHORT
from witchcore.rules.compiler.source import (
    Definition,
    definition,
    is_generator,
    is_written_out,
    locals_of,
    uses,
)
from witchcore.rules.compiler.values import (
    DELIVERED,
    Body,
    Closure,
    Crash,
    Dynamic,
    Limit,
    Method,
    Refusal,
    Scalar,
    Scope,
    Selection,
    Span,
    Stream,
    Union,
    Value,
    cases_of,
    class_of,
)

MAX_CALL_DEPTH = 48

_NOT_CONSTANT = (
    "gives another result in each game. Leave chance to `await self.deal(...)` and `await self.lot(...)`."
)
_BARRED_MODULES = {
    "random",
    "_random",
    "secrets",
    "time",
    "datetime",
    "uuid",
    "os",
    "posix",
    "nt",
    "numpy.random",
}
_BARRED: dict[Any, str] = {
    print: "print cannot be used in compiled rules. Take it out, or run them with witchcore.reference.load.",
    breakpoint: "the debugger cannot stop in compiled rules. Run them with witchcore.reference.load.",
    language.Pile: "a pile cannot be made in play. Make it in setup, and empty it with move_all.",
    **{
        function: f"{function.__name__} cannot be used in play. Do such work in setup."
        for function in (input, open, eval, exec, setattr, delattr, vars, globals, locals, id, hash)
    },
}
_VIEWS = {"keys", "values", "items"}
_CHANGES = {
    *("append", "extend", "insert", "pop", "remove", "clear", "reverse", "sort", "add", "discard", "update"),
    *("setdefault", "popitem", "subtract", "difference_update", "intersection_update"),
    *("appendleft", "popleft", "rotate"),
}


class Calls(Comprehensions):
    """Python itself makes a call whose arguments are all constants."""

    def begin(self) -> None:
        """Begin a pass over the rules."""
        super().begin()
        self.stack: list[Definition] = []
        #: The compiler's own code for some of Python's functions.
        self.built_ins: dict[Any, Callable[..., Value]] = {}
        self._deliveries: dict[ast.AST | None, Callable[[ast.expr], None]] = {}

    def _Await(self, node: ast.Await) -> Value:
        if not isinstance(node.value, ast.Call):
            raise Refusal("only a call can be awaited. Write the call right after `await`.")
        return self._Call(node.value, is_awaited=True)

    def _Call(self, node: ast.Call, is_awaited: bool = False) -> Value:
        function = self.lazily(node.func)
        if function is super:
            return self._super(node)
        for target in self._targets(function):
            is_async = (
                isinstance(target.node, ast.AsyncFunctionDef)
                if isinstance(target, Closure)
                else inspect.iscoroutinefunction(target)
            )
            if is_async != is_awaited:
                name = ast.unparse(node.func)
                raise Refusal(
                    f"{name} is async. Write `await {name}(...)`."
                    if is_async
                    else f"{name} is not async. Leave out the `await`."
                )
        return self.call(function, node)

    def call(self, function: Value, node: ast.Call) -> Value:
        """Compile the arguments of a call, and the call."""
        arguments, keywords = [], {}
        for argument in node.args:
            if not isinstance(argument, ast.Starred):
                arguments.append(self.lazily(argument) if len(node.args) == 1 else self.evaluate(argument))
            elif (places := self.fixed_places(self.evaluate(argument.value))) is not None:
                arguments += map(self.fetch, places)
            else:
                raise Refusal("the number of arguments must be fixed. Pass the list itself, without the *.")
        for keyword in node.keywords:
            value = self.evaluate(keyword.value)
            if keyword.arg is not None:
                keywords[keyword.arg] = value
            elif isinstance(value, dict) and not self.grows(value):
                keywords.update(map(self.fetch, self.places(value)))
            else:
                raise Refusal(
                    "the names of the arguments must be fixed. Pass the dict itself, without the **."
                )
        self.enter(node)
        result = self.invoke(function, arguments, keywords)
        if isinstance(result, Stream):
            result.inputs = [*result.inputs, *arguments, getattr(function, "receiver", None)]
        return result

    def deliver(self, node: ast.expr, take_node: Callable[[ast.expr], None], take_value: Body) -> None:
        """Use up an expression's value where it arises: in each branch, and at each `return` of a call.

        `take_node` gets such a part, and `take_value` the value of an expression that has none.
        """
        if isinstance(node, ast.IfExp):
            self.conditional(node.test, lambda: take_node(node.body), lambda: take_node(node.orelse))
        elif isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or):

            def from_here(first: ast.expr, *rest: ast.expr) -> None:
                if rest:
                    value = self.lazily(first)
                    self.either(self.truth(value), lambda: take_value(value), lambda: from_here(*rest))
                else:
                    take_node(first)

            from_here(*node.values)
        else:
            self._deliveries[node] = take_node
            try:
                value = self.lazily(node)
            finally:
                self._deliveries.pop(node, None)
            self.split(
                value,
                lambda case: case is DELIVERED,
                lambda case: None if case is DELIVERED else take_value(case),
            )

    def _super(self, node: ast.Call) -> Method:
        if node.args:
            after, receiver = map(self.evaluate, node.args)
            return Method(receiver, "", after)
        first = ast.Name(self.scope.function.__code__.co_varnames[0])
        return Method(self._Name(first), "", self.constant_named("__class__"))

    def _targets(self, function: Value) -> list[Any]:
        """List the functions that a call can reach."""
        if isinstance(function, Method):
            return [self.implementation(function, case) for case in cases_of(function.receiver)]
        return [*cases_of(function)]

    def implementation(self, method: Method, receiver: Value) -> Any:
        """Give a method as its class declares it."""
        classes = type(receiver).__mro__
        later = classes[classes.index(method.after) + 1 :] if method.after else classes
        found = next((vars(each)[method.name] for each in later if method.name in vars(each)), None)
        if found is None and method.after:
            raise Refusal(f"no base class has a method {method.name}. Check its spelling.")
        return found.__wrapped__ if isinstance(found, functools._lru_cache_wrapper) else found

    def invoke(self, function: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Compile a call."""
        function, given = self.narrowed(function), [*arguments, *keywords.values()]
        if isinstance(function, Scalar | Union):
            return self.split(function, self.identity, lambda case: self.invoke(case, arguments, keywords))
        if isinstance(function, MethodType) and is_pile(function.__self__):
            function = Method(function.__self__, function.__name__)
        if isinstance(function, MethodType) and is_written_out(function.__func__):
            return self.invoke(function.__func__, [function.__self__, *arguments], keywords)
        if isinstance(function, Method):
            return self._invoke_method(function, arguments, keywords)
        if isinstance(function, Closure):
            return self.inline(
                function.node, function.scope.function, function.scope, function.defaults, arguments, keywords
            )
        if isinstance(function, Dynamic) or not callable(function):
            raise Crash(f"TypeError: {function!r:.60} cannot be called.")
        _check_allowed(function)

        if function in (list, tuple, iter, enumerate, zip):
            for argument in arguments:
                self.require_order(argument)
        is_own = isinstance(function, Hashable) and function in self.built_ins
        if all(map(self._is_constant, given)) and not self._must_see_inside(function, given):
            try:
                return self._by_python(function, arguments, keywords)
            except Refusal:
                if not is_own and not is_written_out(function):
                    raise
        if is_own:
            try:
                inspect.signature(self.built_ins[function]).bind(*arguments, **keywords)
            except TypeError as error:
                raise Refusal(f"{function.__name__} cannot be called so in play: {error}.") from None
            return self.built_ins[function](*arguments, **keywords)
        if isinstance(function, FunctionType) and is_written_out(function):
            return self.inline(definition(function), function, None, _defaults(function), arguments, keywords)
        if isinstance(function, type) and issubclass(function, tuple) and hasattr(function, "_fields"):
            items = (
                [self.lasting(each) for each in arguments],
                {name: self.lasting(each) for name, each in keywords.items()},
            )
            return self.tabulate(lambda: function(*items[0], **items[1]))
        return self._for_each_case(function, arguments, keywords)

    def _is_constant(self, value: Value) -> bool:
        return self.is_plain(
            value.places if isinstance(value, Stream) and value.places is not None else value
        )

    def _must_see_inside(self, function: Any, given: list[Value]) -> bool:
        """Tell whether a call may change a container or ask a question, so that Python cannot make it."""
        if not is_written_out(function):
            return False
        is_library = function.__globals__ is vars(library)
        return (
            is_library
            or inspect.iscoroutinefunction(function)
            or (function is not language.named and any(map(_is_mutable, given)))
        )

    def _by_python(self, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        def plain(value: Value) -> Value:
            return iter(value.places or ()) if isinstance(value, Stream) else value

        def run() -> Value:
            result = function(
                *map(plain, arguments), **{name: plain(value) for name, value in keywords.items()}
            )
            return _Items(itertools.islice(result, 100_001)) if isinstance(result, Iterator) else result

        luck = is_written_out(function) and random.getstate()
        result = self.tabulate(run)
        if luck and luck != random.getstate():
            raise Refusal(f"{function.__name__} {_NOT_CONSTANT}")
        if isinstance(result, _Items):
            if len(result) > 100_000:
                raise Refusal("this iterator has no end in sight. Count with a variable, in a `while` loop.")
            return self.stream(tuple(result))
        if dataclasses.is_dataclass(function) and not function.__dataclass_params__.frozen:  # type: ignore[union-attr]
            raise Refusal(
                "an object that can change cannot be made in play. Make it in setup, or use a NamedTuple."
            )
        is_part = function in (min, max, next, getattr) or getattr(function, "__name__", "") == "get"
        return result if is_part else self.fresh(result)

    def _for_each_case(self, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Have Python make a call for each case of its arguments."""
        values = []
        for value in [*arguments, *keywords.values()]:
            value = self.lasting(value)
            if (
                not self.is_simple(value)
                and (places := self.fixed_places(value) if self.sort(value) in (list, tuple) else None)
                is not None
            ):
                kind: Any = type(value) if isinstance(value, list) else None
                value = self.packed(value if isinstance(value, tuple) else tuple(map(self.fetch, places)))
                value = self.tabulate(kind, value) if kind else value
            if not self.is_simple(value := self.packed(value)):
                name = getattr(function, "__name__", "this")
                raise Refusal(
                    f"{name} cannot be given a value that changes in this way. Do its work with a loop."
                )
            values.append(value)
        count = len(arguments)
        result = self.tabulate(
            lambda *cases: function(*cases[:count], **dict(zip(keywords, cases[count:], strict=True))),
            *values,
        )
        if any(isinstance(case, Iterator) for case in cases_of(result)):
            raise Refusal("this iterator cannot depend on the state. Write a comprehension in its place.")
        return result if isinstance(result, Scalar) else self.fresh(result)

    def _invoke_method(self, method: Method, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        receiver, name = self.narrowed(method.receiver), method.name

        def way(case: Value) -> Hashable:
            found = self.implementation(method, case)
            is_own = is_written_out(getattr(found, "__func__", found))
            return found if is_own else (class_of(case), self.sort_of(case))

        def call_on(case: Value) -> Value:
            return self.invoke(Method(case, name, method.after), arguments, keywords)

        if self.is_mixed(receiver, way):
            if name in _VIEWS and all(isinstance(case, dict) for case in cases_of(receiver)):
                # Paths cannot join with an iterator in hand, so they part only when it is used.
                return Stream(
                    lambda body, unroll: self.split(
                        receiver, way, lambda case: self.each(call_on(case), body, unroll)
                    )
                )
            return self.split(receiver, way, call_on)
        first = next(iter(cases_of(receiver)))
        if not hasattr(class_of(first), name):
            raise Crash(f"AttributeError: '{class_of(first).__name__}' object has no attribute '{name}'.")
        if isinstance(receiver, Span):
            return call_on(self.listed(receiver, tuple))
        found, sort = self.implementation(method, first), self.sort(receiver)
        if isinstance(found, staticmethod | classmethod):
            return self.invoke(found.__get__(None, type(first)), arguments, keywords)
        if name == "count" and (is_pile(receiver) or isinstance(receiver, Selection)) and len(arguments) == 1:
            return self.how_many(self.equal_to(self.selection(receiver), self.packed(arguments[0])))
        if is_written_out(found):
            return self.invoke(found, [receiver, *arguments], keywords)
        given = [*arguments, *keywords.values()]
        is_wide = any(getattr(each, "is_wide", False) for each in given) and sort in (list, tuple, dict)
        if name not in _CHANGES and self.is_simple(receiver) and not is_wide:
            if self.is_plain(receiver) and all(map(self._is_constant, given)):
                return self._by_python(getattr(receiver, name), arguments, keywords)
            if (name != "copy" and sort not in (list, tuple, dict)) or (
                name == "get" and all(map(self.is_simple, given))
            ):
                call = functools.partial(_call_method, name)
                return self._for_each_case(call, [receiver, *arguments], keywords)
        receiver = self.changeable(receiver) if name in _CHANGES else self.settled(receiver)
        return self._container_method(receiver, name, arguments, keywords)

    def _container_method(
        self, receiver: Value, name: str, arguments: list[Value], keywords: dict[str, Value]
    ) -> Value:
        sort: Any = dict if self.sort(receiver) == "growing dict" else self.sort(receiver)
        if sort is dict and name in _VIEWS:
            return self.view(receiver, name)
        if name == "__getitem__" and len(arguments) == 1:
            return self.subscript(receiver, arguments[0])
        is_counter = isinstance(next(iter(cases_of(receiver))), Counter)
        if name == "copy" and sort in self.built_ins:
            return self.built_ins[Counter if is_counter else sort](receiver)
        if name == "_replace" and isinstance(receiver, tuple):
            return self.tabulate(lambda: receiver._replace(**keywords))  # type: ignore[attr-defined]
        if (
            name in _CHANGES
            and name not in ("sort", "reverse", "update", "subtract", "setdefault")
            and not self.let_all_grow(receiver)
        ):
            return self.pending_value()
        if name == "extend" and arguments:
            self.require_order(arguments[0])
        if name == "clear":
            return self.split(receiver, id, self.clear)
        prefix = "list" if sort is tuple else getattr(sort, "__name__", "")
        if is_counter and hasattr(library, f"counter_{name}"):
            prefix = "counter"
        if not hasattr(library, f"{prefix}_{name}"):
            raise Refusal(f"the method {name} cannot be used on this in play. Do its work with a loop.")
        return self.library(f"{prefix}_{name}", receiver, *map(self.settled, arguments), **keywords)

    def pending_value(self) -> Value:
        """Stand in for a value that only the next pass will know."""
        return self.number(self.constant(0))

    def library(self, name: str, *arguments: Value, **keywords: Value) -> Value:
        """Compile a call of a function in `library.py`."""
        function = getattr(library, name)
        return self.inline(definition(function), function, None, _defaults(function), [*arguments], keywords)

    def inline(
        self, node: Definition, function: FunctionType, parent: Scope | None, defaults: dict[str, Value],
        arguments: list[Value], keywords: dict[str, Value],
    ) -> Value:  # fmt: skip
        """Write a function out."""
        is_library = function.__globals__ is vars(library)
        variables = self._bound(node, defaults, arguments, keywords)
        for name, value in variables.items():
            if isinstance(value, Stream) and not is_library and uses(node, name) > 1:
                raise Refusal(f"the iterator for {name} would be used twice. Pass a list, with [...].")
            if not is_library and function is not language.named:
                variables[name] = self.kept(value)

        def write_out(yields: Body | None, unroll: int) -> Value:
            if len(self.stack) > MAX_CALL_DEPTH:
                advice = (
                    "A function cannot call itself in play, so write a loop"
                    if node in self.stack
                    else "Make them flatter"
                )
                raise Limit(f"calls go more than {MAX_CALL_DEPTH} deep here. {advice}.")
            scope = self.new_scope(locals_of(node), function, parent)
            scope.returns, scope.yields, scope.unroll = [], yields, unroll
            scope.delivers = None if is_library or yields else self._deliveries.get(self.node)
            self.stack.append(node)
            try:
                self.attempt(lambda: self._body(node, scope, variables), scope.returns)
            finally:
                self.stack.pop()
            return self.join(scope.returns)

        if not is_generator(node):
            return write_out(None, SHORT if is_library else 1)

        def feed(body: Body, unroll: int) -> None:
            consumer = self.scope

            def give(item: Value) -> None:
                scope, self.scope = self.scope, consumer
                body(item)
                self.scope = scope

            write_out(give, min(unroll, SHORT))

        return Stream(feed)

    def _body(self, node: Definition, scope: Scope, variables: dict[str, Value]) -> Value:
        self.scope, self.assigned = scope, self.assigned if scope.yields else ()
        self.names.update({(scope.number, name): value for name, value in variables.items()})
        if isinstance(node, ast.Lambda):
            return self.finished(self.evaluate(node.body))
        self.run(node.body)
        return self.finished(None)

    def _bound(
        self, node: Definition, defaults: dict[str, Value], arguments: list[Value], keywords: dict[str, Value]
    ) -> dict[str, Value]:
        try:
            bound = _signature(node).bind_partial(*arguments, **keywords).arguments
        except TypeError as error:
            raise Refusal(f"{getattr(node, 'name', 'the lambda')} cannot be called so: {error}.") from None
        extras: dict[str, Value] = {
            each.arg: empty for each, empty in ((node.args.vararg, ()), (node.args.kwarg, {})) if each
        }
        variables = {**extras, **defaults, **bound}
        if missing := [name for name in _signature(node).parameters if name not in variables]:
            raise Refusal(f"{getattr(node, 'name', 'the lambda')} needs the argument {missing[0]}.")
        return variables


class _Items(tuple[Any, ...]):
    """All that an iterator gave."""

    __slots__ = ()


def _call_method(name: str, receiver: Any, *arguments: Any, **keywords: Any) -> Any:
    return getattr(receiver, name)(*arguments, **keywords)


def _is_mutable(value: Value) -> bool:
    return any(map(_is_mutable, value)) if isinstance(value, tuple) else isinstance(value, list | dict | set)


def _check_allowed(function: Any) -> None:
    if isinstance(function, Hashable) and function in _BARRED:
        raise Refusal(_BARRED[function])
    owner = getattr(function, "__self__", None)
    for module in (
        getattr(function, "__module__", None),
        type(owner).__module__,
        getattr(owner, "__module__", None),
    ):
        if isinstance(module, str) and any(
            f"{module}.".startswith(f"{barred}.") for barred in _BARRED_MODULES
        ):
            raise Refusal(f"{getattr(function, '__name__', 'this')} {_NOT_CONSTANT}")


def _defaults(function: FunctionType) -> dict[str, Value]:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    return {
        **dict(zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False)),
        **(function.__kwdefaults__ or {}),
    }


@functools.lru_cache(maxsize=4096)
def _signature(node: Definition) -> inspect.Signature:
    given, kinds = node.args, inspect.Parameter
    groups = [
        (given.posonlyargs, kinds.POSITIONAL_ONLY),
        (given.args, kinds.POSITIONAL_OR_KEYWORD),
        ([given.vararg] if given.vararg else [], kinds.VAR_POSITIONAL),
        (given.kwonlyargs, kinds.KEYWORD_ONLY),
        ([given.kwarg] if given.kwarg else [], kinds.VAR_KEYWORD),
    ]
    return inspect.Signature([kinds(each.arg, kind) for group, kind in groups for each in group])
