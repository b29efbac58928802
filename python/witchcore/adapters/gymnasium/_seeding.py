"""How the seed of the games follows from Gymnasium's `seed` and `np_random`."""

import numpy as np

from witchcore import tools

_MAX_SEED = 2**64 - 1


class Seeding:
    """What a single and a vector environment share: deciding at each `reset` whether the games start anew."""

    _np_random: np.random.Generator | None
    _drawn_from: np.random.Generator | None = None

    def _checked_seed(self, seed: object) -> int | None:
        """Give a seed as the plain int that Gymnasium insists on. It may be of any size."""
        if seed is None:
            # Gymnasium's own first seed would have 128 bits, which few logs keep.
            return tools.seed(None) if self._np_random is None else None
        return tools.at_least("seed", seed, 0)

    def _seed_of_games(
        self, given: int | None, generator: np.random.Generator, generator_seed: int | None, *, started: bool
    ) -> int | None:
        """Give the seed to start from, or `None` to go on to the next game."""
        if given is not None and given <= _MAX_SEED:
            return given
        # Gymnasium reports the seed -1 for a generator that its user has assigned.
        assigned = generator_seed == -1 and generator is not self._drawn_from
        if given is None and started and not assigned:
            return None
        # A larger seed is drawn from too, so `reset(seed=env.np_random_seed)` repeats any run.
        self._drawn_from = generator
        return int(generator.integers(_MAX_SEED, dtype=np.uint64, endpoint=True))
