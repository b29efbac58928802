"""How often a tournament's verdict is false: `make verdicts`. These are counts, the same on any machine."""

import argparse
import itertools
import statistics
import sys

import witchcore as wc

# Each design has two twins, among others that play differently. They are named first, last or apart.
TWINS = ("one", "two")
FIELDS = {
    2: "one two",
    3: "one two odd",
    5: "odd one odd odd two",
    8: "odd odd odd odd odd odd two one",
}
SIZES = (4, 40, 400)
MOST_FALSE, MOST_FALSE_UNTIL, LATEST_STOP = 0.08, 0.06, 1000
FRESH = 2**32


def entrants(game, field):
    # Twins that play well gain most from a weak neighbour. In Schoko-Hexe, they would always tie.
    twin, odd = ("random", "heuristic") if game.name == "schoko_hexe" else ("heuristic", "random")
    names = [name if name in TWINS else f"odd {place}" for place, name in enumerate(field.split())]
    return {name: twin if name in TWINS else odd for name in names}


def differ(standings):
    _, low, high = standings.difference(*TWINS)
    return not low <= 0 <= high


def share_that_differ(game, field, runs, **how):
    results = (wc.tournament(game, entrants(game, field), seed=seed, threads=1, **how) for seed in runs)
    return statistics.fmean(map(differ, results))


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, help="tournaments of each design")
    count = parser.parse_args().runs
    # Every design gets seeds of its own, so that their errors are independent.
    seeds = (range(first, first + count) for first in itertools.count(0, count))
    games = [wc.load(name) for name in wc.games()]
    misses = []

    def checked(most, game, field, **how):
        runs = next(seeds)
        if (share := share_that_differ(game, field, runs, **how)) <= most:
            return f"{share:.1%}"
        # Among so many designs, one may pass the limit by chance. Fresh seeds tell that from a fault.
        fresh = range(FRESH * (runs.start + 1), FRESH * (runs.start + 1) + 10 * count)
        again = share_that_differ(game, field, fresh, **how)
        misses.extend([again] * (again > most))
        return f"{share:.1%} ({again:.1%} of {len(fresh):,} more){', missed' * (again > most)}"

    print(f"Twins called different, of {count} tournaments each; at most {MOST_FALSE:.0%} may be.\n")
    row("game", "games", *(f"{number} entrants" for number in FIELDS))
    row("---", *["--:"] * (1 + len(FIELDS)))
    for game in games:
        shares = [
            [checked(MOST_FALSE, game, field, games=size) for size in SIZES] for field in FIELDS.values()
        ]
        for size, cells in zip(SIZES, zip(*shares, strict=True), strict=True):
            row(game.title, size, *cells)

    print(f"\nThe same with until='decided'; at most {MOST_FALSE_UNTIL:.0%} may be.\n")
    row("game", "at most", "called different")
    row("---", "--:", "--:")
    for game in games:
        most = 10_000 if game.name == "schoko_hexe" else 1000
        share = checked(MOST_FALSE_UNTIL, game, FIELDS[2], games=most, until="decided")
        row(game.title, f"{most:,} games", share)

    pair = {"heuristic": "heuristic", "random": "random"}
    duels = [
        wc.tournament(wc.SchokoHexe(), pair, games=100_000, until="decided", seed=seed, threads=1)
        for seed in next(seeds)
    ]
    stops = [duel.games for duel in duels]
    right = sum(duel.difference(*pair).low > 0 for duel in duels)
    print(
        f"\nIn Schoko-Hexe, heuristic beats random in {right} of {count} runs with until='decided', after"
        f" {statistics.median(stops):,.0f} games at the median and {max(stops):,} at the most."
    )
    if misses or right < count or max(stops) > LATEST_STOP:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
