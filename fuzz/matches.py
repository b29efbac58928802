"""Fuzz stored matches: any `resume` gives a `RecordError`, or a match that shows itself and plays on.

The record around it is the business of `records.py`.
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import RULES, check_message, fuzz, sample_games, wc
from json_mutation import json_after


def answer(match: wc.Match, times: int) -> wc.Match:
    """Answer at random, in any order of the people, and give the match back."""
    rng = random.Random(0)
    for _ in range(times):
        if not match.is_over:
            name = rng.choice(match.waiting)
            match.answer(name, rng.choice(match.prompt(name).choices).name)
    return match


def stored() -> Iterator[dict[str, Any]]:
    """Yield matches of every game, with one bot, at several stages."""
    for game in sample_games():
        match = wc.Match(
            game, {f"p{seat}": None if seat else "random" for seat in range(game.players)}, seed=1
        )
        for times in (0, 2, 5, 20):
            yield json.loads(answer(match, times).to_json())


STORED = list(stored())


def resume(data: bytes, _path: Path) -> None:
    """Open the match that the first byte chooses, less the steps in the second, with the keys after it."""
    try:
        fields, changes = STORED[data[0] % len(STORED)], json.loads(data[2:])
        changed = {"steps": fields["steps"][: -data[1] or None], "resume": {**fields["resume"], **changes}}
    except (IndexError, TypeError, ValueError, RecursionError):
        return
    try:
        match = wc.Match.from_json(json.dumps(fields | changed), rules=RULES)
    except (wc.RecordError, wc.OptionError) as error:
        check_message(error)
        return
    assert wc.Match.from_json(match.to_json(), rules=RULES).to_json() == match.to_json()
    name = list(match.players)[data[0] % len(match.players)]
    for viewer in (name, None):
        str(match.prompt(viewer)), match.svg(viewer)
    if match.can_undo(name):
        match.undo(name)
    answer(match, 5)


def seeds() -> Iterator[bytes]:
    """Yield each key of each match alone."""
    for index, fields in enumerate(STORED):
        for key, value in fields["resume"].items():
            yield bytes([index, 0]) + json.dumps({key: value}).encode()


if __name__ == "__main__":
    fuzz(resume, seeds(), mutator=json_after(2))
