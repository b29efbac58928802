"""A search of one's own for any of the games: flat Monte Carlo over samples of the hidden cards."""

import random

import witchcore as wc


class FlatSearch:
    """Tries each move in several possible worlds, and takes the one whose random playouts end best."""

    def __init__(self, worlds: int = 4, playouts: int = 16) -> None:
        self.worlds, self.playouts = worlds, playouts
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
        seeds = [self.rng.getrandbits(64) for _ in range(self.worlds)]
        return max(actions, key=lambda action: sum(self.value(view, action, seed) for seed in seeds))

    def value(self, view: wc.View, action: int, seed: int) -> float:
        """Estimate the return of `action` in one world."""
        # Manual chance leaves the card after the move to each playout, instead of fixing one for all.
        world = view.sample(seed, chance="manual")
        world.apply(action)
        return float(world.playouts(self.playouts, seed=seed, threads=1).returns[:, view.seat].mean())


if __name__ == "__main__":
    game = wc.TricksAndWits(players=2)
    print(wc.tournament(game, {"search": FlatSearch(), "random": "random"}, games=24, seed=1))
