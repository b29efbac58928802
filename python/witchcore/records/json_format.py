"""The JSON form of a record."""

import functools
import json
import re
from collections.abc import Sequence
from typing import Any

from witchcore._base import hooks
from witchcore._base.checks import check_version, nearest, shown
from witchcore._base.errors import RecordError, WitchcoreError
from witchcore._base.files import unique_keys
from witchcore._base.text import printable
from witchcore._games import catalog
from witchcore.core.game import Game
from witchcore.core.specs import released_cards

FORMAT_VERSION = 3
# A record with none of these is written as version 1, which every release opens.
_ADDED_IN_3 = {"players", "forfeits", "rules"}
MAX_LENGTH = 16_000_000

# Names hold no bracket and hardly a colon, so counting those bounds nesting and memory before any parsing.
# The largest playable cards need less than half of each.
MAX_CONTAINERS = 400
MAX_KEYS = 2000

DECODER = json.JSONDecoder(object_pairs_hook=unique_keys(RecordError))

_FIELDS = {
    "format_version": int,
    "game": str,
    "rules_version": int,
    # The name of a user's class, and the digest of its rules.
    "rules": dict,
    "options": dict,
    "cards": dict,
    "players": list,
    "forfeits": list,
    "steps": list,
    # Where `witchcore play` keeps the seed and the seating. A `Record` has no use for it.
    "resume": dict,
}
_JSON_TYPES = {int: "a whole number", str: "a string", dict: "an object", list: "a list"}


def encode(
    game: Game[Any], steps: Sequence[str], players: Sequence[str] | None = None, forfeits: Sequence[int] = ()
) -> str:
    """Give one line of ASCII."""
    setup = game._setup
    # Cards that were corrected since their release are written out, as changed ones are.
    is_released = not setup.cards or setup.cards == released_cards(game._spec, setup.rules_version)
    fields = {
        "format_version": 1,
        "game": setup.name,
        "rules_version": setup.rules_version,
        **({"rules": {"class": game._class_name, "digest": game.rules_digest}} if game.rules_digest else {}),  # type: ignore[attr-defined]
        "options": setup.stored_options,
        **({} if is_released else {"cards": setup.cards}),
        **({} if players is None else {"players": players}),
        **({"forfeits": forfeits} if forfeits else {}),
        "steps": steps,
    }
    if fields.keys() & _ADDED_IN_3:
        fields["format_version"] = FORMAT_VERSION
    line = json.dumps(fields, separators=(",", ":"))
    # Users choose the names of players, and of the steps of their own games.
    for key, given in (("players", players), ("steps", game.rules_digest and steps)):
        if given:
            names = json.dumps(given, separators=(",", ":"))[1:-1]
            line = line.replace(f'"{key}":[{names}]', f'"{key}":[{_escaped(names)}]', 1)
    return line


def _escaped(names: str) -> str:
    """Escape what `check_limits` would count, but for the few colons of names such as `mcts:200`."""
    counted = r"[][{}:]" if names.count(":") > 20 else r"[][{}]"
    return re.sub(counted, lambda found: f"\\u{ord(found[0]):04x}", names)


def decode(
    fields: dict[str, Any], rules: tuple[type, ...] = ()
) -> tuple[Game[Any], list[str], list[str] | None, list[int]]:
    """Give a `Record`'s arguments from a parsed record. The steps are names, but have not been played."""
    # Versions come first, since a newer one may have changed everything else.
    check_version("format version", _field(fields, "format_version"), FORMAT_VERSION)
    for key in fields:
        if key not in _FIELDS:
            raise RecordError(f"a record has no key {shown(key)}{nearest(key, _FIELDS)}")
    game = _game(fields, rules)
    steps = _field(fields, "steps")
    for number, step in enumerate(steps, 1):
        if not isinstance(step, str):
            raise RecordError(f"step {number}: must be a name, not {shown(step)}")
    return game, steps, _list_of(str, fields, "players"), _list_of(int, fields, "forfeits") or []


def _list_of(kind: type, fields: dict[str, Any], key: str) -> list[Any] | None:
    if key not in fields:
        return None
    items: list[Any] = _field(fields, key)
    for item in items:
        if type(item) is not kind:
            raise RecordError(f"each of the {key} must be {_JSON_TYPES[kind]}, not {shown(item)}")
    return items


def classes(rules: Any) -> tuple[type, ...]:
    """Check what a reader is given as `rules`: nothing, a class, or some classes."""
    several = isinstance(rules, list | tuple | set | frozenset)
    return () if rules is None else tuple(map(hooks.require_rules, rules if several else [rules]))


def parse(text: str | bytes) -> dict[str, Any]:
    """Give the object in the text of one record."""
    if not isinstance(text, str | bytes):
        raise TypeError(f"a record's JSON must be a string or bytes, not {shown(text)}")
    if isinstance(text, bytes):
        text = text.decode(json.detect_encoding(text), errors="replace")
    check_limits(text)
    text = text.lstrip("\ufeff").strip()
    if not text.startswith("{"):
        raise RecordError(f"a record must be a JSON object, not {shown(text)}")
    try:
        fields: dict[str, Any] = DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise RecordError(_syntax_fault(error)) from None
    except RecordError:
        raise
    except ValueError:
        raise RecordError("a number has thousands of digits") from None
    return fields


def check_limits(text: str) -> None:
    """Refuse a record, or the start of one, that would take much time or memory to parse."""
    if len(text) > MAX_LENGTH:
        raise RecordError("longer than 16 MB, the limit for a record")
    if max(text.count("[") + text.count("{"), text.count("}")) > MAX_CONTAINERS or text.count(":") > MAX_KEYS:
        raise RecordError("more nesting or more keys than one record can have")


def _syntax_fault(error: json.JSONDecodeError) -> str:
    text = error.doc
    steps = re.search(r'"steps"\s*:\s*\[([^\]]*)', text[: error.pos])
    whole_steps = steps[1].count('"') // 2 if steps else 0
    after = f" after step {whole_steps}" if whole_steps else ""
    if error.msg != "Extra data" and "}" not in text[error.pos :]:
        return f"the record is cut off{after or ' before its first step'}"
    line = f"its line {error.lineno}, " if error.lineno > 1 else ""
    return f"not valid JSON{after} ({line}column {error.colno}): {error.msg.removesuffix(' at')}"


def _field(fields: dict[str, Any], key: str) -> Any:
    if key not in fields:
        raise RecordError(f"the key {key!r} is missing")
    if type(fields[key]) is not _FIELDS[key]:
        raise RecordError(f"{key} must be {_JSON_TYPES[_FIELDS[key]]}, not {shown(fields[key])}")
    return fields[key]


def _game(fields: dict[str, Any], rules: tuple[type, ...]) -> Game[Any]:
    name, options = _field(fields, "game"), _field(fields, "options")
    # Either of these as a string would be a path to open.
    cards = _field(fields, "cards") if "cards" in fields else None
    if "cards" in options:
        raise RecordError("cards belong beside the options, not among them")
    try:
        version = _field(fields, "rules_version")
        if "rules" in fields:
            check_version(f"{shown(name)} rules version", version, 1)
            return _load_own(rules, json.dumps([name, _field(fields, "rules"), options, cards]))
        spec = catalog.find(name, installed=False)._spec
        check_version(f"{spec.name} rules version", version, spec.rules_version)
        return _load(spec.name, version, json.dumps([spec.complete_options(options), cards]))
    except (WitchcoreError, TypeError) as error:
        raise RecordError(cause_of(error)) from None


def cause_of(error: Exception) -> str:
    """Give an error in one line, without the source line that one from a user's rules quotes below."""
    return printable(str(error).partition("\n")[0])


@functools.lru_cache(maxsize=1)
def _load(name: str, rules_version: int, arguments: str) -> Game[Any]:
    """Records in a row are mostly of one game, and loading it costs more than checking its steps."""
    options, given = json.loads(arguments)
    cards = released_cards(catalog.find(name)._spec, rules_version, given) or given
    if cards is None:
        raise RecordError(f"the key 'cards' is missing, and rules version {rules_version} has released none")
    return catalog.load(name, **options, cards=cards)


@functools.lru_cache(maxsize=1)
def _load_own(given: tuple[type, ...], arguments: str) -> Game[Any]:
    """Give the game of the class that has the record's name and digest. Only an installed one is imported."""
    name, named, options, cards = json.loads(arguments)
    if named.keys() != {"class", "digest"} or not all(isinstance(each, str) for each in named.values()):
        raise RecordError(f"rules must hold a class and a digest, not {shown(named)}")
    class_name = shown(named["class"])
    namesakes = [rules for rules in given if rules.__name__ == named["class"]]
    namesakes = namesakes or [*filter(None, [hooks.offered_rules(name)])]
    if not namesakes:
        others = f", not of {' or '.join(rules.__name__ for rules in given)}" if given else ""
        raise RecordError(
            f"it is a game of the class {class_name}{others}; give that as rules=, or its file as --rules"
        )
    for rules in namesakes:
        if hooks.digest_of(rules) == named["digest"]:
            game = catalog.load(rules, **options, cards=cards)
            if cards is None or game._setup.cards == cards:
                return game
    raise RecordError(
        f"it was played under other rules than {class_name} has now; read it with the class as it was then"
    )
