"""Reading a card file as people save it, in bounded time and memory."""

import json
import os
import re
import stat
import tomllib
from typing import IO, Any, cast

from witchcore._base.checks import shown
from witchcore._base.errors import CardFileError
from witchcore._base.files import EMPTY, Source, cause, input_stream, packing, unique_keys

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


def read_card_file(source: Source) -> dict[str, Any]:
    """Give the TOML or JSON in a file, whatever its shape."""
    try:
        stream = input_stream(source)
        data = _read_regular(cast(str, source)) if stream is None else _read_stream(stream)
    except (OSError, UnicodeDecodeError) as error:
        raise CardFileError(f"cannot be read: {cause(error)}") from error
    except ValueError as error:
        raise CardFileError("is not a valid path") from error
    if data is None:
        raise CardFileError("is a pipe or a device, not a regular file")
    return _parse(data)


def _read_regular(path: str) -> bytes | None:
    def without_waiting(path: str, flags: int) -> int:
        # Without O_NONBLOCK, opening a FIFO waits for a writer.
        return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))

    with open(os.path.expanduser(path), "rb", opener=without_waiting) as file:
        return file.read(MAX_BYTES + 1) if stat.S_ISREG(os.fstat(file.fileno()).st_mode) else None


def _read_stream(stream: IO[Any]) -> bytes:
    data = b""
    while len(data) <= MAX_BYTES and (more := stream.read(MAX_BYTES + 1)):
        data += more.encode(errors="replace") if isinstance(more, str) else more
    return data


def _parse(data: bytes) -> dict[str, Any]:
    if fault := packing(data):
        raise CardFileError(fault)
    if len(data) > MAX_BYTES:
        raise CardFileError("is larger than 1 MB, the limit for a card file")
    text = _decoded(data).replace("\r\n", "\n").replace("\r", "\n").translate(_TYPOGRAPHY)
    if not text.strip():
        raise CardFileError(EMPTY)
    _check_limits(text)
    if text.lstrip().startswith("{"):
        return _parse_json(text)
    try:
        return tomllib.loads(_TOKEN.sub(_as_strict_toml, text))
    except ValueError as error:
        raise CardFileError(_syntax_fault(error, text)) from None


def _decoded(data: bytes) -> str:
    # Only comments may hold more than ASCII, so an old code page loses nothing by "replace".
    return data.decode(json.detect_encoding(data), errors="replace")


def _parse_json(text: str) -> dict[str, Any]:
    try:
        tables: dict[str, Any] = json.loads(text, object_pairs_hook=unique_keys(CardFileError))
    except json.JSONDecodeError as error:
        raise CardFileError(f"line {error.lineno}: not valid JSON: {error.msg.removesuffix(' at')}") from None
    return tables


def _check_limits(text: str) -> None:
    depth = dots = 0
    for count, match in enumerate(_TOKEN.finditer(text)):
        token = match[0]
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        dots = 0 if token in ("=", ",", "[", "]") else dots + (token == ".")
        if max(depth, dots) > MAX_DEPTH:
            fault = f"nested more than {MAX_DEPTH} deep"
        elif len(token) > MAX_TOKEN_LENGTH and not match["comment"]:
            fault = f"a name, number or string of more than {MAX_TOKEN_LENGTH} characters"
        elif count >= MAX_TOKENS:
            fault = "far more data than any game's cards hold"
        else:
            continue
        line = text.count("\n", 0, match.start()) + 1
        raise CardFileError(f"line {line}: {fault}")


def _as_strict_toml(match: re.Match[str]) -> str:
    token = match[0]
    if match["phrase"]:  # [[shelves.Begging Monk]]
        return f'"{token}"'
    return token.lower() if token.lower() in ("true", "false") else token


def _syntax_fault(error: ValueError, text: str) -> str:
    # Before Python 3.14, tomllib gives the line only in its message.
    fault, _, place = str(error).rpartition(" (at ")
    found = re.match(r"line (\d+)", place)
    number = int(found[1]) if found else text.rstrip().count("\n") + 1
    line = text.split("\n", number)[number - 1].strip()
    return f"line {number}: {shown(line)} is not valid TOML: {fault[:100]}"
