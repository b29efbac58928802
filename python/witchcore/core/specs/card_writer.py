"""Writing the cards in force as a file for a person to edit."""

import json
import re
import textwrap
from typing import Any

from witchcore.core.specs.resolution import Setup
from witchcore.core.specs.spec import Spec


def to_toml(spec: Spec, setup: Setup) -> str:
    """Give a commented card file that reads back to the cards of `setup`."""
    lines = _comment(f"Cards for {setup.title}.")
    lines += _comment(
        "A key that you delete keeps its built-in value. A list replaces the whole built-in list."
    )
    for name, table in spec.cards.items():
        lines += ["", *_comment(table.help), *_comment(f"Source: {setup.sources[name]}. {setup.notes[name]}")]
        lines += [
            f"[{_key(name)}]",
            *(f"{_key(key)} = {_value(value)}" for key, value in setup.cards[name].items()),
        ]
    lines += ["", *_comment("The labels when this file was written. Loading it works them out again.")]
    lines += ["[sources]", *(f"{_key(name)} = {_inline(label)}" for name, label in setup.sources.items())]
    return "\n".join(lines) + "\n"


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(text, 100, break_on_hyphens=False)]


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)


def _value(value: Any) -> str:
    if isinstance(value, list) and any(isinstance(entry, dict) for entry in value):
        return "[\n" + "".join(f"    {_inline(card)},\n" for card in value) + "]"
    return _inline(value)


def _inline(value: Any) -> str:
    if isinstance(value, dict) and value:
        return "{ " + ", ".join(f"{_key(key)} = {_inline(entry)}" for key, entry in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    # TOML and JSON agree on numbers, booleans, strings and the empty table.
    return json.dumps(value, ensure_ascii=False)
