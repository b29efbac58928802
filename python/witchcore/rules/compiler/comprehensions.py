"""Compiles comprehensions. One over a pile becomes a set of kinds, where it can."""

import ast
from collections.abc import Callable
from typing import Any, Literal

from witchcore.rules.compiler import library
from witchcore.rules.compiler.cards import ABSENT, is_pile, kinds_word
from witchcore.rules.compiler.code import Fault
from witchcore.rules.compiler.flow import UNSET
from witchcore.rules.compiler.probing import Probed, probe
from witchcore.rules.compiler.source import Comprehension, assigned_in, own_nodes
from witchcore.rules.compiler.statements import Statements
from witchcore.rules.compiler.values import (
    Body,
    Refusal,
    Register,
    Scalar,
    Scope,
    Selection,
    Stream,
    Value,
    cases_of,
    is_number,
)

#: Which cards to keep: all that the comprehension gives an item for, or those whose item is true, false, or 1
#: and not 0.
Wanted = Literal["items", "true", "false", "ones"]


class Comprehensions(Statements):
    """Every comprehension begins as an iterator."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._scopes: dict[Any, int] = {}

    def new_scope(self, names: frozenset[str], function: Any, parent: Scope | None) -> Scope:
        """Give a scope that has the same number in every pass."""
        number = self._scopes.setdefault(self.site(function.__code__), len(self._scopes) + 1)
        return Scope(number, names, function, parent, self.region, function.__globals__ is vars(library))

    def comprehension(self, node: Comprehension) -> Stream:
        """Give an iterator over a comprehension's items, which for a dict are pairs."""
        if any(loop.is_async for loop in node.generators):
            raise Refusal("`async for` cannot be used in play. Write a plain `for`.")
        source = node, self.scope, self.lazily(node.generators[0].iter)
        return Stream(
            lambda body, unroll: self._feed(source, source[2], body, unroll), source=source, inputs=source[2:]
        )

    def _feed(
        self, source: tuple[Comprehension, Scope, Value], first: Value, body: Body, unroll: int
    ) -> None:
        node, parent, _ = source
        outside, names = self.scope, frozenset(assigned_in(*(loop.target for loop in node.generators)))
        scope = self.new_scope(names, parent.function, parent)

        def inside(work: Callable[[], Value], where: Scope) -> None:
            before, self.scope = self.scope, where
            work()
            self.scope = before

        def give() -> None:
            item = (
                (self.storable(node.key), self.storable(node.value))
                if isinstance(node, ast.DictComp)
                else self.storable(node.elt)
            )
            inside(lambda: body(item), outside)

        def check(level: int, place: int, unroll: int) -> None:
            conditions = node.generators[level].ifs
            if place < len(conditions):
                self.conditional(conditions[place], lambda: check(level, place + 1, unroll), lambda: None)
            elif level + 1 < len(node.generators):
                loop(level + 1, self.lazily(node.generators[level + 1].iter), unroll)
            else:
                give()

        def loop(level: int, items: Value, unroll: int) -> None:
            inner = max(unroll // max(len(self.fixed_places(items, unroll) or "."), 1), 1)

            def take(item: Value) -> None:
                self.assign(node.generators[level].target, item)
                check(level, 0, inner)

            self.each(items, lambda item: inside(lambda: take(item), scope), unroll)

        loop(0, first, unroll)
        self.names = {name: value for name, value in self.names.items() if name[0] != scope.number}

    def _GeneratorExp(self, node: ast.GeneratorExp) -> Value:
        if any(
            isinstance(each, ast.Await)
            for each in own_nodes([node.elt, *node.generators[0].ifs, *node.generators[1:]])
        ):
            raise Refusal("a generator expression cannot await. Write a list comprehension, with [...].")
        return self.comprehension(node)

    def _ListComp(self, node: ast.ListComp) -> Value:
        stream = self.comprehension(node)
        assert stream.source is not None
        self.require_order(stream.source[2])
        return self.sifted(stream, "items") or self.collect(list, stream.feed)

    def _SetComp(self, node: ast.SetComp) -> Value:
        return self.collect(set, self.comprehension(node).feed)

    def _DictComp(self, node: ast.DictComp) -> Value:
        return self.collect(dict, self.comprehension(node).feed)

    def sifted(self, value: Value, wanted: Wanted) -> Selection | None:
        """Give a pile, or a comprehension over one, as a selection, if it is one."""
        if is_pile(value) or isinstance(value, Selection):
            selection = self.selection(value)
            if wanted == "ones" and not all(map(_is_bit, selection.items)):
                return None
            return (
                selection
                if wanted == "items"
                else self.where(selection, lambda item: bool(item) is (wanted != "false"))
            )
        if not isinstance(value, Stream) or value.source is None:
            return None
        node, _, cards = source = value.source
        if len(node.generators) > 1 or not (is_pile(cards) or isinstance(cards, Selection)):
            return None
        selection = self.selection(cards)
        self.readable(selection.pile)

        # A trial shows whether the comprehension is in the subset, changes nothing, and surely ends.
        go_back, effects, whiles = self.checkpoint(), self.effects, self.whiles
        results: list[Value] = []
        self.attempt(
            lambda: self._feed(source, (self.item_of(selection, self.new_register()),), results.append, 1), []
        )
        go_back()
        if self.effects != effects or self.refusal or not results:
            return None
        probed = (
            probe(self, node, self._free_names(source), selection.items) if self.whiles == whiles else None
        )
        if probed is not None and (kept := self._looked_up(selection, probed, wanted)):
            return kept
        is_same = isinstance(node, ast.ListComp | ast.GeneratorExp) and ast.unparse(node.elt) == ast.unparse(
            node.generators[0].target
        )
        are_bits = all(
            not getattr(each, "is_wide", False) and all(map(_is_bit, cases_of(each))) for each in results
        )
        if (wanted == "items" and not is_same) or (wanted == "ones" and not are_bits):
            return None

        def passes(item: Value) -> Value:
            stream = Stream(lambda body, unroll: self._feed(source, (item,), body, unroll))
            if wanted == "items":
                return self.library("has_item", stream)
            return (
                self.negation(self.library("all_", stream))
                if wanted == "false"
                else self.library("any_", stream)
            )

        return self.tested(selection, passes)

    def _free_names(self, source: tuple[Comprehension, Scope, Value]) -> dict[str, Value]:
        node, parent, _ = source
        [loop], outside, self.scope = node.generators, self.scope, parent
        parts = [each for each in ast.iter_child_nodes(node) if each is not loop]
        found = {
            each.id for part in [*parts, *loop.ifs] for each in ast.walk(part) if isinstance(each, ast.Name)
        }
        names = {}
        for name in sorted(found.difference(assigned_in(loop.target))):
            scope = self.scope_of(name)
            names[name] = (
                self.constant_named(name) if scope is None else self.names.get((scope.number, name), UNSET)
            )
        self.scope = outside
        return {name: value for name, value in names.items() if value is not UNSET}

    def _looked_up(self, selection: Selection, probed: Probed, wanted: Wanted) -> Selection | None:
        """Give the selection that a probe found, unless its items depend on more than the card."""
        items = [ABSENT] * len(selection.items)
        faults: list[Fault] = []
        masks = {}
        for words, row in probed.rows.items():
            given = [
                (kind, item)
                for kind, item in enumerate(row)
                if item is not ABSENT and not isinstance(item, Fault)
            ]
            for kind, item in given:
                if wanted == "items":
                    if not _is_hashable(item) or (items[kind] is not ABSENT and items[kind] != item):
                        return None
                    items[kind] = item
                elif (wanted == "ones" and not _is_bit(item)) or is_pile(item):
                    return None
            kept = (kind for kind, item in given if wanted == "items" or bool(item) is (wanted != "false"))
            failed = [kind for kind, item in enumerate(row) if isinstance(item, Fault)]
            faults += [row[kind] for kind in failed[:1]]
            masks[words] = (kinds_word(kept), kinds_word(failed))
        keys = [Scalar(each.register, {word: (word,) for word in each.cases}) for each in probed.inputs]
        found = self.tabulate(lambda *words: masks[sum(words, ())], *keys)

        def register(place: int) -> Register:
            if not isinstance(found, Scalar):
                return self.constant(found[place])
            return self.look_up(found.register, {word: pair[place] for word, pair in found.cases.items()}, 0)

        if faults:
            self.require(
                self.negation(self.has_any(self.restricted(selection, register(1)))), faults[0].cause
            )
        return self.restricted(selection, register(0), tuple(items) if wanted == "items" else None)


def _is_bit(value: Value) -> bool:
    return value is ABSENT or (is_number(value) and value in (0, 1))


def _is_hashable(value: Value) -> bool:
    return all(map(_is_hashable, value)) if isinstance(value, tuple) else value.__hash__ is not None
