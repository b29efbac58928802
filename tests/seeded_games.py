"""Prints a digest of each of many seeded runs. Every system and every Python must print the same lines."""

import hashlib
import pickle
import platform
import sys
from pathlib import Path

import numpy as np

import witchcore as wc

EXAMPLES = Path(__file__).parents[1] / "examples"
#: The number of games for each bot. That of `random` leaves some vector lanes empty at the end.
GAMES = {"random": 2003, "heuristic": 200, "network": 20, "mcts:20": 2, "expert:8": 2}


def games():
    yield from (wc.load(name) for name in wc.games() if name != "schoko_hexe")
    # With two players, `expert` would first solve the game, which takes long under emulation.
    yield wc.load("schoko_hexe", players=3)
    yield wc.load("schoko_hexe", players=5, trading=True)
    yield wc.load("witchs_brew", players=3, barred_roles=True)
    yield wc.load("tricks_and_wits", players=3, lone="kids", talk=True)
    yield wc.load("brew_and_fool", players=6)
    for name in ("kuhn_poker", "hearts", "keyhole", "kind_witch", "siphon"):
        yield wc.load(wc.tools.rules_in_file(str(EXAMPLES / f"{name}.py")))


def runs(game):
    """Yield the name of each run, and the arrays or texts that it gave."""
    for bot in (bot for bot in GAMES if bot.partition(":")[0] in wc.tools.opponents_for(game)):
        run = game.playouts(GAMES[bot], bots=bot, seed=1, threads=2)
        yield bot, [run.returns, run.decisions, run.replay(1).record().to_json()]
    env = wc.VecEnv(game, 37, seed=1, opponents="random", threads=2)
    batch, seen = env.reset(), []
    for _ in range(30):
        batch = env.step(batch.masks.argmax(axis=1))
        seen += [batch.observations, batch.masks, batch.rewards]
    yield "VecEnv", seen
    view = pickle.loads(pickle.dumps(env.state(0))).view()
    yield "samples", [str(view.sample(seed)) for seed in range(5)]


def digest(parts):
    data = b"".join(part.tobytes() if isinstance(part, np.ndarray) else part.encode() for part in parts)
    return hashlib.sha256(data).hexdigest()[:16]


if __name__ == "__main__":
    print(f"Python {platform.python_version()} on {platform.machine()}: {wc.__file__}", file=sys.stderr)
    sys.stdout.reconfigure(newline="\n")
    for game in games():
        for name, parts in runs(game):
            print(digest(parts), name, game.name, game.setting, sep="\t", flush=True)
