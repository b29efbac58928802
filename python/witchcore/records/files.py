"""Files of records, streamed in both directions."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from witchcore._base.checks import shown
from witchcore._base.errors import RecordError
from witchcore._base.files import Source, name_of, output_stream
from witchcore._base.replacing import Write, checked_path, replacing, reporting
from witchcore.records import json_format, outputs
from witchcore.records.reading import parsed_records
from witchcore.records.record import Record, RulesClasses


def write_records(path: Source, records: Iterable[Record]) -> int:
    """Write `records`, one a line, to a path, an open file or `"-"`, and give their number.

    An existing file is replaced only once the last record is on disk, so any failure leaves it as it was.
    It must hold records, and no save that is still in play. A name that ends in `.gz` is compressed.
    """
    outputs.check_contents(path, "records")
    count = 0
    with writing(path) as write:
        for record in records:
            if not isinstance(record, Record):
                raise TypeError(f"records must hold only Records, not {shown(record)}")
            write(f"{record.to_json()}\n".encode())
            count += 1
    return count


def read_records(path: Source, *, rules: RulesClasses = None) -> Iterator[Record]:
    """Yield the records in a path, an open file or `"-"`, holding one at a time.

    A bad record raises `RecordError` when its turn comes, after all those before it. A game of your own
    needs its class among `rules`, unless a package offers it.
    """
    classes = json_format.classes(rules)
    for place, fields in parsed_records(path):
        try:
            record = Record(*json_format.decode(fields, classes))
        except RecordError as error:
            raise RecordError(f"{place}: {error}") from None
        yield record


@contextmanager
def writing(target: Source) -> Iterator[Write]:
    """Give a function that writes UTF-8: it replaces a path, and adds to an open file or to `"-"`."""
    name = name_of(target, "standard output")
    with reporting(name, "written"):
        stream = output_stream(target)
    if stream is None:
        with replacing(checked_path(target)) as replace:
            yield replace
        return
    is_text = _takes_text(stream)

    def write(data: bytes) -> None:
        with reporting(name, "written"):
            stream.write(data.decode() if is_text else data)

    yield write
    with reporting(name, "written"):
        if hasattr(stream, "flush"):
            stream.flush()


def _takes_text(stream: IO[Any]) -> bool:
    # Wrappers such as tempfile's belong to neither of io's families, but only text has an encoding.
    return isinstance(stream, io.TextIOBase) or hasattr(stream, "encoding")
