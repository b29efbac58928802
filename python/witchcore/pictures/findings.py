"""Findings as one page of HTML that needs no other file and no script."""

import math
from collections.abc import Iterator, Mapping, Sequence
from importlib import resources
from string import Template
from typing import NamedTuple

from witchcore._base.grid import Grid
from witchcore._base.text import as_html

#: For each series, the mean, the low end and the high end of each row.
Figures = Mapping[str, Mapping[str, tuple[float, float, float]]]

_MOST_ROWS = 12
_LONGEST_LABEL = 24
# In pixels.
_BAR, _GAP, _AXIS = 11, 12, 22
_SHADES = 4


class Section(NamedTuple):
    """A finding with its picture and its table. `form` is the format of a figure."""

    title: str
    finding: str
    method: str
    figures: Figures
    form: str
    table: Grid


def page(title: str, caption: str, sections: Sequence[Section]) -> str:
    """Give the page."""
    static = resources.files(__package__).joinpath("static")
    return Template(static.joinpath("study.html").read_text(encoding="utf-8")).substitute(
        title=as_html(title),
        caption=as_html(caption),
        style=static.joinpath("page.css").read_text(encoding="utf-8"),
        sections="\n".join(map(_section, sections)),
    )


def _section(section: Section) -> str:
    figures = {series: rows for series, rows in section.figures.items() if rows}
    longest_first = sorted(figures.values(), key=len)[::-1]
    rows = list(dict.fromkeys(row for each in longest_first for row in each))
    cut = f" The picture has the first {_MOST_ROWS} of {len(rows)} rows." * (len(rows) > _MOST_ROWS)
    parts = [f"<h2>{as_html(section.title)}</h2>", f'<p class="finding">{as_html(section.finding)}</p>']
    if rows:
        shades = {series: min(_SHADES, age) for age, series in enumerate(reversed(list(section.figures)))}
        keys = (f'<li><i class="shade{shades[series]}"></i>{as_html(series)}</li>' for series in figures)
        chart = "".join(_chart(figures, shades, rows[:_MOST_ROWS], section.form))
        parts += [
            f'<ul class="row faint">{"".join(keys)}</ul>{chart}',
            f'<p class="faint">{as_html(section.method)}{cut}</p>',
        ]
    if section.table.rows:
        parts.append(f"<details><summary>All figures</summary>{section.table.html('')}</details>")
    return f'<section class="sheet">{"".join(parts)}</section>'


def _chart(figures: Figures, shades: Mapping[str, int], rows: Sequence[str], form: str) -> Iterator[str]:
    """Draw each figure as a bar, with a line over its interval. Widths are shares, so text keeps its size."""
    ends = [end for each in figures.values() for row in rows for end in each.get(row, ())]
    ticks, band = _ticks(min(0, *ends), max(0, *ends)), _BAR * len(figures) + _GAP
    height = band * len(rows)

    def x(value: float) -> float:
        return round(34 + 61 * (value - ticks[0]) / (ticks[-1] - ticks[0]), 2)

    yield f'<svg width="100%" height="{height + _AXIS}" role="img" aria-label="The figures as bars">'
    for tick in ticks:
        label = f"{100 * tick:g}%" if form.endswith("%") else f"{tick:g}"
        yield f'<line class="{"grid" if tick else "zero"}" x1="{x(tick)}%" x2="{x(tick)}%" y2="{height}"/>'
        yield f'<text class="tick" x="{x(tick)}%" y="{height + _AXIS - 6}">{label}</text>'
    for place, row in enumerate(rows):
        label = row if len(row) <= _LONGEST_LABEL else f"{row[: _LONGEST_LABEL - 1]}…"
        yield f'<text class="label" x="32%" y="{band * (place + 0.5)}">{as_html(label)}</text>'
        for line, (series, each) in enumerate(figures.items()):
            if row in each:
                (mean, low, high), top = each[row], band * place + _GAP // 2 + _BAR * line
                left, right = sorted((x(0), x(mean)))
                yield (
                    f'<rect class="shade{shades[series]}" x="{left}%" y="{top}" width="{right - left:.2f}%" '
                    f'height="{_BAR - 1}"><title>{as_html(series)}: {mean:{form}}</title></rect>'
                    f'<line class="range" x1="{x(low)}%" x2="{x(high)}%" y1="{top + 5}" y2="{top + 5}"/>'
                )
    yield "</svg>"


def _ticks(lowest: float, highest: float) -> list[float]:
    """Give a few round numbers that span the range."""
    least = (highest - lowest) / 5 or 0.01
    step = next(
        step for factor in (1, 2, 5, 10) if (step := factor * 10.0 ** math.floor(math.log10(least))) >= least
    )
    first = math.floor(lowest / step)
    return [round(step * n, 12) for n in range(first, max(first + 1, math.ceil(highest / step)) + 1)]
