"""Whether a worker's witchcore plays the same games as ours."""

import functools
import hashlib
import pkgutil
from typing import Any, NamedTuple

from witchcore._base.errors import OptionError
from witchcore._core import private_seed
from witchcore.bots import networks
from witchcore.bots.built_in import BuiltIn, Heuristic, Mcts, Random
from witchcore.bots.expert import Expert
from witchcore.bots.network import Network
from witchcore.core.game import Game

#: Gives the version of whichever process calls it. Its pickle names none of our code, which may differ there.
installed_version = functools.partial(pkgutil.resolve_name, "witchcore:__version__")

_REMEDY = "install the same witchcore on every machine, and restart the workers"


class Engine(NamedTuple):
    """A version, and a digest of how it plays one game, since two builds may bear one version."""

    version: str
    digest: bytes

    @classmethod
    def here(cls, game: Game[Any]) -> "Engine":
        """Describe this process's engine."""
        return cls(installed_version(), _digest(game))

    def require_here(self, game: Game[Any]) -> None:
        """Refuse to work for this engine if the one in this process is another."""
        require_version(installed_version(), self.version)
        if _digest(game) != self.digest:
            raise OptionError(
                f"a worker's witchcore {self.version} is another build, which plays other games of "
                f"{game.title} from the same seed; {_REMEDY}"
            )


def require_version(theirs: str | None, ours: str) -> None:
    """Refuse a worker that has another version, or none."""
    if theirs != ours:
        found = f"witchcore {theirs}" if theirs else "no witchcore"
        raise OptionError(f"a worker or its scheduler has {found}, and this run needs {ours}; {_REMEDY}")


@functools.lru_cache(16)
def _digest(game: Game[Any]) -> bytes:
    """Sum up a few seeded games of the built-in bots, with all that the bots saw."""
    digest = hashlib.sha256(str(private_seed(1, 0)).encode())
    samples: list[tuple[BuiltIn, int]] = [(Random(), 32), (Mcts(8), 2)]
    if game.has_heuristic:
        samples.append((Heuristic(), 32))
    if shipped := networks.shipped(game):
        digest.update(shipped)
        samples.append((Network(), 2))
        digest.update(bytes([Expert(1, network=Network())(game.new_state(1).view())]))
    for bot, games in samples:
        played = game.playouts(games, seed=1, bots=bot, threads=1)
        steps = played.trajectories(threads=1)
        for array in (played.returns, steps.actions, steps.observations):
            digest.update(array.tobytes())
    return digest.digest()
