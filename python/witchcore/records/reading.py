"""From a file, however it was saved, to the JSON object of each record in it."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, cast

from witchcore._base.errors import RecordError
from witchcore._base.files import Source, cause, input_stream, name_of, packing
from witchcore._base.replacing import checked_path
from witchcore.records.json_format import DECODER, check_limits, parse

_CHUNK = 1 << 14
#: Beyond this length, an unfinished record is parsed again only once it has doubled.
_LONG = 1 << 18
_GAP = re.compile(r"[\s\ufeff,\[\]]*")
_NEXT_RECORD = re.compile(r'\n\{[^\n]*"format_version"')


def parsed_records(source: Source) -> Generator[tuple[str, dict[str, Any]], None, None]:
    """Yield each record's place, for messages, and its object, which has not been checked."""
    with text_of(source) as chunks:
        name, scanner = name_of(source), _Scanner(chunks)
        try:
            for fields in scanner:
                yield f"{name}, {scanner.place}", fields
        except RecordError as error:
            raise RecordError(f"{name}, {scanner.place}: {error}") from None


@contextmanager
def text_of(source: Source) -> Iterator[Iterator[str]]:
    """Give the text of `source` in chunks as it arrives, in any encoding, and unpacked if it is gzip."""
    try:
        with ExitStack() as stack:
            file: Any = input_stream(source)
            if file is None:
                file = stack.enter_context(open(checked_path(source), "rb"))
            is_text = isinstance(file.read(0), str)
            yield iter(lambda: file.readline(_CHUNK), "") if is_text else _decoded(file)
    except (OSError, EOFError, UnicodeDecodeError, zlib.error) as error:
        raise RecordError(f"{name_of(source)}: cannot be read: {cause(error)}") from error


def _decoded(file: IO[bytes]) -> Iterator[str]:
    raw = _Peeked(file)
    # The bytes decide and not the name, since a pipe has none, and witchcore 0.1 wrote plain `.gz` files.
    if raw.start.startswith(b"\x1f\x8b"):
        raw = _Peeked(gzip.GzipFile(fileobj=io.BufferedReader(raw)))
    if fault := packing(raw.start):
        raise OSError(f"it {fault}")
    # Records are written in ASCII, so a replaced byte spoils its own record and no earlier one.
    letters = codecs.getincrementaldecoder(json.detect_encoding(raw.start))("replace")
    decoder = io.IncrementalNewlineDecoder(letters, translate=True)
    while data := raw.read(_CHUNK):
        yield decoder.decode(data)
    yield decoder.decode(b"", final=True)


class _Peeked(io.RawIOBase):
    """A file whose first bytes can be looked at. Closing this leaves the file itself open."""

    def __init__(self, file: Any) -> None:
        # `read1` gives what a pipe has now, where `read` would wait for more.
        self._read = getattr(file, "read1", file.read)
        self.start = b""
        while len(self.start) < 8 and (more := self._read(_CHUNK)):
            self.start += more
        self._unread = io.BytesIO(self.start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class _Scanner:
    """Yields JSON objects that follow one another or stand in arrays, on any number of lines."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._text, self._at, self._line, self._open_arrays = "", 0, 1, 0
        #: Where the latest record begins.
        self.place = "line 1"

    def __iter__(self) -> Iterator[dict[str, Any]]:
        count = 0
        while self._finds_more():
            count += 1
            self.place = f"line {self._line}" + f", record {count}" * (self._open_arrays > 0)
            yield self._object()
        if self._open_arrays:
            raise RecordError("the array is cut off")

    def _finds_more(self) -> bool:
        """Pass over what stands between records, and tell whether anything follows."""
        while True:
            gap = self._pass(_GAP.match(self._text, self._at).end())  # type: ignore[union-attr]
            self._open_arrays += gap.count("[") - gap.count("]")
            if self._at < len(self._text):
                return True
            for chunk in self._chunks:
                if not chunk.isspace():
                    self._text, self._at = chunk, 0
                    break
                self._line += chunk.count("\n")
            else:
                return False

    def _object(self) -> dict[str, Any]:
        while self._text[self._at] == "{":
            try:
                fields, end = DECODER.raw_decode(self._text, self._at)
            except (ValueError, RecursionError) as error:
                end = self._text.find("}", getattr(error, "pos", len(self._text))) + 1
                if (not end or "Unterminated" in str(error)) and self._reads_on():
                    continue
                # This names the fault. A record that was cut off may run into the next one.
                parse(_NEXT_RECORD.split(self._text[self._at : end or None], maxsplit=1)[0])
                raise RecordError("not valid JSON") from None
            check_limits(self._pass(end))
            return cast(dict[str, Any], fields)
        return parse(self._text[self._at :].partition("\n")[0])

    def _reads_on(self) -> bool:
        """Read until the unfinished record may have ended. Tell whether there was more."""
        parts, added = [self._text[self._at :]], 0
        check_limits(parts[0])
        for chunk in self._chunks:
            parts.append(chunk)
            added += len(chunk)
            if added > max(len(parts[0]), _CHUNK) or ("}" in chunk and len(parts[0]) < _LONG):
                break
        if added:
            self._text, self._at = "".join(parts), 0
        return added > 0

    def _pass(self, end: int) -> str:
        passed, self._at = self._text[self._at : end], end
        self._line += passed.count("\n")
        return passed
