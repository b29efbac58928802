"""Records of format 3 open with their players, and earlier ones without. None is ever regenerated."""

import json
import runpy
from pathlib import Path

import pytest

import witchcore as wc

FOLDER = Path(__file__).parent / "v3_records"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_format_3(name):
    rules = runpy.run_path(str(FOLDER / "high_card.py"))["HighCard"]
    found = [
        {
            "players": list(record.players),
            "forfeits": list(record.forfeits),
            "steps": len(record.steps),
            "returns": [round(each, 4) for each in record.replay().returns()],
        }
        for record in wc.read_records(FOLDER / f"{name}.jsonl", rules=rules)
    ]
    assert found == EXPECTED[name]


@pytest.mark.parametrize("folder", ["v1", "v1_built_in", "v2"])
def test_earlier_records_name_no_players(folder):
    records = [each for path in FOLDER.with_name(folder).glob("*.jsonl") for each in wc.read_records(path)]
    assert {(record.players, record.forfeits) for record in records} == {(None, ())}
