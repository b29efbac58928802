"""Files of records, streamed in both directions."""

import io
import json
import os
from collections.abc import Iterable, Iterator
from typing import TextIO

from witchcore._checks import shown, shown_path
from witchcore.errors import RecordError
from witchcore.records.file_system import checked_path, replacing, reporting
from witchcore.records.json_format import MAX_LENGTH, open_braces
from witchcore.records.record import Record

# Pretty-printing takes a line for each step, and the longest games have well under half as many.
MAX_LINES = 500_000


def write_records(path: str | os.PathLike[str], records: Iterable[Record]) -> int:
    """Write `records` to a file, one a line, and give their number.

    An existing file is replaced only once the last record is on disk, so any failure leaves it as it was.
    """
    count = 0
    with replacing(checked_path(path)) as write:
        for record in records:
            if not isinstance(record, Record):
                raise TypeError(f"records must hold only Records, not {shown(record)}")
            write(f"{record.to_json()}\n".encode())
            count += 1
    return count


def read_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """Yield the records in a file, holding one at a time.

    A bad record raises `RecordError` when its turn comes, after all those before it.
    """
    path = checked_path(path)
    with reporting(path, "read"), open(path, "rb") as binary:
        # A valid record is all ASCII, so a replaced byte fails in its own record and no earlier.
        file = io.TextIOWrapper(binary, json.detect_encoding(binary.peek(4)[:4]), errors="replace")
        number = 1
        while first_line := file.readline(MAX_LENGTH + 1):
            try:
                text = _whole_record(first_line, file)
                if len(text) > MAX_LENGTH or text.lstrip("\ufeff").strip():
                    yield Record.from_json(text.removesuffix("\n"))
            except RecordError as error:
                raise RecordError(f"{shown_path(path)}, line {number}: {error}") from None
            number += text.count("\n")


def _whole_record(first_line: str, file: TextIO) -> str:
    """Add the lines that a pretty-printed record goes on over, stopping once it is too long."""
    lines, length, depth = [first_line], len(first_line), open_braces(first_line)
    while depth > 0 and length <= MAX_LENGTH:
        line = file.readline(MAX_LENGTH + 1)
        # At the end of the file or the start of another record, this one was cut off.
        if not line or (line[0] == "{" and '"format_version"' in line):
            break
        lines.append(line)
        length += len(line)
        depth += open_braces(line)
        if len(lines) > MAX_LINES:
            raise RecordError(f"the record has not ended after {MAX_LINES} lines")
    return "".join(lines)
