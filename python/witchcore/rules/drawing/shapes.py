"""SVG elements as strings, and the colours that all pictures share.

Everything is styled by attributes and nothing has an id, so any number of pictures can share a page.
"""

import functools
import html
import textwrap
from typing import Literal

from witchcore._base.text import printable

FELT = "#1d5147"
MAT = "#143a34"
WOOD = "#3d2617"
PAPER = "#fbf4e2"
INK = "#2b2118"
CHALK = "#f4efe1"
FAINT = "#a9c6bc"
GOLD = "#f6c750"
AMBER = "#ffa51f"
PLUM = "#50328a"

#: Text is measured for DejaVu Sans, the widest of these, so it fits in all of them.
FONTS = "system-ui,'DejaVu Sans',sans-serif"

Anchor = Literal["start", "middle", "end"]

#: A replay draws the same few hundred shapes in thousands of pictures.
remembered = functools.lru_cache(maxsize=4096)


@remembered
def element(name: str, content: str = "", /, **attributes: str | float | None) -> str:
    """Give an element around `content`, which is markup. An attribute's `_` is written as `-`."""
    written = "".join(
        f' {key.replace("_", "-")}="{html.escape(value) if isinstance(value, str) else _number(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def escaped(words: str) -> str:
    """Give markup that shows `words` as they are. XML has no way to hold a control character."""
    return html.escape(printable(words))


@remembered
def box(x: float, y: float, width: float, height: float, fill: str, **attributes: str | float | None) -> str:
    """Give a rectangle with round corners."""
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, **{"rx": 6, **attributes})


@remembered
def disc(x: float, y: float, radius: float, fill: str, **attributes: str | float | None) -> str:
    """Give a circle."""
    return element("circle", cx=x, cy=y, r=radius, fill=fill, **attributes)


@remembered
def text(
    x: float,
    y: float,
    words: str,
    size: float = 12,
    fill: str = CHALK,
    *,
    anchor: Anchor = "start",
    bold: bool = False,
    room: float | None = None,
) -> str:
    """Give a line of text whose baseline is at `y`. It shrinks if it would be wider than `room`."""
    if not words:
        return ""
    if room is not None and (width := width_of(words, size, bold=bold)) > room:
        size *= room / width
    return element(
        "text",
        escaped(words),
        x=x,
        y=y,
        font_size=size,
        fill=fill,
        text_anchor=None if anchor == "start" else anchor,
        font_weight="bold" if bold else None,
    )


@remembered
def paragraph(x: float, y: float, words: str, room: float, size: float = 12, fill: str = CHALK) -> str:
    """Give text that wraps to stay within `room`."""
    lines = textwrap.wrap(words, int(room / (size * 0.54)))
    return "".join(
        text(x, y + row * size * 1.25, line, size, fill, room=room) for row, line in enumerate(lines)
    )


@remembered
def width_of(words: str, size: float, *, bold: bool = False) -> float:
    """Estimate how wide a line is."""
    ems = sum(
        0.34 if letter in "fijlrtI .,:;'()/" else 0.97 if letter in "mwMW%" or not letter.isascii() else 0.63
        for letter in words
    )
    return ems * size * (1.13 if bold else 1)


def _number(value: float) -> str:
    return f"{round(value, 2):g}"
