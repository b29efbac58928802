"""Fuzz `State.edit`: any fields are refused with their cause, or give a state that works."""

import json
import pickle
from collections.abc import Iterator
from pathlib import Path

from harness import check_message, fuzz, play, sample_games, wc
from json_mutation import json_after

STATES = [play(game.new_state(1), steps) for game in sample_games() for steps in (0, 7, 25)]


def edit(data: bytes, _path: Path) -> None:
    """Edit the state that the first byte chooses, with the JSON object after it."""
    try:
        state, fields = STATES[data[0] % len(STATES)], json.loads(data[1:])
    except (IndexError, ValueError, RecursionError):
        return
    if not isinstance(fields, dict):
        return
    before = state.table
    try:
        edited = state.edit(**fields)
    except (wc.WitchcoreError, TypeError) as error:
        check_message(error)
    else:
        view = pickle.loads(pickle.dumps(edited)).view()
        assert view.sample(0).view() == view
        play(edited)
    assert state.table == before


def seeds() -> Iterator[bytes]:
    """Yield each field of each state alone, and all of them together."""
    for index, state in enumerate(STATES):
        table = state.table.to_dict()
        for fields in (table, *({name: value} for name, value in table.items())):
            yield bytes([index]) + json.dumps(fields).encode()


if __name__ == "__main__":
    fuzz(edit, seeds(), mutator=json_after(1))
