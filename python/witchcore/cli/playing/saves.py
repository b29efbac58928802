"""Saved games: a record with one more key, `resume`, for the seed and the seating."""

import json
import os
from collections.abc import Sequence
from typing import Any

from witchcore import OptionError, RecordError, State, bots, read_records
from witchcore._base.checks import MAX_SEED
from witchcore._base.files import EMPTY, is_dash
from witchcore._base.replacing import checked_path, replacing
from witchcore.cli.bot_loading import is_built_in
from witchcore.records import json_format
from witchcore.records.reading import parsed_records
from witchcore.tools import shown_path

HUMAN = "human"
#: Stands for any bot from a file or a module, so that opening a stranger's save can run no code.
USERS_BOT = "user's bot"


def write(path: str, state: State[Any], seats: Sequence[str]) -> None:
    """Save the game. The file holds either the old save or the new one, whenever the process ends."""
    fields = json.loads(json_format.encode(state.game, state.history()))
    fields["resume"] = {
        "seed": state.seed,
        "seats": [name if is_built_in(name) else USERS_BOT for name in seats],
    }
    with replacing(checked_path(path)) as write_bytes:
        write_bytes(f"{json.dumps(fields, separators=(',', ':'))}\n".encode())


def read(path: str) -> tuple[State[Any], list[str] | None]:
    """Give the saved state and seating. A plain record has no seating, and goes on with a new seed."""
    # It is written again after every move, which a pipe does not allow.
    if is_dash(path) or (os.path.exists(path) and not os.path.isfile(path)):
        raise RecordError(f"{shown_path(path)}: a save must be an ordinary file")
    records = read_records(path)
    if (record := next(records, None)) is None:
        raise RecordError(f"{shown_path(path)}: holds no game: it {EMPTY}")
    if next(records, None):
        raise RecordError(f"{shown_path(path)}: a save holds one game, not several")
    ((_, fields),) = parsed_records(path)
    if "resume" not in fields:
        return record.replay(), None
    try:
        seed, seats = _checked(fields["resume"], record.game.players)
    except (RecordError, OptionError) as error:
        raise RecordError(f"{shown_path(path)}: resume: {error}") from None
    return record.replay(seed=seed), seats


def kind(path: str) -> str | None:
    """The kind of output that a save is: it replaces nothing but one finished game."""
    try:
        state, _ = read(path)
    except RecordError:
        return "exists and is not a save; choose another name"
    return None if state.is_terminal else "holds an unfinished game; --resume it, or choose another name"


def _checked(resume: object, players: int) -> tuple[int, list[str]]:
    if not isinstance(resume, dict) or set(resume) != {"seed", "seats"}:
        raise RecordError("must be an object with the keys 'seed' and 'seats'")
    seed, seats = resume["seed"], resume["seats"]
    if type(seed) is not int or not 0 <= seed <= MAX_SEED:
        raise RecordError("seed must be a whole number from 0 to 2**64-1")
    is_names = isinstance(seats, list) and all(isinstance(name, str) for name in seats)
    if not is_names or len(seats) != players or HUMAN not in seats:
        raise RecordError(f"seats must be {players} names, at least one of them {HUMAN!r}")
    for name in seats:
        if name not in (HUMAN, USERS_BOT):
            bots.named(name)
    return seed, seats
