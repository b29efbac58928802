"""Standings in words and tables, spelled once for `repr`, the command, notebooks, the page and the sheet."""

import csv
import io
import itertools
import math
from collections.abc import Iterator

from witchcore._base.grid import Grid, sheet_cell
from witchcore._base.text import printable
from witchcore.arena.rendering import rate_cells, return_cells
from witchcore.arena.standings import Standings

MATRIX_KEY = "The row's mean return less the column's, in the games where both sat"
# A terminal shows no more of a matrix than this.
_MOST_COLUMNS = 24
_LONGEST_NAME = 16


def findings(standings: Standings, width: int = 120) -> Iterator[str | Grid]:
    """Give the paragraphs and tables that printed standings consist of. Tables are cut to fit `width`."""
    yield _table(standings, width)
    if has_matrix(standings):
        cut = f" These are the first {_MOST_COLUMNS} entrants." * (len(standings) > _MOST_COLUMNS)
        yield f"{MATRIX_KEY}; * marks a clear lead.{cut}"
        yield from _matrix(standings, width)
    yield from map(printable, filter(None, [circle(standings)]))
    for name, count in standings.faults.items():
        if count:
            yield printable(f"{name} had {faults(count)}. The first: {standings.first_faults[name]}")
    for name, cause in standings.not_started.items():
        yield printable(f"{name} could not start: {cause}")


def _table(standings: Standings, width: int) -> Grid:
    """Give a row for each entrant. Where that makes it fit, the sides and the wins' interval are left out."""
    header = ["", "rank", "sides played", "win rate", "95% interval", "mean return", "95% interval"]
    rows = [
        [
            label(standings, name),
            rank(standings, name),
            f"{sides:,}",
            *rate_cells(wins, standings.win_rate_ci[name]),
            *return_cells(mean, interval),
            *([duration(standings.seconds.get(name))] if standings.seconds else []),
        ]
        for name, (sides, wins, mean, interval) in standings.items()
    ]
    whole = Grid(header + ["a move"] * bool(standings.seconds), rows)
    titles, *cells = ([*row[:2], row[3], *row[5:]] for row in (whole.header, *rows))
    fitting = (grid for grid in (whole, Grid(titles, cells)) if max(map(len, str(grid).split("\n"))) <= width)
    return next(fitting, whole)


def standings_sheet(standings: Standings) -> str:
    """Give a row of CSV for each entrant, with its row of the matrix, and for each that could not start."""
    text = io.StringIO()
    others = list(standings) if standings._state.get("against") else []
    header = ["name", "best_rank", "worst_rank", "games"]
    header += [f"{figure}{end}" for figure in ("win_rate", "mean_return") for end in ("", "_low", "_high")]
    header += ["faults", "seconds", "cause", *(f"against {name}" for name in others)]
    rows: list[list[object]] = [list(header)]
    for name, (sides, wins, mean, interval) in standings.items():
        figures = [*standings.rank[name], sides, wins, *standings.win_rate_ci[name], mean, *interval]
        conduct = [standings.faults[name], standings.seconds.get(name), standings.first_faults.get(name)]
        leads = [standings.against(name, other).mean for other in others]
        rows.append([name, *figures, *conduct, *(None if math.isnan(lead) else lead for lead in leads)])
    for name, cause in standings.not_started.items():
        rows.append([{"name": name, "cause": f"could not start: {cause}"}.get(title) for title in header])
    # Quotes keep a name whole in a spreadsheet that splits at semicolons.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(sheet_cell, row) for row in rows)
    return text.getvalue()


def has_matrix(standings: Standings) -> bool:
    """Tell whether a matrix would add anything. Two entrants have only their difference."""
    return len(standings) > 2 and bool(standings._state.get("against"))


def label(standings: Standings, name: str) -> str:
    """Give an entrant's name, and the bot that played if that was another."""
    return f"{name} (played by {standings.played_by[name]})" if name in standings.played_by else name


def rank(standings: Standings, name: str) -> str:
    """Spell the places that an entrant may have, as in "2-4"."""
    return "-".join(map(str, sorted(set(standings.rank[name]))))


def faults(count: int) -> str:
    """Spell a number of faults."""
    return f"{count:,} fault{'s' * (count != 1)}"


def duration(seconds: float | None) -> str:
    """Spell a time in milliseconds, with two figures at least."""
    if seconds is None:
        return ""
    return f"{seconds * 1000:,.{max(0, 1 - math.floor(math.log10(max(seconds * 1000, 1e-4))))}f} ms"


def circle(standings: Standings) -> str:
    """Point out a circle of wins, if there is one."""
    if not (ring := standings.circle):
        return ""
    wins = ", ".join(f"{a} beats {b}" for a, b in itertools.pairwise((*ring, ring[0])))
    return f"Wins go in a circle: {wins}. Their order depends on who else has entered."


def _matrix(standings: Standings, width: int) -> Iterator[Grid]:
    """Number the entrants, so that long names need only one column."""

    def cell(a: str, b: str) -> str:
        mean, low, high = standings.against(a, b)
        return "" if a == b or math.isnan(mean) else f"{'*' * (low > 0 or high < 0)}{mean:+.2f}"

    names = list(standings)[:_MOST_COLUMNS]
    labels = [f"{number} {printable(name)}" for number, name in enumerate(names, 1)]
    labels = [each if len(each) <= _LONGEST_NAME else f"{each[: _LONGEST_NAME - 3]}..." for each in labels]
    cells = [[cell(a, b) for b in names] for a in names]
    fit = max(1, (width - max(map(len, labels))) // (2 + max(len(each) for row in cells for each in row)))
    for first in range(0, len(names), fit):
        numbers = map(str, range(1, len(names) + 1)[first : first + fit])
        rows = zip(labels, cells, strict=True)
        yield Grid(["", *numbers], [[name, *row[first : first + fit]] for name, row in rows])
