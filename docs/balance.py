"""Regenerate the tables and images of `balance.md`, by running the commands that the page shows.

Name some tables, as in `python docs/balance.py endings`, to regenerate only those.
"""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

DOCS = Path(__file__).parent

#: For each game, its number of seats and how many games each bot plays.
SEAT_RUNS = {
    "schoko_hexe": (2, {"random": "1e7", "heuristic": "1e6", "network": "1e6", "expert": "1e6"}),
    "witchs_brew": (4, {"random": "200000", "heuristic": "20000", "network": "20000"}),
    "tricks_and_wits": (4, {"random": "1e6", "heuristic": "50000", "network": "50000"}),
    "brew_and_fool": (4, {"random": "1e6", "heuristic": "50000", "network": "50000"}),
}
FAST_BOTS = ("random", "heuristic", "network")


class Section:
    """A table, with the commands that gave its figures."""

    def __init__(self) -> None:
        self._commands: list[str] = []

    def run(self, command: str, bot: str, games: str, flags: str = "") -> dict[str, Any]:
        """Run one command, and give its JSON."""
        words = f"witchcore {command} --bots {bot} --games {games} --seed 1 {flags}".split()
        self._commands.append(" ".join(words))
        print(self._commands[-1], file=sys.stderr)
        found: dict[str, Any] = json.loads(
            subprocess.check_output([sys.executable, "-m", *words, "--json"], cwd=DOCS)
        )
        return found

    def markdown(
        self, header: Sequence[str], rows: Sequence[Sequence[str]], commands: Sequence[str] = ()
    ) -> str:
        """Give the table, followed by `commands`, or else by those that have run."""
        lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
        return "\n".join([*lines, "", "```sh", *(commands or self._commands), "```"])


def percent(rate: float, interval: Sequence[float]) -> str:
    """Give a rate with half the width of its interval."""
    margin = (interval[1] - interval[0]) / 2
    digits = 1 if margin >= 0.001 else 2
    return f"{100 * rate:.{digits}f} ± {100 * margin:.{digits}f}"


def wins(report: dict[str, Any], field: str = "win_rate") -> list[str]:
    """Give the rate of each seat or team, and then of no winner."""
    no_winner = percent(report["no_winner_rate"], report["no_winner_rate_ci"])
    return [*map(percent, report[field], report[f"{field}_ci"]), no_winner]


def seats(game: str) -> str:
    """Tabulate each side's wins under each bot."""
    section, (players, runs) = Section(), SEAT_RUNS[game]
    teams = ["Kids", "Witches"] if game == "tricks_and_wits" else []
    rows = []
    for bot, games in runs.items():
        report = section.run(f"simulate {game}", bot, games, f"--plot images/{game}.png" * (bot == "network"))
        rates = wins(report, "team_win_rate" if teams else "win_rate")
        rows.append([f"`{bot}`", *rates, f"{report['mean_decisions']:.0f}"])
    sides = teams or [f"Seat {seat}" for seat in range(players)]
    return section.markdown(["Bots", *sides, "No winner", "Decisions"], rows)


def swept(row: dict[str, Any], name: str) -> str:
    """Give one rate of a sweep's row."""
    return percent(row[name], (row[f"{name}_low"], row[f"{name}_high"]))


def witches() -> str:
    """Tabulate how often Schoko-Hexe has no winner, by the number of players."""
    section = Section()
    sweeps = [
        section.run("sweep schoko_hexe --vary players=2..6", bot, "300000")["rows"] for bot in FAST_BOTS
    ]
    rows = [
        [str(by_bot[0]["players"]), *(swept(row, "no_winner_rate") for row in by_bot)]
        for by_bot in zip(*sweeps, strict=True)
    ]
    return section.markdown(["Players", *(f"`{bot}`" for bot in FAST_BOTS)], rows)


def trading() -> str:
    """Tabulate Schoko-Hexe with and without trading."""
    section, rows = Section(), []
    # No network is shipped for trading.
    for bot in FAST_BOTS[:2]:
        for row in section.run("sweep schoko_hexe --vary players=5,6 trading=no,yes", bot, "300000")["rows"]:
            names = ("no_winner_rate", "seat_0_win_rate", f"seat_{row['players'] - 1}_win_rate")
            setting = [str(row["players"]), f"`{bot}`", "yes" if row["trading"] else "no"]
            rows.append([*setting, *(swept(row, name) for name in names)])
    return section.markdown(["Players", "Bots", "Trading", "Witches", "First seat", "Last seat"], rows)


def endings() -> str:
    """Tabulate why games end."""
    section, rows = Section(), []
    for game in SEAT_RUNS:
        rates = [section.run(f"simulate {game}", bot, "100000")["ending_rates"] for bot in FAST_BOTS]
        rows += [
            [f"`{game}`", f"`{name}`", *(f"{100 * each[name]:.2f}" for each in rates)] for name in rates[0]
        ]
    commands = ["witchcore simulate GAME --bots BOT --games 100000 --seed 1"]
    return section.markdown(["Game", "Ending", *(f"`{bot}`" for bot in FAST_BOTS)], rows, commands)


def main() -> None:
    """Replace what stands between each pair of markers."""
    makers: dict[str, Callable[[], str]] = {"witches": witches, "trading": trading, "endings": endings}

    def regenerated(match: re.Match[str]) -> str:
        name = match[1]
        if sys.argv[1:] and name not in sys.argv[1:]:
            return match[0]
        return f"<!-- begin {name} -->\n{seats(name) if name in SEAT_RUNS else makers[name]()}\n<!-- end -->"

    page = DOCS / "balance.md"
    text = re.sub(
        r"<!-- begin (\w+) -->.*?<!-- end -->", regenerated, page.read_text("utf-8"), flags=re.DOTALL
    )
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
