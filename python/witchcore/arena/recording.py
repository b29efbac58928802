"""`records=`: the games of a run, spelled where they are played and written in order."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from witchcore._base.files import Source
from witchcore._core import State
from witchcore.records import json_format, outputs
from witchcore.records.files import writing

Writer = Callable[[Sequence[bytes]], None]


def line(state: State[Any], players: Sequence[str], forfeits: Sequence[int] = ()) -> bytes:
    """Give a game's line. A `Record` from a worker would be played once more as it is unpickled."""
    return f"{json_format.encode(state.game, state.history(), players, forfeits)}\n".encode()


@contextlib.contextmanager
def writer(target: Source | None) -> Iterator[Writer]:
    """Give a function that writes lines to `target`, if there is one. A run that fails replaces no file."""
    if target is None:
        yield lambda _: None
        return
    outputs.check_output(target, "records")
    with writing(target) as write:
        yield lambda lines: write(b"".join(lines))
