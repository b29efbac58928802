"""From what a user asks for to a complete, checked setup."""

import functools
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from witchcore._checks import shown, shown_path
from witchcore._kit.specs.card_reader import read_card_file
from witchcore._kit.specs.shapes import Table, Text
from witchcore._kit.specs.spec import Spec
from witchcore.errors import CardFileError

#: What `cards=` takes: a card file's path, or a mapping of the same shape.
Cards = str | os.PathLike[str] | Mapping[str, Any]

_CUSTOM = "custom"
_CUSTOM_NOTE = "Differs from the built-in table."


@dataclass(frozen=True)
class Setup:
    """A game with all its options and cards, within every limit. Treat the dicts as read-only."""

    name: str
    title: str
    rules_version: int
    options: dict[str, Any]
    #: In the card file's shape and in canonical form, without `sources`.
    cards: dict[str, Any]
    #: Each card table's label: rulebook, published, stand-in or custom.
    sources: dict[str, str]
    #: For each card table, one line on where it comes from.
    notes: dict[str, str]

    @property
    def custom(self) -> bool:
        """Whether any card table differs from the built-in one."""
        return _CUSTOM in self.sources.values()

    def to_json(self) -> str:
        """Give the options and cards as the core takes them. Equal setups give the same text."""
        return json.dumps({**self.options, "cards": self.cards})

    def __hash__(self) -> int:
        return hash((self.name, self.to_json()))


def resolve(spec: Spec, cards: Cards | None, options: Mapping[str, object]) -> Setup:
    """Check a game's options and cards, and fill in all that they leave out."""
    complete_options = spec.complete_options(options)
    complete_cards = _cards_in_force(spec, cards)
    built_in = _built_in(spec.card_file)
    sources, notes = {}, {}
    for table in spec.cards:
        if complete_cards[table] == built_in[table]:
            sources[table], notes[table] = built_in["sources"][table].split(": ", 1)
        else:
            sources[table], notes[table] = _CUSTOM, _CUSTOM_NOTE
    return Setup(spec.name, spec.title, spec.rules_version, complete_options, complete_cards, sources, notes)


@functools.cache
def _built_in(card_file: Path) -> dict[str, Any]:
    """The game's own card file, whose tables are in canonical form and whose sources are "label: note"."""
    return read_card_file(str(card_file))


def _cards_in_force(spec: Spec, cards: Cards | None) -> dict[str, Any]:
    if not (cards is None or isinstance(cards, Mapping | str | os.PathLike)):
        raise TypeError(f"cards must be a path or a mapping, not {shown(cards)}")
    origin = "cards"
    try:
        if isinstance(cards, str | os.PathLike):
            origin = shown_path(cards)
            cards = read_card_file(os.fspath(cards))
        return _changed(spec, {} if cards is None else cards)
    except CardFileError as error:
        raise CardFileError(f"{origin}: {error}") from error.__cause__


def _changed(spec: Spec, changes: Mapping[str, Any]) -> dict[str, Any]:
    """Lay `changes` over the built-in cards, and check the result."""
    built_in = _built_in(spec.card_file)
    # A user's sources are never believed, but they are checked: a count typed below them must not be lost.
    tables = {**spec.cards, "sources": Table(dict.fromkeys(spec.cards, Text()))}
    given = Table(tables).given(changes, ())
    cards = {
        name: table.read({**built_in[name], **table.given(given.get(name, {}), (name,))}, (name,))
        for name, table in tables.items()
    }
    del cards["sources"]
    if fault := next(spec.card_faults(cards), None):
        raise CardFileError(fault)
    return cards
