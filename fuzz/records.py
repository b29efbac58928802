"""Fuzz the record reader: any bytes give records that replay, perhaps followed by a `RecordError`."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from harness import RULES, check_message, fuzz, play, sample_games, wc
from json_mutation import json_after


def read_file(data: bytes, path: Path) -> None:
    """Read `data` as a file of records, and play each on to its end."""
    path.write_bytes(data)
    records = []
    try:
        for record in wc.read_records(path, rules=RULES):
            records.append(record)
    except wc.RecordError as error:
        check_message(error)
    for record in records:
        assert wc.Record.from_json(record.to_json(), rules=RULES) == record
        try:
            play(record.replay(seed=0))
        except wc.RulesError:
            # Only its author knows which cards a class can play on with.
            assert record.game.rules_digest
            assert record.game != record.game.replace(cards=None)


def seeds() -> Iterator[bytes]:
    """Yield records of each game, short and long, in each form that is read."""
    for game in sample_games():
        begun, advanced = (play(game.new_state(1), steps).record().to_json() for steps in (2, 60))
        yield begun.encode()
        yield f"{begun}\n\n{advanced}\n".encode()
        yield f"[{begun},\n{advanced}]".encode()
        yield gzip.compress(begun.encode(), mtime=0)
        yield json.dumps(json.loads(begun), indent=1).replace("\n", "\r\n").encode("utf-16")


if __name__ == "__main__":
    fuzz(read_file, seeds(), mutator=json_after(0))
