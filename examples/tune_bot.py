"""Tune a compiled Schoko-Hexe bot with Optuna. It is compiled once, however many values are tried.

Install what it needs with `pip install ".[numba]" optuna`, and run `python examples/tune_bot.py --help`.
"""

import argparse

import optuna

import witchcore as wc

game = wc.SchokoHexe()
DRAW, STOP = game.actions.index("draw"), game.actions.index("stop")
RANGES = {"caution": (0.0, 6.0), "for_a_lead": (-1.0, 1.0)}


def weigh_the_odds(observation, mask, rng, params):
    """Draw while the cards that would help outweigh the witches, by a margin that grows with the lead."""
    helpful = at_risk = lead = 0
    for kind in range(6):
        lead += min(observation.safe[0, kind], 1) - min(observation.safe[1, kind], 1)
        if observation.safe[0, kind] == 0:
            at_risk += min(observation.held[kind], 1)
            helpful += observation.deck[kind] if observation.held[kind] == 0 else 0
    caution = params[0] + params[1] * lead
    return DRAW if helpful >= caution * observation.deck[6] * at_risk else STOP


def main():
    """Look for the best values, and then test them on deals that the search never saw."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=60, help="how many values to try")
    parser.add_argument("--games", type=int, default=200_000, help="how many games to play with each")
    arguments = parser.parse_args()
    guess = wc.bots.Compiled(weigh_the_odds, params=[3.0, 0.0])

    def mean_return(trial):
        bot = guess.with_params([trial.suggest_float(name, *ends) for name, ends in RANGES.items()])
        # Every trial meets the same deals, so that luck hardly differs between them.
        entrants = {"tried": bot, "heuristic": "heuristic"}
        return wc.tournament(game, entrants, games=arguments.games, seed=1)["tried"].mean_return

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=1))
    study.optimize(mean_return, n_trials=arguments.trials)
    tuned = guess.with_params([study.best_params[name] for name in RANGES])
    print(wc.tournament(game, {"tuned": tuned, "guess": guess}, games=arguments.games, seed=2))
    print(", ".join(f"{name} = {value:.2f}" for name, value in study.best_params.items()))


if __name__ == "__main__":
    main()
