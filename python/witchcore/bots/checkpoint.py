"""The file that a run saves its network to, and what that file held before."""

import itertools
import os
import re
import shutil
from contextlib import suppress
from typing import Any

from witchcore._base.checks import shown_path
from witchcore._base.errors import OptionError
from witchcore._base.replacing import checked_path, reporting
from witchcore.bots import networks
from witchcore.bots.network import Network, Source
from witchcore.core.game import Game


class Checkpoint:
    """A file to save to again and again. What it held before the run is kept beside it."""

    def __init__(self, path: Source) -> None:
        self.path = checked_path(path)
        self._is_ours = False

    def refuse_to_repurpose(self, start: Network, game: Game[Any]) -> None:
        """Raise if the file holds `start`, and that plays another game, as when the cards were forgotten."""
        data = start._contents(game)
        if (reason := networks.misfit(data, game)) and self._network() == data:
            raise OptionError(
                f"{shown_path(self.path)} would be retrained for another game, since {reason}; give the "
                "same cards and options, save to another file, or insist with --overwrite (overwrite=True)"
            )

    def save(self, network: Network) -> None:
        """Replace the file with `network`."""
        if not self._is_ours and (copy := self.name_for_copy()):
            with reporting(copy, "written"):
                _copy(self.path, copy)
        self._is_ours = True
        network.save(self.path)

    def name_for_copy(self) -> str | None:
        """Give the first free name such as `my.1.safetensors`, or `None` if there is nothing to keep."""
        path = self.path
        if not (os.path.isfile(path) and os.path.getsize(path)):
            return None
        stem = re.sub(r"(?i)(\.safetensors)?(\.gz)?\Z", "", path)
        names = (f"{stem}.{number}{path.removeprefix(stem)}" for number in itertools.count(1))
        return next(name for name in names if not os.path.lexists(name))

    def _network(self) -> bytes | None:
        with suppress(OptionError):
            return networks.read(self.path) if os.path.isfile(self.path) else None
        return None


def _copy(path: str, copy: str) -> None:
    """Make a whole copy on the disk, or none."""
    with open(path, "rb") as old, open(copy, "xb") as new:
        try:
            with suppress(OSError):  # Some file systems have no permissions.
                shutil.copymode(path, copy)
            shutil.copyfileobj(old, new)
            new.flush()
            os.fsync(new.fileno())
        except BaseException:
            # Windows removes no file that is open.
            with suppress(OSError):
                new.close()
            os.unlink(copy)
            raise
