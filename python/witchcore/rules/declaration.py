"""What a `Rules` class says about itself: its name, its text, its options and its cards.

A declaration is plain data, so a pickle can hold it where the class cannot be found.
"""

import contextlib
import dataclasses
import functools
import inspect
import json
import re
import sys
import typing
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from witchcore._base import hooks
from witchcore._base.checks import shown
from witchcore._base.errors import CardFileError, RulesError, WitchcoreError
from witchcore.core import specs
from witchcore.core.specs import shapes
from witchcore.core.specs.spelling import folded
from witchcore.rules.boxed import BoxedRules, origin_of
from witchcore.rules.language import MAX_SEATS, Option, Rules

Declaration = dict[str, Any]

_LARGEST = 2**31 - 1
_LONGEST_LIST = 255
_SOURCE = "rules: As the class gives it."


def require_rules(rules: object) -> type[Rules]:
    """Refuse anything but a subclass of `Rules`."""
    if isinstance(rules, Rules):
        name = type(rules).__name__
        raise TypeError(f"give the class itself and not an instance: write {name}, not {name}()")
    if not isinstance(rules, type):
        raise TypeError(f"a game must be a string or a subclass of witchcore.rules.Rules, not {shown(rules)}")
    if not issubclass(rules, Rules) or rules is Rules:
        raise TypeError(f"{rules.__name__} is not a subclass of witchcore.rules.Rules")
    return rules


def title_of(rules: type) -> str:
    """Give a class's name as words: "Kuhn Poker" for `KuhnPoker`."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_+", " ", rules.__name__)
    return words.strip() or rules.__name__


def name_of(rules: type) -> str:
    """Give a game's name: "kuhn_poker" for `KuhnPoker`."""
    return title_of(rules).lower().replace(" ", "_")


def declaration_of(rules: type[Rules]) -> Declaration:
    """Read a class. A subclass's docstring is added to those of its bases, as house rules are."""
    lineage = [base for base in rules.__mro__ if issubclass(base, Rules) and base not in (Rules, BoxedRules)]
    texts = [inspect.cleandoc(base.__doc__) for base in lineage if base.__doc__]
    origin = origin_of(rules)
    try:
        return {
            "name": name_of(rules),
            "title": origin._spec.title if origin is rules else title_of(rules),
            "summary": " ".join(texts[0].partition("\n\n")[0].split()) if texts else "",
            "text": "\n\n".join(reversed(texts)),
            "options": options_of(rules),
            **(_inherited(lineage, origin._spec) if origin else {"cards": _card_tables(rules.cards)}),
        }
    except (RulesError, CardFileError) as error:
        raise RulesError(f"{rules.__name__}: {error}") from None


def _inherited(lineage: list[type[Rules]], base: specs.Spec) -> Declaration:
    """Lay each class's cards over those of its bases, as a card file would. They may have new kinds."""
    cards: dict[str, Any] = {}
    for rules in reversed(lineage):
        for name, table in _card_tables(vars(rules).get("cards", {})).items():
            known = {folded(key): key for key in cards.get(name, ())}
            cards.setdefault(name, {}).update({known.get(folded(key), key): table[key] for key in table})
    tables = {
        name: _widened(base.cards.get(name), table).read(table, (name,)) for name, table in cards.items()
    }
    return {"base": base.name, "cards": tables}


def spec_of(declaration: Declaration) -> specs.Spec:
    """Give the `Spec` that checks options and cards against a declaration."""
    cards = declaration["cards"]
    spec = specs.Spec(
        name=declaration["name"],
        title=declaration["title"],
        summary=declaration["summary"],
        rules_version=1,
        options=tuple(_option(name, **each) for name, each in declaration["options"].items()),
        cards={name: _shape(table) for name, table in cards.items()},
        card_file={**cards, "sources": dict.fromkeys(cards, _SOURCE)},
        card_faults=lambda cards, options: iter(()),
    )
    return _derived(spec, hooks.find(declaration["base"])._spec, cards) if "base" in declaration else spec


def _derived(spec: specs.Spec, base: specs.Spec, cards: Mapping[str, Any]) -> specs.Spec:
    """Keep a built-in game's limits, and the labels of its cards. A changed stand-in is still one."""
    usual, sources = specs.resolve(base, None, {}), dict.fromkeys(cards, _SOURCE)
    for name, label in usual.sources.items():
        if cards[name] == usual.cards[name] or label == "stand-in":
            sources[name] = f"{label}: {usual.notes[name]}"
    return dataclasses.replace(
        spec,
        cards={name: _widened(base.cards.get(name), table) for name, table in cards.items()},
        card_file={**cards, "sources": sources},
        card_faults=base.card_faults,
        needs=base.needs,
        turn_name=base.turn_name,
    )


def declared_spec(rules: type[Rules]) -> specs.Spec:
    """Give the `Spec` of a class."""
    return spec_of(declaration_of(require_rules(rules)))


def as_declared(declared: Any, value: Any) -> Any:
    """Give cards back what JSON takes from them: the class's tuples, and its numbers as keys."""
    if isinstance(declared, Mapping) and isinstance(value, Mapping):
        keys = {str(key): key for key in declared}
        return {keys.get(key, key): as_declared(declared.get(keys.get(key)), value[key]) for key in value}
    if isinstance(declared, list | tuple) and isinstance(value, list):
        models = [
            declared[min(place, len(declared) - 1)] if declared else None for place in range(len(value))
        ]
        entries = map(as_declared, models, value)
        return getattr(declared, "_make", type(declared))(entries)
    return value


def options_of(rules: type[Rules]) -> dict[str, dict[str, Any]]:
    """Give each option's `default`, `help` and what is `allowed`. A subclass may change just the default."""
    origin = origin_of(rules)
    options: dict[str, dict[str, Any]] = {
        each.name: {"allowed": _values(each), "help": each.help}
        for each in (origin._spec.options if origin else ())
    }
    for base in reversed(rules.__mro__):
        annotations = {} if base is Rules else inspect.get_annotations(base)
        for name, value in vars(base).items():
            known = name in options or name == "players" or isinstance(value, Option)
            if known or _declares_option(name, value, annotations.get(name)):
                declared = value if isinstance(value, Option) else Option(value, None, "")
                allowed = (
                    _literals(base, annotations.get(name)) if declared.allowed is None else declared.allowed
                )
                old = options.get(name, {"allowed": None, "help": ""})
                options[name] = {
                    "default": declared.default,
                    "allowed": old["allowed"] if allowed is None else allowed,
                    "help": str(declared.help or old["help"]),
                }
    if "players" not in options:
        raise RulesError("the class must say how many play, as in `players: int = 2`.")
    players = options.pop("players")
    players["allowed"] = range(2, MAX_SEATS + 1) if players["allowed"] is None else players["allowed"]
    players["help"] = players["help"] or "the number of seats"
    return {name: _checked(name, **each) for name, each in {"players": players, **options}.items()}


def _values(option: specs.Option) -> Collection[Any] | None:
    if isinstance(option, specs.Integer):
        return range(option.low, option.high + 1)
    return option.choices if isinstance(option, specs.Choice) else None


def _declares_option(name: str, value: object, annotation: object) -> bool:
    is_constant = annotation is None or re.search(r"\b(ClassVar|Final)\b", str(annotation))
    return type(value) in (int, bool, str) and not is_constant and not name.startswith("_")


def _literals(owner: type, annotation: Any) -> tuple[Any, ...] | None:
    if isinstance(annotation, str):
        # Only this one is evaluated, since the others may name what is imported for type checkers alone.
        holder = type("Holder", (), {"__annotations__": {"it": annotation}})
        names = {"typing": typing, **vars(typing), **vars(sys.modules.get(owner.__module__, typing))}
        with contextlib.suppress(Exception):
            annotation = typing.get_type_hints(holder, names)["it"]
    return typing.get_args(annotation) if typing.get_origin(annotation) is typing.Literal else None


def _checked(name: str, default: Any, allowed: Any, help: str) -> dict[str, Any]:
    if name in ("cards", "self") or (name != "max_decisions" and name != "players" and hasattr(Rules, name)):
        raise RulesError(f"an option cannot be called {name}, which has another meaning.")
    if type(default) not in ((int,) if name == "players" else (int, bool, str)):
        kinds = "a whole number" if name == "players" else "a whole number, a bool or a string"
        raise RulesError(f"the option {name} must be {kinds}, not {shown(default)}.")
    if allowed is not None:
        if isinstance(allowed, str) or not isinstance(allowed, Collection) or not allowed:
            raise RulesError(
                f"the option {name} needs a range or a list of its values, not {shown(allowed)}."
            )
        if isinstance(allowed, range) and allowed.step == 1 and type(default) is int:
            allowed = {"low": allowed[0], "high": allowed[-1]}
        elif any(type(value) is not type(default) for value in allowed):
            raise RulesError(f"every value of the option {name} must be of the type of {default!r}.")
        else:
            allowed = sorted(allowed) if isinstance(allowed, set | frozenset) else list(allowed)
    try:
        _option(name, default, allowed, help).check(default)
    except WitchcoreError as error:
        raise RulesError(f"the default of {error}.") from None
    return {"default": default, "allowed": allowed, "help": help}


def _option(name: str, default: Any, allowed: Any, help: str) -> specs.Option:
    if isinstance(default, bool):
        return specs.Flag(name, help, default)
    if isinstance(default, str) or isinstance(allowed, list):
        return specs.Choice(name, help, tuple(allowed or ()), default)
    bounds = allowed or {"low": -_LARGEST, "high": _LARGEST}
    return specs.Integer(name, help, bounds["low"], bounds["high"], default)


def _card_tables(cards: object) -> dict[str, Any]:
    if not isinstance(cards, Mapping) or not all(
        isinstance(table, Mapping) and isinstance(name, str) for name, table in cards.items()
    ):
        raise RulesError('cards must map names to tables, as in `cards = {"deck": {"witch": 4}}`.')
    if "sources" in cards:
        raise RulesError('a table of cards cannot be called "sources", which card files use.')

    def plain(value: object) -> Any:
        if isinstance(value, Mapping) and all(type(key) in (str, int) for key in value):
            return {str(key): plain(entry) for key, entry in value.items()}
        if isinstance(value, list | tuple):
            return [*map(plain, value)]
        if type(value) in (str, bool) or (type(value) is int and abs(value) <= _LARGEST):
            return value
        raise RulesError(f"cards hold whole numbers, bools, strings, lists and tables, not {shown(value)}.")

    tables: dict[str, Any] = plain(cards)
    return tables


def _shape(value: Any) -> Any:
    """Give the shape of what a card file may put in the place of `value`."""
    if isinstance(value, dict):
        return shapes.Table({key: _shape(entry) for key, entry in value.items()})
    if isinstance(value, list):
        return shapes.List(_OneOf([*_distinct_shapes(value or [0, ""])]), 0, max(_LONGEST_LIST, len(value)))
    if isinstance(value, bool):
        return shapes.Boolean()
    return shapes.Text() if isinstance(value, str) else shapes.Number(-_LARGEST, _LARGEST)


def _widened(shape: Any, value: Any) -> Any:
    """Give a shape that also admits the keys and the words that are new in `value`."""
    if isinstance(shape, shapes.Table) and isinstance(value, dict):
        fields = {key: _widened(shape.fields.get(key), entry) for key, entry in value.items()}
        return dataclasses.replace(shape, fields={**shape.fields, **fields})
    if isinstance(shape, shapes.List) and isinstance(value, list):
        return dataclasses.replace(shape, entry=functools.reduce(_widened, value, shape.entry))
    if isinstance(shape, shapes.Word) and isinstance(value, str):
        return shape if folded(value) in map(folded, shape.names) else shapes.Word((*shape.names, value))
    return _shape(value) if shape is None else shape


def _distinct_shapes(values: list[Any]) -> Iterator[shapes.Shape]:
    def outline(value: Any) -> str:
        return json.dumps(value) if isinstance(value, list | dict) else type(value).__name__

    return map(_shape, {outline(value): value for value in values}.values())


@dataclasses.dataclass(frozen=True)
class _OneOf:
    """An entry of a list, which must be like one of those that the class lists."""

    models: list[shapes.Shape]

    def read(self, value: object, key: shapes.Key) -> Any:
        for model in self.models[1:]:
            with contextlib.suppress(CardFileError):
                return model.read(value, key)
        return self.models[0].read(value, key)
