"""Plain text for people."""

import html
from collections.abc import Iterable, Mapping, Sequence


def listed(items: Iterable[object]) -> str:
    """Join items with commas, or give a dash for none."""
    return ", ".join(map(str, items)) or "-"


def joined(items: Iterable[str]) -> str:
    """Join items as in "north, east and south"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def counted(counts: Mapping[str, int]) -> str:
    """Spell the counts that are not 0, as in "2 red, 1 gold"."""
    return listed(f"{count} {kind}" for kind, count in counts.items() if count)


def in_words(value: object) -> str:
    """Spell plain values: counts as `counted` does, `None` as a dash, and what is nested in brackets."""

    def inner(item: object) -> str:
        return f"({in_words(item)})" if isinstance(item, list | dict) else in_words(item)

    if isinstance(value, dict):
        are_counts = all(type(item) is int for item in value.values())
        return counted(value) if are_counts else listed(f"{key} {inner(item)}" for key, item in value.items())
    if isinstance(value, list):
        return listed(map(inner, value))
    return "-" if value is None else ("no", "yes")[value] if isinstance(value, bool) else str(value)


def printable(name: str) -> str:
    """Escape what would act on a terminal or break a line."""
    if name.isprintable():
        return name
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in name)


def as_html(text: str) -> str:
    """Give `text` so that a page shows it as it is."""
    return html.escape(printable(text))


def columns(rows: Sequence[Sequence[str]]) -> str:
    """Line rows up: the first column to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows
    )
