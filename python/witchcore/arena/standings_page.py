"""Standings as one page of HTML that needs no other file."""

import base64
import gzip
import math
import re
from collections.abc import Iterable, Iterator
from string import Template

from witchcore._base.text import as_html
from witchcore.arena import standings_text as words
from witchcore.arena.rendering import rate_cells, return_cells
from witchcore.arena.standings import Standings
from witchcore.pictures.replay import static
from witchcore.records.record import Record

_LINKS = {"won": "a win", "lost": "a loss", "forfeited": "a forfeit"}
# The folders of a path from the root. A name may hold spaces, and ends where the next path or clause begins.
_FOLDERS = re.compile(r"""(?<![^\s'"(=])~?/(?:(?:(?!: )[^/\n])*[^/\s'"(=]/)+""")


def standings_page(standings: Standings) -> str:
    """Give the page, with the replays that the standings have kept packed into it."""
    game, replays = standings.game, standings._state.get("replays", {})
    shown = {key: replay for key, replay in replays.items() if key[0] in standings and key[1] in _LINKS}
    games = {number: rest for number, *rest in shown.values()}
    links = {key: number for key, (number, *_) in shown.items()}
    sections = {
        "Ranks": _ranks(standings, links),
        "Who beats whom": _matrix(standings) if standings._state.get("against") else "",
        "Faults": _causes(
            (name, f"{words.faults(standings.faults[name])}. The first: {cause}")
            for name, cause in standings.first_faults.items()
        ),
        "Could not start": _causes(standings.not_started.items()),
    }
    return Template(static("standings.html")).substitute(
        title=as_html(game.title),
        setting=as_html(f"{game.setting}; {standings.caption}"),
        style=static("page.css"),
        sections="\n".join(
            f'<section class="sheet"><h2>{title}</h2>{body}</section>'
            for title, body in sections.items()
            if body
        ),
        replays="\n".join(
            f'<script type="text/plain" id="packed-game-{number}">{_packed(Record(game, *rest))}</script>'
            for number, rest in sorted(games.items())
        ),
    )


def _ranks(standings: Standings, links: dict[tuple[str, str], int]) -> str:
    lowest = min(each.mean_return_ci[0] for each in standings.values())
    span = max(each.mean_return_ci[1] for each in standings.values()) - lowest or 1.0

    def row(name: str) -> Iterator[str]:
        sides, wins, mean, interval = standings[name]
        low, middle, high = (100 * (each - lowest) / span for each in (interval[0], mean, interval[1]))
        yield _cell(words.rank(standings, name).replace("-", "\N{EN DASH}"))
        yield f'<th scope="row">{as_html(words.label(standings, name))}</th>'
        yield _figure(*return_cells(mean, interval))
        ends = f"--low:{low:.1f}%;--mean:{middle:.1f}%;--high:{high:.1f}%"
        yield f'<td><div class="bar" style="{ends}"></div></td>'
        yield _figure(*rate_cells(wins, standings.win_rate_ci[name]))
        yield _cell(f"{sides:,}") + _cell(f"{standings.faults[name]:,}")
        if standings.seconds:
            yield _cell(words.duration(standings.seconds.get(name)))
        if links:
            found = [
                (links[name, outcome], text) for outcome, text in _LINKS.items() if (name, outcome) in links
            ]
            anchors = (f'<a href="#game-{number}" title="Game {number}">{text}</a>' for number, text in found)
            yield f'<td class="links">{", ".join(anchors)}</td>'

    titles = ["Rank", "Entrant", "Mean return", "", "Win rate", "Sides played", "Faults"]
    titles += ["Time a move"] * bool(standings.seconds) + ["Replays"] * bool(links)
    key = (
        "A rank spans every place that the 95% intervals allow, so entrants that are not told apart share it."
    )
    return _note(key) + _table("ranks", map(as_html, titles), ("".join(row(name)) for name in standings))


def _matrix(standings: Standings) -> str:
    def cell(a: str, b: str) -> str:
        mean, low, high = standings.against(a, b)
        if a == b or math.isnan(mean):
            return "<td></td>"
        verdict = ' class="ahead"' if low > 0 else ' class="behind"' * (high < 0)
        return f'<td{verdict} title="{low:+.2f} to {high:+.2f}">{mean:+.2f}</td>'

    titles = ["", *(f"<span>{as_html(name)}</span>" for name in standings)]
    rows = (f'<th scope="row">{as_html(a)}</th>' + "".join(cell(a, b) for b in standings) for a in standings)
    ring = f'<p class="finding">{as_html(words.circle(standings))}</p>' * bool(standings.circle)
    return ring + _note(f"{words.MATRIX_KEY}. A clear lead is coloured.") + _table("matrix", titles, rows)


def _causes(causes: Iterable[tuple[str, str]]) -> str:
    """List causes for the public, with the names of files but not where they lie on the host's machine."""
    public = ((name, _FOLDERS.sub("", cause)) for name, cause in causes)
    items = "".join(f"<dt>{as_html(name)}</dt><dd>{as_html(cause)}</dd>" for name, cause in public)
    return items and f"<dl>{items}</dl>"


def _table(name: str, titles: Iterable[str], rows: Iterable[str]) -> str:
    head = "".join(f'<th scope="col">{title}</th>' for title in titles)
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    table = f'<table id="{name}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="scrolls" tabindex="0">{table}</div>'


def _figure(value: str, interval: str) -> str:
    return f'<td>{value} <small class="faint">{interval}</small></td>'


def _note(text: str) -> str:
    return f'<p class="faint">{as_html(text)}</p>'


def _cell(text: str) -> str:
    return f"<td>{as_html(text)}</td>"


def _packed(record: Record) -> str:
    return base64.b64encode(gzip.compress(record.to_html().encode(), mtime=0)).decode()
