"""Pictures of reports and standings. They need matplotlib, and leave pyplot's global state alone."""

from __future__ import annotations

import io
import itertools
import math
import os
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from witchcore._base.checks import shown, shown_path
from witchcore._base.errors import OptionError
from witchcore._base.extras import needs_extra
from witchcore._base.replacing import checked_path, replacing
from witchcore._base.text import printable
from witchcore.arena import standings_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from witchcore.arena.intervals import Interval
    from witchcore.arena.report import Report
    from witchcore.arena.standings import Standings
    from witchcore.core.game import Game


Path = str | os.PathLike[str]

# Blue and orange stay apart for colour-blind readers.
_COLORS = ("#0072b2", "#e69f00")
_GRAY = "#555555"
_MAX_BINS = 60
_MAX_NAME = 40
_MOST_FIGURES = 20
_LETTERS_AN_INCH = 10
# Names come from users, and are neither mathematics nor TeX.
_AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}


def plot_report(report: Report, path: Path | None = None) -> Figure:
    """Draw each seat's win rate and the lengths of the games, and save the figure if given a path."""
    return _finish(_reports([report]), path)


def comparison(
    before: Report, after: Report, path: Path | None = None, *, labels: tuple[str, str] = ("before", "after")
) -> Figure:
    """Draw two reports with the same number of seats side by side, and save the figure if given a path."""
    after.difference(before)  # Refuses reports that cannot be compared.
    figure = _reports([before, after])
    first_bars = figure.axes[0].patches[:: before.game.players + 1]
    legend = figure.legend(first_bars, list(map(_name, labels)), loc="outside lower center", ncols=2)
    for text in legend.get_texts():
        text.set(**_AS_TEXT)
    return _finish(figure, path)


def plot_standings(standings: Standings, path: Path | None = None) -> Figure:
    """Draw each entrant's mean return beside its row of the matrix, and save the figure if given a path."""
    count, has_matrix = len(standings), standings_text.has_matrix(standings)
    step = max(0.16, min(0.4, 8 / count))
    beside = 1.2 + 1.25 * step * count if has_matrix else 0
    figure = _figure(8 + beside, 1.8 + step * count)
    _entitle(figure, standings.game, [printable(standings.caption)])
    axes, *matrix = figure.subplots(
        1, 1 + has_matrix, width_ratios=[5, beside][: 1 + has_matrix], squeeze=False
    )[0]
    rows = range(count)
    means = [each.mean_return for each in standings.values()]
    errors = _errors(means, [each.mean_return_ci for each in standings.values()])
    axes.axvline(0, color=_GRAY, linewidth=0.8)
    axes.errorbar(means, rows, xerr=errors, fmt="o", capsize=4, color=_COLORS[0])
    axes.set_yticks(rows, [_name(standings_text.label(standings, name)) for name in standings], **_AS_TEXT)
    axes.set(xlabel="mean return, with 95% interval", ylim=(count - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)
    for each in matrix:
        _draw_matrix(each, standings)
    if ring := printable(standings_text.circle(standings)):
        figure.supxlabel(textwrap.fill(ring, int(_LETTERS_AN_INCH * figure.get_figwidth())), **_AS_TEXT)
    return _finish(figure, path)


def _draw_matrix(axes: Axes, standings: Standings) -> None:
    leads = [[standings.against(a, b) for b in standings] for a in standings]
    means = [[math.nan if a == b else lead.mean for b, lead in enumerate(row)] for a, row in enumerate(leads)]
    # The darkest colours stay unused, so that black figures can be read.
    reach = 1.6 * max(abs(mean) for row in means for mean in row if not math.isnan(mean)) or 1.0
    image = axes.imshow(means, cmap="RdBu", vmin=-reach, vmax=reach, aspect="auto", interpolation="nearest")
    places = range(len(leads))
    numbers = [str(place + 1) for place in places]
    axes.set_xticks(places, numbers, rotation=0 if len(leads) <= _MOST_FIGURES else 90)
    axes.set_yticks(places, numbers)
    axes.set_xlabel("row's return less column's")
    if len(leads) > _MOST_FIGURES:
        axes.figure.colorbar(image, aspect=60)
        return
    axes.set_xlabel("row's return less column's;\na clear lead is bold")
    for a, b in itertools.permutations(places, 2):
        mean, low, high = leads[a][b]
        if not math.isnan(mean):
            weight = "bold" if low > 0 or high < 0 else "normal"
            figure = f"{mean:+.{2 if reach < 10 else 0}f}"
            axes.text(b, a, figure, ha="center", va="center", fontsize=8, weight=weight)


def check_plot(path: Path) -> None:
    """Raise unless matplotlib is installed and knows the file's format, so that no long run is wasted."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a string or a path, not {shown(path)}")
    # PGF is left out because it needs LaTeX.
    formats = sorted(set(_figure(1, 1).canvas.get_supported_filetypes()) - {"pgf"})
    if _format(path) not in formats:
        raise OptionError(f"{shown_path(path)}: a plot's name must end in one of .{', .'.join(formats)}")


def _reports(reports: Sequence[Report]) -> Figure:
    figure = _figure(10, 4.2)
    _entitle(figure, reports[0].game, [each.captions["size"] for each in reports])
    wins, lengths = figure.subplots(1, 2, width_ratios=(3, 2))
    _draw_wins(wins, reports)
    _draw_lengths(lengths, reports)
    return figure


def _draw_wins(axes: Axes, reports: Sequence[Report]) -> None:
    game, width = reports[0].game, 0.8 / len(reports)
    for number, each in enumerate(reports):
        rates = [*each.win_rate, each.no_winner_rate]
        errors = _errors(rates, [*each.win_rate_ci, each.no_winner_rate_ci])
        places = [place - 0.4 + width * (number + 0.5) for place in range(len(rates))]
        bars = axes.bar(places, rates, width, yerr=errors, capsize=3, color=_COLORS[number], ecolor=_GRAY)
        axes.bar_label(bars, fmt="{:.1%}", padding=2, fontsize=min(10, 85 / (len(rates) * len(reports))))
    has_teams = len(set(game.teams)) < game.players
    seats = [f"seat {seat}" + f"\nteam {team}" * has_teams for seat, team in enumerate(game.teams)]
    axes.set_xticks(range(game.players + 1), [*seats, "no winner"])
    axes.set_ylabel("games won, with 95% interval")
    axes.yaxis.set_major_formatter(_percent)
    axes.margins(y=0.1)


def _draw_lengths(axes: Axes, reports: Sequence[Report]) -> None:
    shortest = min(min(each.length_histogram) for each in reports)
    longest = max(max(each.length_histogram) for each in reports)
    # Bins of whole numbers: any other width would give some bins more lengths than others.
    width = (longest - shortest) // _MAX_BINS + 1
    edges = [edge - 0.5 for edge in range(shortest, longest + width + 1, width)]
    style: Literal["bar", "step"] = "bar" if len(reports) == 1 else "step"
    for color, each in zip(_COLORS, reports, strict=False):
        shares = [games / each.games for games in each.length_histogram.values()]
        axes.hist(list(each.length_histogram), edges, weights=shares, color=color, histtype=style)
        axes.axvline(each.mean_decisions, color=color if style == "step" else "black", linestyle="--")
    means = " and ".join(f"{each.mean_decisions:.1f}" for each in reports)
    axes.set(xlabel=f"decisions in a game (mean {means})", ylabel="games")
    axes.yaxis.set_major_formatter(_percent)


def _figure(width: float, height: float) -> Figure:
    with needs_extra("plot", "a plot"):
        from matplotlib.figure import Figure
    return Figure((width, height), dpi=120, layout="constrained")


def _finish(figure: Figure, path: Path | None) -> Figure:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    if path is not None:
        check_plot(path)
        picture = io.BytesIO()
        figure.savefig(picture, format=_format(path))
        with replacing(checked_path(path)) as write:
            write(picture.getvalue())
    return figure


def _format(path: Path) -> str:
    return os.path.splitext(path)[1][1:].lower()


def _entitle(figure: Figure, game: Game[Any], runs: Sequence[str]) -> None:
    played = f"{game.setting}; {'; then '.join(dict.fromkeys(runs))}"
    lines = textwrap.wrap(played, int(_LETTERS_AN_INCH * figure.get_figwidth()), max_lines=10)
    figure.suptitle("\n".join([game.title, *lines]), **_AS_TEXT)
    figure.set_figheight(figure.get_figheight() + 0.2 * (len(lines) - 1))


def _errors(means: Sequence[float], intervals: Sequence[Interval]) -> list[list[float]]:
    pairs = list(zip(means, intervals, strict=True))
    return [[mean - low for mean, (low, _) in pairs], [high - mean for mean, (_, high) in pairs]]


def _percent(share: float, _position: float) -> str:
    return f"{100 * share:g}%"


def _name(name: str) -> str:
    text = printable(name)
    # Both ends stay, since long names tend to be paths that differ only in the last part.
    return text if len(text) <= _MAX_NAME else f"{text[: _MAX_NAME // 2]}…{text[1 - _MAX_NAME // 2 :]}"
