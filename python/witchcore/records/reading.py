"""From a file, however it was saved, to the text of each record in it."""

import gzip
import io
import itertools
import json
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from witchcore._checks import shown
from witchcore._file_system import checked_path
from witchcore._files import Source, cause, input_stream, name_of
from witchcore.errors import RecordError
from witchcore.records.json_format import MAX_LENGTH, open_braces

# Pretty-printing takes a line for each step, and the longest games have well under half as many.
MAX_LINES = 500_000

_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK = 1 << 16
_BRACE_OR_TEXT = re.compile(r"[{}]|[^{}]+")


def record_texts(source: Source) -> Generator[tuple[str, str], None, None]:
    """Yield each record's place, for messages, and its text, which has not been parsed."""
    with text_of(source) as file:
        name, splitter = name_of(source), _Splitter(file)
        try:
            for text in splitter:
                yield f"{name}, {splitter.place}", text
        except RecordError as error:
            raise RecordError(f"{name}, {splitter.place}: {error}") from None


@contextmanager
def text_of(source: Source) -> Iterator[IO[str]]:
    """Open `source` as text, whatever its encoding, and unpack it if it is gzip."""
    try:
        with ExitStack() as stack:
            file: Any = input_stream(source)
            if file is None:
                file = stack.enter_context(open(checked_path(source), "rb"))
            yield file if isinstance(file.read(0), str) else _decoded(file)
    except (OSError, EOFError, UnicodeDecodeError, zlib.error) as error:
        raise RecordError(f"{name_of(source)}: cannot be read: {cause(error)}") from error


def _decoded(file: IO[bytes]) -> IO[str]:
    raw = _Peeked(file)
    # The bytes decide and not the name, since a pipe has none, and witchcore 0.1 wrote plain `.gz` files.
    if raw.start.startswith(_GZIP_MAGIC):
        raw = _Peeked(gzip.GzipFile(fileobj=io.BufferedReader(raw)))
    # A valid record is all ASCII, so a replaced byte fails in its own record and no earlier.
    return io.TextIOWrapper(io.BufferedReader(raw), json.detect_encoding(raw.start), errors="replace")


class _Peeked(io.RawIOBase):
    """A file whose first four bytes can be looked at. Closing this leaves the file itself open."""

    def __init__(self, file: Any) -> None:
        # `read1` gives what a pipe has now, where `read` would wait for more.
        self._read = getattr(file, "read1", file.read)
        self.start = b""
        while len(self.start) < 4 and (more := self._read(4 - len(self.start))):
            self.start += more
        self._unread = io.BytesIO(self.start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class _Splitter:
    """Cuts JSON Lines, pretty-printed records or a JSON array into records."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file
        #: Where the latest record begins.
        self.place = "line 1"

    def __iter__(self) -> Iterator[str]:
        number = 1
        while first_line := self._file.readline(MAX_LENGTH + 1):
            self.place = f"line {number}"
            if first_line.lstrip("\ufeff").lstrip().startswith("["):
                yield from self._array(first_line.lstrip("\ufeff"), number)
                return
            text = self._whole_record(first_line)
            if len(text) > MAX_LENGTH or text.lstrip("\ufeff").strip():
                yield text.removesuffix("\n")
            number += text.count("\n")

    def _whole_record(self, first_line: str) -> str:
        """Add the lines that a pretty-printed record goes on over, stopping once it is too long."""
        lines, length, depth = [first_line], len(first_line), open_braces(first_line)
        while depth > 0 and length <= MAX_LENGTH:
            line = self._file.readline(MAX_LENGTH + 1)
            # At the end of the file or the start of another record, this one was cut off.
            if not line or (line[0] == "{" and '"format_version"' in line):
                break
            lines.append(line)
            length += len(line)
            depth += open_braces(line)
            if len(lines) > MAX_LINES:
                raise RecordError(f"the record has not ended after {MAX_LINES} lines")
        return "".join(lines)

    def _array(self, start: str, line: int) -> Iterator[str]:
        """Follow the braces, since an array may be one line of any length. No name holds a brace."""
        chunks = itertools.chain([start], iter(lambda: self._file.read(_CHUNK), ""))
        record, depth, count = io.StringIO(), 0, 0
        # All but the white space since the last record.
        between = ""
        for piece in (match[0] for chunk in chunks for match in _BRACE_OR_TEXT.finditer(chunk)):
            if not depth:
                self.place = f"line {line}" + f", record {count + 1}" * (count > 0 or piece == "{")
                between += "".join(piece.split(maxsplit=3))[:20]
                # Arrays may follow one another, as when files are joined.
                allowed = (",{", "][{") if count else ("[{", "[]")
                if not any(each.startswith(between) for each in allowed):
                    raise RecordError(f"a record in an array must be a JSON object, not {shown(between)}")
            line += piece.count("\n")
            if depth or piece == "{":
                record.write(piece)
                depth += open_braces(piece)
                if not depth or record.tell() > MAX_LENGTH:
                    yield record.getvalue()
                    record, count, between = io.StringIO(), count + 1, ""
        if depth:
            yield record.getvalue()
        if not between.endswith("]"):
            raise RecordError("the array is cut off")
