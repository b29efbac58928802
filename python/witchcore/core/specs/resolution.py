"""From what a user asks for to a complete, checked setup."""

import functools
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from witchcore._base.checks import shown
from witchcore._base.errors import CardFileError
from witchcore._base.files import Source, is_file_object, name_of
from witchcore.core.specs.card_reader import read_card_file
from witchcore.core.specs.shapes import Table, Text
from witchcore.core.specs.spec import Spec

#: What `cards=` takes: a card file, or a mapping of the same shape.
Cards = Source | Mapping[str, Any]

_CUSTOM = "custom"
_CUSTOM_NOTE = "Differs from the built-in table."


@dataclass(frozen=True)
class Setup:
    """A game with all its options and cards, within every limit. Treat the dicts as read-only."""

    name: str
    title: str
    rules_version: int
    options: dict[str, Any]
    #: The options that stored data names. The others have their defaults.
    stored_options: dict[str, Any]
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
        return json.dumps({**self.stored_options, "cards": self.cards})

    def __hash__(self) -> int:
        return hash((self.name, self.to_json()))


def resolve(spec: Spec, cards: Cards | None, options: Mapping[str, object]) -> Setup:
    """Check a game's options and cards, and fill in all that they leave out."""
    complete_options = spec.complete_options(options)
    complete_cards = _cards_in_force(spec, cards, complete_options)
    built_in = _built_in(spec)
    sources, notes = {}, {}
    for table in spec.cards:
        if complete_cards[table] == built_in[table]:
            sources[table], notes[table] = built_in["sources"][table].split(": ", 1)
        else:
            sources[table], notes[table] = _CUSTOM, _CUSTOM_NOTE
    stored_options = spec.stored_options(complete_options)
    return Setup(
        spec.name,
        spec.title,
        spec.rules_version,
        complete_options,
        stored_options,
        complete_cards,
        sources,
        notes,
    )


def released_cards(
    spec: Spec, rules_version: int, changes: Mapping[str, Any] | None = None
) -> dict[str, Any] | None:
    """Give the cards that `rules_version` released, with any `changes`, or `None` if it has released none."""
    if (released := _released(spec.released_card_file(rules_version))) is None:
        return None
    if changes is None:
        return {table: released[table] for table in spec.cards}
    try:
        return _changed(spec, released, changes)
    except CardFileError as error:
        raise CardFileError(f"cards: {error}") from None


def _built_in(spec: Spec) -> Mapping[str, Any]:
    return _read(spec.card_file) if isinstance(spec.card_file, Path) else spec.card_file


@functools.cache
def _read(card_file: Path) -> dict[str, Any]:
    """One of a game's own card files: its tables are in canonical form, and its sources are "label: note"."""
    return read_card_file(card_file)


@functools.cache
def _released(card_file: Path | None) -> dict[str, Any] | None:
    return _read(card_file) if card_file and card_file.exists() else None


def _cards_in_force(spec: Spec, cards: Cards | None, options: Mapping[str, Any]) -> dict[str, Any]:
    origin = "cards"
    try:
        if cards is not None and not isinstance(cards, Mapping):
            if not (isinstance(cards, str | os.PathLike) or is_file_object(cards)):
                raise TypeError(f"cards must be a path or a mapping, not {shown(cards)}")
            origin = name_of(cards)
            cards = read_card_file(cards)
        complete = _changed(spec, _built_in(spec), _unwrapped(spec, {} if cards is None else cards))
        if fault := next(spec.card_faults(complete, options), None):
            raise CardFileError(fault)
        return complete
    except CardFileError as error:
        raise CardFileError(f"{origin}: {error}") from error.__cause__


def _unwrapped(spec: Spec, cards: Mapping[str, Any]) -> Mapping[str, Any]:
    """Take the cards out of what `witchcore cards --json` prints, and leave any other mapping as it is."""
    if not ("cards" in cards and set(cards) <= {"game", "cards", "sources", "notes"}):
        return cards
    if not (isinstance(name := cards.get("game", spec.name), str) and name == spec.name):
        raise CardFileError(f"holds the cards of {shown(name)}, not of {spec.name}")
    inner: Mapping[str, Any] = cards["cards"]
    return inner


def _changed(spec: Spec, built_in: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Lay `changes` over the built-in cards, and check the shape of the result."""
    # A user's sources are never believed, but they are checked: a count typed below them must not be lost.
    tables = {**spec.cards, "sources": Table(dict.fromkeys(spec.cards, Text()))}
    given = Table(tables).given(changes, ())
    cards = {
        name: table.read({**built_in[name], **table.given(given.get(name, {}), (name,))}, (name,))
        for name, table in tables.items()
    }
    del cards["sources"]
    return cards
