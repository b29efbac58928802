"""Which rates are compared, and the ratio that each should reach."""

import witchcore as wc

GAMES = wc.games()
SCHOKO_PLAYERS = range(2, 7)

COMPARISONS = [
    ("schoko_hexe playouts", "OpenSpiel pig rollouts", 25),
    *[(f"{name} playouts", "OpenSpiel hearts rollouts", 10) for name in GAMES[1:]],
    *[(f"{name} playouts", f"{name} reference", 150) for name in GAMES],
    *[(f"lanes, {players} players", f"scalar, {players} players", 5) for players in SCHOKO_PLAYERS],
    *[(f"{name} Python loop", "OpenSpiel pig Python loop", 4) for name in GAMES],
    ("Python loop with no engine", "OpenSpiel pig Python loop", None),
    *[(f"{name} Python bot", "OpenSpiel pig Python loop", 2) for name in GAMES],
    ("tricks_and_wits mcts", "OpenSpiel hearts ISMCTS", 10),
    *[(f"{name} VecEnv", "pgx leduc_holdem", 10) for name in GAMES],
    ("schoko_hexe simulate", "schoko_hexe playouts", 0.9),
    *[(f"{work}, 2 threads", f"{work}, 1 thread", 1.8) for work in ("playouts", "tournament", "large batch")],
]
