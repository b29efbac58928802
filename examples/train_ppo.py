"""Train MaskablePPO on Schoko-Hexe, then enter the policy in tournaments against the built-in bots.

Install the extra with `pip install ".[sb3]"`, and run `python examples/train_ppo.py --help` for the flags.
"""

import argparse
import time

import torch
from sb3_contrib import MaskablePPO

import witchcore as wc
from witchcore.adapters import sb3

LANES = 256
STEPS_PER_LANE = 32


class PolicyBot:
    """A trained policy as a bot. A view gives the same observation and mask as the environment did."""

    def __init__(self, model: MaskablePPO) -> None:
        self.model = model

    def __call__(self, view: wc.View) -> int:
        """Give the legal action that the policy likes best."""
        action, _ = self.model.predict(view.observation(), action_masks=view.legal_mask(), deterministic=True)
        return int(action)


def train(game: wc.Game, opponent: str, steps: int, seed: int) -> PolicyBot:
    """Learn from at least `steps` decisions against `opponent`, taking each seat in turn."""
    model = MaskablePPO(
        "MlpPolicy",
        sb3.vec_env(game, LANES, opponent),
        n_steps=STEPS_PER_LANE,
        # Games are cheap and gradients are not, so each decision is used only a few times, in large batches.
        batch_size=512,
        n_epochs=4,
        learning_rate=2e-3,
        # A late win is worth as much as an early one.
        gamma=1.0,
        # Observations are raw counts, which would saturate the default tanh.
        policy_kwargs={"activation_fn": torch.nn.ReLU},
        seed=seed,
        device="cpu",
    )
    model.learn(steps)
    return PolicyBot(model)


def main() -> None:
    """Train, and print the standings against each rival."""
    parser = argparse.ArgumentParser(
        description="Train MaskablePPO on Schoko-Hexe.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--steps", type=int, default=750_000, help="decisions to learn from")
    parser.add_argument("--opponent", default="heuristic", help="the built-in bot to train against")
    parser.add_argument("--games", type=int, default=2000, help="games in each tournament")
    parser.add_argument("--seed", type=int, default=1, help="the seed of the network and of the games")
    parser.add_argument("--threads", type=int, default=1, help="PyTorch's threads")
    args = parser.parse_args()

    torch.set_num_threads(args.threads)
    game = wc.SchokoHexe(players=2)
    started = time.perf_counter()
    bot = train(game, args.opponent, args.steps, args.seed)
    print(f"Trained on {bot.model.num_timesteps:,} decisions in {time.perf_counter() - started:.0f} s.")

    for rival in ("random", "heuristic"):
        # Another seed than in training, so that the deals are new to the policy.
        standings = wc.tournament(game, {"ppo": bot, rival: rival}, games=args.games, seed=args.seed + 1)
        low, high = standings["ppo"].mean_return_ci
        print(f"\n{standings}")
        print(f"Against {rival}: {standings['ppo'].mean_return:+.3f} a game ({low:+.3f} to {high:+.3f})")


if __name__ == "__main__":
    main()
