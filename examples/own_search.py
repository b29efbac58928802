"""A search of one's own for any of the games: flat Monte Carlo over samples of the hidden cards."""

import random

import witchcore as wc


class FlatSearch:
    """Tries each move in many possible worlds, and takes the one whose random playouts end best."""

    def __init__(self, playouts: int = 64) -> None:
        self.playouts = playouts
        self.rng = random.Random()

    def reset(self, seed: int) -> None:
        """Take each game's seed, so that a run with this bot can be repeated."""
        self.rng.seed(seed)

    def __call__(self, view: wc.View) -> int:
        """Choose a move for the seat of `view`."""
        actions = view.legal_actions()
        if len(actions) == 1:
            return actions[0]
        # Every move meets the same worlds and the same luck, so only the move makes the difference.
        seed = self.rng.getrandbits(64)
        return max(actions, key=lambda action: self.value(view, action, seed))

    def value(self, view: wc.View, action: int, seed: int) -> float:
        """Estimate the return of `action`."""
        return float(view.playouts(self.playouts, first=action, seed=seed).returns[:, view.seat].mean())


if __name__ == "__main__":
    game = wc.TricksAndWits(players=2)
    print(wc.tournament(game, {"search": FlatSearch(), "random": "random"}, games=24, seed=1))
