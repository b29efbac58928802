"""Gives a compiled game that derives from a built-in one that game's table, words and picture."""

import dataclasses
import functools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, ClassVar

from witchcore._base import hooks
from witchcore._base.errors import RulesError
from witchcore._base.exports import pickled_from
from witchcore._core import View
from witchcore.core.table import Table
from witchcore.rules.boxed import BoxedRules
from witchcore.rules.guide import Guide, Remark, Step, kind_of
from witchcore.rules.house import Sight
from witchcore.rules.language import Rules
from witchcore.rules.own.guide import OwnGuide
from witchcore.rules.own.table import Item, field_name, pile_paths
from witchcore.rules.parts import Parts
from witchcore.rules.setting_up import set_up


def inheritance(
    rules: type[Rules], origin: type[BoxedRules], options: Mapping[str, Any], program: Mapping[str, Any]
) -> dict[str, Any]:
    """Say, as plain data, what a class has of the built-in game's rules, and which fields it adds."""
    usual = set_up(origin, {name: options[name] for name in origin._spec.defaults}, origin.cards)
    fields, inherited = [name for name, _ in program["table"]], [*map(field_name, usual.state)]
    added = [name for name in fields if name not in inherited]
    if lost := [name for name in inherited if name not in fields and not name.startswith("_")]:
        raise RulesError(f"{rules.__name__} has no self.{lost[0]}. Begin its setup with super().setup().")
    table = hooks.find(origin._spec.name)._table_type
    if taken := [field.name for field in dataclasses.fields(table) if field.name in added]:
        raise RulesError(
            f"{rules.__name__}: the table has a field {taken[0]}. Give self.{taken[0]} another name."
        )
    lists = [name for name, value in vars(origin).items() if type(value) is tuple and name[0] != "_"]
    return {
        "names": [*usual.actions, *(usual.outcomes or ())],
        "constants": {name: [*getattr(rules, name)] for name in lists},
        "fields": added,
    }


class Heir:
    """All that is worked out once for one such game."""

    def __init__(self, contents: Mapping[str, Any]) -> None:
        inherited, program = contents["inherited"], contents["program"]
        self._declaration, self._names = contents["declaration"], inherited["names"]
        self._origin = hooks.find(self._declaration["base"])
        self._house = self._origin._parts().house
        self._constants = {**inherited["constants"], **contents["options"], "cards": contents["cards"]}
        self._constants["seats"] = range(len(program["teams"]))
        self._kinds = [next(iter(card.values())) for card in program["cards"]]
        self._piles = {path: 1 << number for path, number in pile_paths(program)}
        self._added = inherited["fields"]
        self._layout = json.dumps(
            [self._added, [item for item in contents["items"] if item[1][0] in self._added]]
        )

    def table(self, raw: Table, seat: int | None) -> Table:
        """Make the built-in game's table from that of the attributes."""
        fields = vars(raw)
        sight = Sight(seat, dict(zip(self._kinds, fields["_reaches"], strict=True)), self._piles)
        try:
            table: Table = self._house.table(SimpleNamespace(**{**self._constants, **fields}), sight)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise RulesError(
                f"these rules do not fit the table of {self._origin._spec.title} ({error!r}). Keep the form "
                "of its attributes, and add your own beside them."
            ) from error
        if not self._added:
            return table
        added = {name: fields[name] for name in self._added}
        return restore_wider_table(type(table), self._layout, {**vars(table), **added})

    def parts(self, has_secrets: bool) -> Parts:
        """Give the built-in game's guide, with plain words for what is new, and its picture."""
        usual = self._origin._parts()
        changes = self._declaration["text"].partition("\n\n")[2]
        attributes = {
            "house": self._house,
            "names": frozenset(self._names),
            "verbs": frozenset(name.partition(" ")[0] for name in self._names),
            "has_secrets": has_secrets,
            "rules": usual.guide.rules + f" House rules: {' '.join(changes.split())}" * bool(changes),
        }
        return Parts(guide=type("Guide", (_HeirsGuide, usual.guide), attributes), picture=usual.picture)


class _HeirsGuide(Guide):
    """Goes before a game's guide, and keeps from it the decisions and the moves that it has no words for."""

    house: ClassVar[Any]
    names: ClassVar[frozenset[str]]
    verbs: ClassVar[frozenset[str]]

    @functools.cached_property
    def _plain(self) -> OwnGuide:
        return OwnGuide(self.game)

    def _is_usual(self, view: View[Any], name: str) -> bool:
        return kind_of(view) in self.decisions and name in self.names

    def public(self, tables: Sequence[Any]) -> Any:
        return self._plain.blanked(super().public(tables))

    def label(self, view: View[Any], name: str) -> str:
        return super().label(view, name) if self._is_usual(view, name) else name

    def meaning(self, view: View[Any], name: str) -> str:
        return super().meaning(view, name) if self._is_usual(view, name) else ""

    def tell(self, step: Step) -> Iterator[Remark]:
        is_usual = step.actor < 0 or kind_of(step.before) in self.decisions
        if not (is_usual and step.name.partition(" ")[0] in self.verbs):
            yield from self._plain.tell(step._replace(notes=[]))
            # The game's guide still tells what the step has changed.
            step = step._replace(name="")
        yield from super().tell(step._replace(notes=self.house.notes(step)))
        yield from self._plain.noted(note for note in step.notes if not re.search(self.house.routine, note))


@functools.cache
def _wider_type(usual: type[Table], layout: str) -> type[Table]:
    names, listed = json.loads(layout)
    items = [Item(*each) for each in listed]

    def lines(table: Table) -> Iterator[tuple[str, str]]:
        yield from usual.lines(table)
        for item in items:
            yield item.label + f" of seat {item.seat}" * (item.seat is not None), item.words(table)

    namespace = {
        "__annotations__": dict.fromkeys(names, Any),
        "__reduce__": lambda table: (restore_wider_table, (usual, layout, vars(table))),
        "_items": items,
        "lines": lines,
    }
    return dataclasses.dataclass(frozen=True)(type(usual.__name__, (usual,), namespace))


@pickled_from("witchcore._stored")
def restore_wider_table(usual: Any, layout: str, values: Mapping[str, Any]) -> Table:
    """Make a table with added fields. Pickles name this function, so it keeps its name and arguments."""
    return _wider_type(usual, layout)(**values)
