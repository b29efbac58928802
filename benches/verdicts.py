"""How often a tournament has a false verdict, and what a true one costs: `make verdicts`.

These are counts, the same on any machine.
"""

import argparse
import bisect
import itertools
import math
import statistics
import sys

import witchcore as wc

FIELDS = (2, 8, 20)
RISK = 0.05
#: Games of two seats, four seats and two teams, each with the arguments of its tournaments.
DESIGNS = [
    (wc.SchokoHexe(), {"games": 1000, "duplicate": True, "until": None}),
    (wc.SchokoHexe(), {"games": 1000, "duplicate": False, "until": None}),
    (wc.SchokoHexe(), {"games": 2000, "duplicate": False, "until": "decided"}),
    (wc.BrewAndFool(), {"games": 1000, "duplicate": True, "until": "decided"}),
    (wc.TricksAndWits(), {"games": 400, "duplicate": False, "until": None}),
]


def copies(count):
    """`random` is the quickest bot, and equal entrants each get their own luck."""
    return {f"copy {number}": "random" for number in range(count)}


def has_a_verdict(standings):
    return any(standings.difference(a, b).low > 0 for a, b in itertools.combinations(standings, 2))


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def table(*titles):
    row(*titles, *(f"{count} entrants" for count in FIELDS))
    row(*["---"] * len(titles), *["--:"] * len(FIELDS))


def false_verdicts(runs):
    # Sampling error alone takes a design this far above its true share about one time in 300.
    limit = RISK + 3 * math.sqrt(RISK * (1 - RISK) / runs)
    print(f"Runs of {runs} in which any two copies of one bot differ; at most {limit:.1%} may.\n")
    table("game", "deals", "games")
    # Every design gets seeds of its own, so that their errors are independent.
    seeds, shares = itertools.count(), []
    for game, how in DESIGNS:
        for count in FIELDS:
            results = (
                wc.tournament(game, copies(count), seed=next(seeds), threads=1, **how) for _ in range(runs)
            )
            shares.append(statistics.fmean(map(has_a_verdict, results)))
        size = f"{'until decided, at most ' * bool(how['until'])}{how['games']:,}"
        row(game.title, deals(how["duplicate"]), size, *(f"{share:.1%}" for share in shares[-len(FIELDS) :]))
    print(f"\nIn all, {statistics.fmean(shares):.1%}.")
    if max(shares) > limit or statistics.fmean(shares) > RISK:
        sys.exit("Too many verdicts were false.")


def deals(duplicate):
    return "repeated" if duplicate else "each once"


def duel(count, seed, **how):
    entrants = {"heuristic": "heuristic", **copies(count - 1)}
    return wc.tournament(wc.SchokoHexe(), entrants, seed=seed, threads=1, **how)


def fixed_size(count, runs, duplicate):
    """The size, in steps of a tenth, from which half of the runs put `heuristic` above a given copy."""

    def is_enough(games):
        found = (duel(count, seed, games=games, duplicate=duplicate) for seed in range(runs))
        return statistics.fmean(each.difference("heuristic", "copy 0").low > 0 for each in found) >= 0.5

    sizes = [round(5 * count * 1.1**step) for step in range(63)]
    return sizes[bisect.bisect_left(sizes, True, key=is_enough)]


def median_stop(count, runs, duplicate):
    found = [duel(count, seed, games=10**6, duplicate=duplicate, until="decided") for seed in range(runs)]
    if any(next(iter(each)) != "heuristic" for each in found):
        sys.exit("A run was decided for the wrong bot.")
    return statistics.median(each.games for each in found)


def costs(runs):
    print(f"\nGames to tell heuristic from random in Schoko-Hexe, from {runs} runs each.\n")
    table("size", "deals")
    for title, games in (("fixed", fixed_size), ("until decided", median_stop)):
        for duplicate in (True, False):
            row(title, deals(duplicate), *(f"{games(count, runs, duplicate):,.0f}" for count in FIELDS))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, help="tournaments of each design")
    runs = parser.parse_args().runs
    false_verdicts(runs)
    costs(max(1, runs // 5))


if __name__ == "__main__":
    main()
