"""Fuzz the reader of networks: any bytes give an `OptionError`, or a bot that plays legal moves."""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import check_message, fuzz, wc

GAME = wc.SchokoHexe()
VIEW = GAME.new_state(1).view()


def read_file(data: bytes, path: Path) -> None:
    """Read `data` as a network, and let it move and search."""
    path.write_bytes(data)
    try:
        network = wc.bots.Network(path, seed=0)
        assert network(VIEW) in VIEW.legal_actions()
    except wc.OptionError as error:
        check_message(error)
    else:
        assert abs(sum(row.weight for row in network.analyze(VIEW).values()) - 1) < 1e-4
        assert wc.play(GAME, network, seed=0).is_terminal


def seeds() -> Iterator[bytes]:
    """Yield small networks, so that most changes hit a header and not a weight."""
    rng, outputs = np.random.default_rng(0), len(GAME.actions) + GAME.players
    for sizes in ([GAME.observation_size, outputs], [GAME.observation_size, 2, outputs]):
        layers = [(rng.normal(size=pair), np.zeros(pair[1])) for pair in itertools.pairwise(sizes)]
        for game in (GAME, None):
            with tempfile.TemporaryDirectory() as folder:
                wc.bots.Network.from_layers(layers, game=game).save(path := Path(folder, "network"))
                yield path.read_bytes()


if __name__ == "__main__":
    # The seeds differ only inside the extension, where libFuzzer sees nothing, so it would drop some.
    fuzz(read_file, seeds(), "-keep_seed=1")
