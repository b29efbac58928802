"""Games saved as lines of JSON, which replay without a seed or a card file."""

from witchcore.records.files import read_records, write_records
from witchcore.records.record import Record

__all__ = ["Record", "read_records", "write_records"]
