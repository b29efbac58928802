"""Turns pytest-benchmark's timings into rates, and prints them as the tables of docs/performance.md.

Each benchmark file has `TABLE`, the heading under which its rows go, and `COMPARISONS`, a list of pairs of
the names that were given to `measure`. A pair may name a rate from another file.
"""

from collections import defaultdict

import pytest

import witchcore as wc
from witchcore import _core

PASSES = 3
ROUNDS = 2
AVX2 = ", AVX2"
ORDER = [
    "Your own bots",
    "Whole games",
    "The same game",
    "Games in Python",
    "Vector lanes",
    "Networks",
    "Batches",
    "From Python",
    "Search",
    "Threads",
]
rates = defaultdict(list)
tables = defaultdict(list)
remarks = {}


@pytest.fixture(scope="session", params=range(PASSES))
def each_pass():
    """Repeats the whole suite, so that a machine's slow spell cannot hit only one side of a ratio."""


@pytest.fixture(params=[None, *{"avx2"}.intersection(_core.instruction_sets()[1:])])
def each_set(request):
    """Runs a benchmark again with AVX2 alone, if the machine has more. Gives what its names then end in."""
    _core.use_instruction_set(request.param)
    yield AVX2 if request.param else ""
    _core.use_instruction_set(None)


@pytest.fixture
def measure(request, benchmark, each_pass):
    """Time `work`, which does `units` things, and keep the rate of each round under `name`."""

    def run(name, work, units, setup=None):
        benchmark.pedantic(work, setup=setup, rounds=ROUNDS)
        benchmark.extra_info["per_second"] = units / benchmark.stats["median"]
        name += request.getfixturevalue("each_set") if "each_set" in request.fixturenames else ""
        rates[name] += [units / seconds for seconds in benchmark.stats["data"]]

    return run


@pytest.fixture
def remark(request):
    """Print a sentence below the table of this benchmark's file."""
    return lambda sentence: remarks.update({(request.module.TABLE, request.node.originalname): sentence})


def pytest_collection_finish(session):
    for module in dict.fromkeys(item.module for item in session.items):
        tables[getattr(module, "TABLE", "Other")] += getattr(module, "COMPARISONS", [])


def pytest_terminal_summary(terminalreporter):
    write, unshown = terminalreporter.write_line, set(rates)
    for heading, comparisons in sorted(tables.items(), key=lambda table: [*ORDER, table[0]].index(table[0])):
        write(f"\n### {heading}")
        measured = [pair for pair in comparisons if all(name in rates for name in pair)]
        for ours, theirs in list(measured):
            # A rate with AVX2 alone is shown once, in the first comparison of its work.
            if ours + AVX2 in unshown:
                unshown.remove(ours + AVX2)
                measured.append((ours + AVX2, theirs + AVX2 * (theirs + AVX2 in rates)))
        for lines in (by_game([pair for pair in measured if game_of(pair[0])]), singly(measured)):
            if len(lines) > 2:
                write("\n" + "\n".join(f"| {' | '.join(cells)} |" for cells in lines))
        for (table, _), sentence in remarks.items():
            if table == heading:
                write(f"\n{sentence}")
    named = {name for comparisons in tables.values() for pair in comparisons for name in pair}
    if missing := sorted(named - set(rates)):
        write(f"\nNot measured in this run: {'; '.join(missing)}")


def game_of(name):
    first = name.split()[0]
    return first if first in wc.games() else None


def by_game(pairs):
    """Give a table with a column for each game. A cell holds our rate, and its ratio to the other."""
    rows = defaultdict(dict)
    for ours, theirs in pairs:
        work, against = (name.removeprefix(f"{game_of(ours)} ") for name in (ours, theirs))
        against += "" if game_of(theirs) else f", {rate(theirs)}"
        rows[work, against][game_of(ours)] = f"{rate(ours)}, {ratio(ours, theirs)}"
    header = ["work", "against", *(wc.load(game).title.split(": ")[-1] for game in wc.games())]
    body = [[*names, *(cells.get(game, "") for game in wc.games())] for names, cells in rows.items()]
    return [header, ["---", "---", *["--:"] * len(wc.games())], *body]


def singly(pairs):
    """Give a table of the pairs that belong to none of the games."""
    body = [[a, rate(a), b, rate(b), ratio(a, b)] for a, b in pairs if not game_of(a)]
    return [["work", "a second", "against", "a second", "ratio"], ["---", "--:", "---", "--:", "--:"], *body]


def quickest(name):
    """Give the rate of the best round. A shared machine has long slow spells, which can tip a median."""
    return max(rates[name])


def ratio(ours, theirs):
    value = quickest(ours) / quickest(theirs)
    digits = 0 if value >= 30 else 1 if value >= 3 else 2 if value >= 0.1 else 3
    return f"{value:,.{digits}f}x"


def rate(name):
    value = quickest(name)
    value, unit = (value / 1e6, "M") if value >= 1e6 else (value / 1e3, "k")
    return f"{value:,.{1 if value < 100 else 0}f} {unit}"
