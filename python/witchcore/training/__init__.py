"""Training a `Network`, with JAX and optax.

`ppo.py` is the algorithm, and the place to start reading. `experience.py` plays the games, `model.py` is the
network, and `symmetry.py` ties its weights. `run.py` adds checks, progress and checkpoints, and
`starts.py` reads the network to go on from.
"""

from witchcore.training.rounds import Round
from witchcore.training.run import train
from witchcore.training.settings import Settings

# Pickles then name this module, and the files in it stay free to move.
Round.__module__ = Settings.__module__ = __name__

__all__ = ["Round", "Settings", "train"]
