"""The file that a game at the keyboard is kept in."""

import contextlib
import os
import tempfile
from pathlib import Path

from witchcore import Match, RecordError, tools


def kind(path: str, rules: type | None) -> str | None:
    """The kind of output that a save is: it replaces nothing but one finished game."""
    try:
        is_over = tools.read_save(path, rules=rules).record.replay().is_terminal
    except RecordError:
        return "exists and is not a save; choose another name"
    return None if is_over else "holds an unfinished game; --resume it, or choose another name"


class SaveFile:
    """Where `match` is saved. Without a `path`, it gets a temporary one if it is left after a move."""

    def __init__(self, match: Match, path: str | None) -> None:
        self._match, self.path = match, path
        self._opening = match.record().steps
        self._is_kept = False
        # The first search for this folder takes a lock. A signal can leave it taken, and saving would hang.
        with contextlib.suppress(OSError):
            tempfile.gettempdir()

    def write(self) -> None:
        """Save the game. The file holds either the old save or the new one, whenever the process ends."""
        if self.path is not None:
            with tools.writing(self.path) as write:
                write(f"{self._match.to_json()}\n".encode())

    def keep(self) -> bool:
        """Save a game that is left unfinished. Tell whether there was one."""
        if self._is_kept:
            return True
        if self._match.is_over or (self.path is None and self._match.record().steps == self._opening):
            return False
        if self.path is None:
            # The name is settled before the file is made, so that a second try leaves no empty file behind.
            self.path = os.path.join(tempfile.gettempdir(), f"witchcore-{os.urandom(8).hex()}.json")
        if not os.path.lexists(self.path):
            # The folder may be shared, and a save shows every hidden card.
            Path(self.path).touch(0o600, exist_ok=False)
        self.write()
        self._is_kept = True
        return True
