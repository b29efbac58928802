"""Turns pytest-benchmark's timings into rates, and prints them as ratios against their targets."""

import pytest
from targets import COMPARISONS

PASSES = 6
ROUNDS = 2
rates = {}


@pytest.fixture(scope="session", params=range(PASSES))
def each_pass():
    """Repeats the whole suite, so that a machine's slow spell cannot hit only one side of a ratio."""


@pytest.fixture
def measure(benchmark, each_pass):
    """Time `work`, which does `units` things, and keep its rate in the best round under `name`."""

    def run(name, work, units, setup=None):
        benchmark.pedantic(work, setup=setup, rounds=ROUNDS)
        benchmark.extra_info["per_second"] = per_second = units / benchmark.stats["min"]
        rates[name] = max(per_second, rates.get(name, 0))

    return run


def pytest_terminal_summary(terminalreporter):
    write = terminalreporter.write_line
    write("")
    write("| work | a second | against | a second | ratio | target |")
    write("|---|--:|---|--:|--:|--:|")
    for ours, theirs, target in COMPARISONS:
        if ours in rates and theirs in rates:
            ratio = rates[ours] / rates[theirs]
            goal = "" if target is None else f"{target}x" if ratio >= target else f"{target}x, missed"
            cells = [ours, rate(rates[ours]), theirs, rate(rates[theirs]), f"{ratio:,.2f}x", goal]
            write(f"| {' | '.join(cells)} |")


def rate(value):
    return f"{value / 1e6:,.2f} M" if value >= 1e6 else f"{value / 1e3:,.1f} k"
