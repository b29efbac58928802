"""What a field saves, and what many entrants cost: `make verdicts`."""

import time
import tracemalloc

import numpy as np
from verdicts import copies, row

import witchcore as wc

GAME = wc.SchokoHexe()
GAMES = 100_000


def reckless_below(cards):
    """A bot that stops at two cards, unless the deck has fewer than `cards` left."""
    held, deck = (GAME.observation_layout[name].slice for name in ("held", "deck"))
    draw, stop = map(GAME.actions.index, ("draw", "stop"))

    def policy(seen, _):
        return np.where((seen[:, held].sum(1) >= 2) & (seen[:, deck].sum(1) >= cards), stop, draw)

    return wc.bots.Batched(policy)


def savings():
    row("never stops below", "difference with a field", "plain margin", "games saved")
    row(*["--:"] * 4)
    for cards in (12, 18, 24, 36):
        entrants = {"careful": reckless_below(0), "reckless": reckless_below(cards)}
        plain, paired = (
            wc.tournament(GAME, entrants, games=GAMES, seed=1, field=field).difference(*entrants)
            for field in (None, entrants["careful"])
        )
        # Face to face, one bot's loss is the other's gain, which doubles the lead and so halves the margin.
        wide, narrow = (plain.high - plain.low) / 4, (paired.high - paired.low) / 2
        row(
            f"{cards} cards",
            f"{paired.mean:+.4f} ± {narrow:.4f}",
            f"± {wide:.4f}",
            f"{(wide / narrow) ** 2:.1f}x",
        )


def largest_tournament(games):
    standings = wc.tournament(GAME, copies(141), games=games, seed=1, threads=1)
    return str(standings), standings.to_dict()


def costs():
    began = time.process_time()
    largest_tournament(100_000)
    print(f"\n141 entrants play 100,000 games in {time.process_time() - began:.1f} s of one core.")
    for games in (100_000, 1_000_000):
        tracemalloc.start()
        largest_tournament(games)
        print(f"{games:,} games hold at most {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB.")
        tracemalloc.stop()


if __name__ == "__main__":
    savings()
    costs()
