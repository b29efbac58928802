"""Turns pytest-benchmark's timings into rates, and prints them as the tables of docs/performance.md.

Each benchmark file has `TABLE`, the heading under which its rows go, and `COMPARISONS`, a list of pairs of
the names that were given to `measure`. A pair may name a rate from another file.
"""

from collections import defaultdict
from statistics import median

import pytest

PASSES = 7
ROUNDS = 2
ORDER = [
    "Your own bots",
    "Whole games",
    "The same game",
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


@pytest.fixture
def measure(benchmark, each_pass):
    """Time `work`, which does `units` things, and keep the rate of each round under `name`."""

    def run(name, work, units, setup=None):
        benchmark.pedantic(work, setup=setup, rounds=ROUNDS)
        benchmark.extra_info["per_second"] = units / benchmark.stats["median"]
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
    write = terminalreporter.write_line
    for heading, comparisons in sorted(tables.items(), key=lambda table: [*ORDER, table[0]].index(table[0])):
        write(f"\n### {heading}\n")
        write("| work | a second | against | a second | ratio |")
        write("|---|--:|---|--:|--:|")
        for pair in comparisons:
            if all(name in rates for name in pair):
                write(row(*pair))
        for (table, _), sentence in remarks.items():
            if table == heading:
                write(f"\n{sentence}")
    named = {name for comparisons in tables.values() for pair in comparisons for name in pair}
    if missing := sorted(named - set(rates)):
        write(f"\nNot measured in this run: {'; '.join(missing)}")


def row(ours, theirs):
    our_rate, their_rate = median(rates[ours]), median(rates[theirs])
    ratio = our_rate / their_rate
    digits = 0 if ratio >= 100 else 1 if ratio >= 3 else 2
    return f"| {ours} | {rate(our_rate)} | {theirs} | {rate(their_rate)} | {ratio:,.{digits}f}x |"


def rate(value):
    return f"{value / 1e6:,.1f} M" if value >= 1e6 else f"{value / 1e3:,.1f} k"
