"""The picture of a sweep: a figure along one key of the grid, with a line for each value of the others."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from witchcore._base.checks import nearest, shown
from witchcore._base.errors import OptionError
from witchcore.arena.plots import _AS_TEXT, Path, _errors, _figure, _finish, _name, _percent
from witchcore.arena.sweep_results import Sweep

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_IN_A_LEGEND = 12


def plot_sweep(sweep: Sweep, path: Path | None, wanted: str | None) -> Figure:
    """Draw the figure that is `wanted`, or else the length, the games without a winner and the first side."""
    panels = {name: title for title, name in list(sweep._headlines(sweep[0]).items())[:3]}
    if wanted is not None:
        known = list(dict.fromkeys(name for each in sweep._figures() for name in each))
        if wanted not in known:
            raise OptionError(
                f"a sweep has no figure {shown(wanted)}, only {', '.join(known)}{nearest(str(wanted), known)}"
            )
        panels = {wanted: wanted}
    rows, keys = sweep.rows(), list(sweep.combinations[0])
    along = max(reversed(keys), key=lambda key: len({row[key] for row in rows}))
    is_numeric = all(type(row[along]) is int for row in rows)
    values = list(dict.fromkeys(row[along] for row in rows))
    lines: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row[along]) if is_numeric else rows:
        lines[", ".join(f"{key} {row[key]}" for key in keys if key != along)].append(row)

    figure = _figure(max(8, 4 * len(panels)), 4.4)
    figure.suptitle(
        f"{_name(sweep[0].game.title)}\n{sweep[0].captions['size']} for each point, with 95% intervals",
        **_AS_TEXT,
    )
    for axes, (name, title) in zip(
        figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True
    ):
        for label, line in lines.items():
            points = [row for row in line if row[name] is not None]
            places = [row[along] if is_numeric else values.index(row[along]) for row in points]
            means = [row[name] for row in points]
            errors = _errors(means, [(row[f"{name}_low"], row[f"{name}_high"]) for row in points])
            axes.errorbar(
                places,
                means,
                errors,
                fmt="o-" if is_numeric else "o",
                markersize=4,
                capsize=3,
                label=_name(label),
            )
        if not is_numeric:
            axes.set_xticks(
                range(len(values)),
                [_name(str(value)) for value in values],
                rotation=20,
                ha="right",
                **_AS_TEXT,
            )
        elif len(values) <= _MOST_IN_A_LEGEND:
            axes.set_xticks(values)
        axes.set_xlabel(_name(along), **_AS_TEXT)
        axes.set_ylabel(_name(title + " wins" * (name.endswith("win_rate") and not wanted)), **_AS_TEXT)
        if name.endswith("_rate"):
            axes.yaxis.set_major_formatter(_percent)
        axes.grid(axis="y", alpha=0.3)
    if 1 < len(lines) <= _MOST_IN_A_LEGEND:
        entries = figure.axes[0].get_legend_handles_labels()
        for text in figure.legend(
            *entries, loc="outside lower center", ncols=6 if len(keys) == 2 else 2
        ).get_texts():
            text.set(**_AS_TEXT)
    return _finish(figure, path)
