"""Regenerate the tables and images of `balance.md`, by running the command that the page shows.

Name some tables, as in `python docs/balance.py witchs_brew`, to regenerate only those.
"""

import json
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

DOCS = Path(__file__).parent

#: For each game, how many games each bot plays.
SEAT_RUNS = {
    "schoko_hexe": {"random": 10**7, "heuristic": 10**6, "network": 10**6, "expert": 10**6},
    "witchs_brew": {"random": 200_000, "heuristic": 20_000, "network": 20_000},
    "tricks_and_wits": {"random": 10**6, "heuristic": 50_000, "network": 50_000},
    "brew_and_fool": {"random": 10**6, "heuristic": 50_000, "network": 50_000},
}


def simulate(game: str, bot: str, games: int, flags: str) -> dict[str, Any]:
    """Run the command, and give its JSON."""
    words = f"witchcore simulate {game} --bots {bot} --games {games} --seed 1 {flags}".split()
    print(*words, file=sys.stderr)
    found: dict[str, Any] = json.loads(
        subprocess.check_output([sys.executable, "-m", *words, "--json"], cwd=DOCS)
    )
    return found


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Give a table."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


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
    teams = ["Kids", "Witches"] if game == "tricks_and_wits" else []
    rows = []
    for bot, games in SEAT_RUNS[game].items():
        report = simulate(game, bot, games, f"--plot images/{game}.png" * (bot == "network"))
        rows.append([f"`{bot}`", f"{games:,}", *wins(report, "team_win_rate" if teams else "win_rate")])
    sides = teams or [f"Seat {seat}" for seat in range(len(report["win_rate"]))]
    return markdown(["Bots", "Games", *sides, "No winner"], rows)


def players() -> str:
    """Tabulate larger tables of Schoko-Hexe, with and without trading."""
    rows = []
    for flags in ("--players 4", "--players 6", "--players 6 --trading"):
        first, *_, last, no_winner = wins(simulate("schoko_hexe", "heuristic", 300_000, flags))
        rows.append([f"`{flags}`", first, last, no_winner])
    return markdown(["Flags", "First seat", "Last seat", "No winner"], rows)


def main() -> None:
    """Replace what stands between each pair of markers."""

    def regenerated(match: re.Match[str]) -> str:
        name = match[1]
        if sys.argv[1:] and name not in sys.argv[1:]:
            return match[0]
        return f"<!-- begin {name} -->\n{players() if name == 'players' else seats(name)}\n<!-- end -->"

    page = DOCS / "balance.md"
    text = re.sub(
        r"<!-- begin (\w+) -->.*?<!-- end -->", regenerated, page.read_text("utf-8"), flags=re.DOTALL
    )
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
