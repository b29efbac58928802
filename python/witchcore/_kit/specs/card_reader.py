"""Reading a card file as people save it, in bounded time and memory."""

import json
import os
import re
import stat
import tomllib
from typing import Any

from witchcore._checks import shown
from witchcore.errors import CardFileError

MAX_BYTES = 1_000_000

# Within a megabyte, tomllib still recurses on nesting, and takes seconds or gigabytes on a long dotted key,
# a long number or sheer bulk. The largest playable cards stay far below each of these limits.
MAX_DEPTH = 16
MAX_TOKEN_LENGTH = 500
MAX_TOKENS = 20_000

# A string's closing quote is optional so that no text is scanned twice; tomllib reports it as missing.
_TOKEN = re.compile(
    r"""
      (?P<comment> \# [^\n]*+ (?: \s*+ \# [^\n]*+ )*+ )
    | "{3} (?: [^"\\]++ | \\. | "(?!"") )*+ "{0,5}
    | '{3} (?: [^']++ | '(?!'') )*+ '{0,5}
    | " (?: [^"\\\n]++ | \\. )*+ "?
    | ' [^'\n]*+ '?
    | (?P<phrase> (?<!") [A-Za-z]++ (?: [ ] [A-Za-z]++ )++ )
    | [\w+-]++
    | \S
    """,
    re.VERBOSE | re.DOTALL,
)

# What word processors and web pages put in the place of spaces and quotes.
_TYPOGRAPHY = str.maketrans("\u00a0\u201c\u201d\u201e", ' """')


def read_card_file(path: str) -> dict[str, Any]:
    """Give the TOML in the file at `path`, whatever its shape."""
    try:
        # Without O_NONBLOCK, opening a FIFO waits for a writer.
        with open(
            path, "rb", opener=lambda p, flags: os.open(p, flags | getattr(os, "O_NONBLOCK", 0))
        ) as file:
            is_regular = stat.S_ISREG(os.fstat(file.fileno()).st_mode)
            data = file.read(MAX_BYTES + 1) if is_regular else None
    except OSError as error:
        raise CardFileError(f"cannot be read: {error.strerror}") from error
    except ValueError as error:
        raise CardFileError("is not a valid path") from error
    if data is None:
        raise CardFileError("is a pipe or a device, not a regular file")
    return parse_card_file(data)


def parse_card_file(data: bytes) -> dict[str, Any]:
    """Give the TOML in a card file's bytes."""
    if len(data) > MAX_BYTES:
        raise CardFileError("is larger than 1 MB, the limit for a card file")
    # Only comments may hold more than ASCII, so an old code page loses nothing by "replace".
    text = data.decode(json.detect_encoding(data), errors="replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n").translate(_TYPOGRAPHY)
    _check_limits(text)
    try:
        return tomllib.loads(_TOKEN.sub(_as_strict_toml, text))
    except ValueError as error:
        raise CardFileError(_syntax_fault(error, text)) from None


def _check_limits(text: str) -> None:
    depth = dots = 0
    for count, match in enumerate(_TOKEN.finditer(text)):
        token = match[0]
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        dots = 0 if token in ("=", ",", "[", "]") else dots + (token == ".")
        if max(depth, dots) > MAX_DEPTH:
            cause = f"nested more than {MAX_DEPTH} deep"
        elif len(token) > MAX_TOKEN_LENGTH and not match["comment"]:
            cause = f"a name, number or string of more than {MAX_TOKEN_LENGTH} characters"
        elif count >= MAX_TOKENS:
            cause = "far more data than any game's cards hold"
        else:
            continue
        line = text.count("\n", 0, match.start()) + 1
        raise CardFileError(f"line {line}: {cause}")


def _as_strict_toml(match: re.Match[str]) -> str:
    token = match[0]
    if match["phrase"]:  # [[shelves.Begging Monk]]
        return f'"{token}"'
    return token.lower() if token.lower() in ("true", "false") else token


def _syntax_fault(error: ValueError, text: str) -> str:
    # Before Python 3.14, tomllib gives the line only in its message.
    cause, _, place = str(error).rpartition(" (at ")
    found = re.match(r"line (\d+)", place)
    number = int(found[1]) if found else text.rstrip().count("\n") + 1
    line = text.split("\n", number)[number - 1].strip()
    return f"line {number}: {shown(line)} is not valid TOML: {cause[:100]}"
