"""Stored matches: a record with one more key, `resume`, for all that it takes to go on."""

import json
import os
from collections.abc import Callable
from typing import Any, NamedTuple

from witchcore._base.checks import MAX_SEED, nearest, shown, shown_path
from witchcore._base.errors import RecordError
from witchcore._base.files import EMPTY, is_dash
from witchcore.match.wording import LONGEST_NAME, can_be_names, seat_names
from witchcore.records import Record, json_format
from witchcore.records.reading import parsed_records
from witchcore.records.record import RulesClasses

HUMAN = "human"
#: Stands for any bot that is not built in, so that opening a stranger's save can run no code.
USERS_BOT = "user's bot"


def _is_seed(value: object) -> bool:
    return type(value) is int and 0 <= value <= MAX_SEED


def _are_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


#: The keys that have an item for each seat, with the test of an item and what it must be.
_BY_SEAT: dict[str, tuple[Callable[[object], bool], str]] = {
    "seats": (lambda item: isinstance(item, str), "names"),
    "bot_seeds": (lambda item: item is None or _is_seed(item), "seeds or nulls"),
    "sealed": (_are_names, "lists of moves"),
    "read": (_is_seed, "whole numbers"),
    "serials": (_is_seed, "whole numbers"),
}


class Save(NamedTuple):
    """A stored match. Any part but the record may be `None`: a plain record has none of them."""

    record: Record
    seed: int | None = None
    #: For each seat: `"human"`, a built-in bot's name, or `"user's bot"`.
    seats: list[str] | None = None
    bot_seeds: list[int | None] | None = None
    #: Each seat's answers that the game has not reached, where its news begins, and its prompt's serial.
    sealed: list[list[str]] | None = None
    read: list[int] | None = None
    serials: list[int] | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names. A tournament's record may repeat a name, and then the seats' numbers serve."""
        names = self.record.players
        return names if names and can_be_names(names) else seat_names(self.record.game)

    def to_json(self) -> str:
        """Give one line of JSON, which also opens as a record."""
        resume = {
            key: value for key, value in self._asdict().items() if key != "record" and value is not None
        }
        line = self.record.to_json()
        return f'{line[:-1]},"resume":{json.dumps(resume, separators=(",", ":"))}}}' if resume else line


def from_json(text: str | bytes, rules: RulesClasses = None) -> Save:
    """Read the text of a stored match, or of a record."""
    return _decoded(json_format.parse(text), rules)


def read_save(path: str, *, rules: RulesClasses = None) -> Save:
    """Read a file that holds one stored match, or one record, however it was saved."""
    # It is written again after every move, which a pipe does not allow.
    if is_dash(path) or (os.path.exists(path) and not os.path.isfile(path)):
        raise RecordError(f"{shown_path(path)}: a save must be an ordinary file")
    found = parsed_records(path)
    if (first := next(found, None)) is None:
        raise RecordError(f"{shown_path(path)}: holds no game: it {EMPTY}")
    if next(found, None):
        raise RecordError(f"{shown_path(path)}: a save holds one game, not several")
    try:
        return _decoded(first[1], rules)
    except RecordError as error:
        raise RecordError(f"{first[0]}: {error}") from None


def _decoded(fields: dict[str, Any], rules: RulesClasses) -> Save:
    record = Record(*json_format.decode(fields, json_format.classes(rules)))
    if "resume" not in fields:
        return Save(record)
    if fault := _fault(fields["resume"], record):
        raise RecordError(f"resume: {fault}")
    return Save(record, **fields["resume"])


def _fault(resume: object, record: Record) -> str | None:
    game = record.game
    if not isinstance(resume, dict) or not {"seed", "seats"} <= set(resume):
        return "must be an object with the keys 'seed' and 'seats'"
    if not _is_seed(resume["seed"]):
        return "seed must be a whole number from 0 to 2**64-1"
    for key, items in resume.items():
        if key in _BY_SEAT:
            fits, what = _BY_SEAT[key]
            if not (isinstance(items, list) and len(items) == game.players and all(map(fits, items))):
                return f"{key} must be {game.players} {what}"
        elif key != "seed":
            return f"there is no key {shown(key)}{nearest(key, _BY_SEAT)}"
    if not can_be_names(record.players or ()):
        return f"the players' names must differ, and have 1 to {LONGEST_NAME} printable characters"
    if any(move not in game.actions for moves in resume.get("sealed", ()) for move in moves):
        return "sealed holds something that is no move of this game"
    if max(resume.get("read", [0])) > len(record.steps):
        return "read is beyond the last step, so steps are missing"
    return None
