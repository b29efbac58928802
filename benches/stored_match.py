"""The CPU time to load a match, answer it and store it again, late in a game. For `docs/matches.md`."""

import random
import statistics
import time

import witchcore as wc
from witchcore import tools

MATCHES = 20
LATE = 0.25


def milliseconds(game: wc.Game, bot: str, seed: int) -> list[tuple[float, float]]:
    """Time the last quarter of a match between two people and bots: without the next prompt, and with it."""
    players = {f"player {seat}": None if seat < 2 else bot for seat in range(game.players)}
    match, times, rng = wc.Match(game, players, seed=seed), [], random.Random(seed)
    stored = match.to_json()
    while not match.is_over:
        name = rng.choice(match.waiting)
        answer = match.hint(name, "heuristic").best
        start = time.process_time()
        match = wc.Match.from_json(stored)
        match.answer(name, answer)
        stored = match.to_json()
        middle = time.process_time()
        str(match.prompt(name))
        times.append((1000 * (middle - start), 1000 * (time.process_time() - start)))
    return times[-max(1, int(LATE * len(times))) :]


def main() -> None:
    print("| Game | Median | Slowest | Slowest with the next prompt |\n|---|--:|--:|--:|")
    for name in wc.games():
        game = wc.load(name, players=4)
        bot = tools.opponents_for(game)[0]
        times = [pair for seed in range(MATCHES) for pair in milliseconds(game, bot, seed)]
        plain, prompted = zip(*times, strict=True)
        figures = [f"{each:.1f} ms" for each in (statistics.median(plain), max(plain), max(prompted))]
        print(f"| {game.title} | {' | '.join(figures)} |")


if __name__ == "__main__":
    main()
