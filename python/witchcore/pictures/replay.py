"""A game as one page of HTML that needs no other file."""

import html
import json
from collections.abc import Hashable, Iterator, Sequence
from importlib import resources
from string import Template
from typing import Any, Generic, SupportsIndex, TypeVar

from witchcore._base.checks import integer
from witchcore._base.text import printable
from witchcore._core import State
from witchcore.pictures import analyses, layout, scene
from witchcore.rules import narration

T = TypeVar("T", bound=Hashable)


class _Pool(Generic[T]):
    """Numbers things, so that one that comes again is stored once. A move changes few cards."""

    def __init__(self) -> None:
        self.numbers: dict[T, int] = {}

    def number(self, thing: T) -> int:
        return self.numbers.setdefault(thing, len(self.numbers))


def page(
    end: State[Any],
    seat: SupportsIndex | None = None,
    bot: object = None,
    players: Sequence[str] = (),
    forfeits: Sequence[int] = (),
) -> str:
    """Give the page of the game that led to `end`. With `seat`, it is made from that seat's views alone."""
    game = end.game
    only = None if seat is None else integer("seat", seat, 0, game.players - 1)
    analyst = None if bot is None else analyses.as_analyst(bot, game)
    viewers = [None, *range(game.players)] if only is None else [only]
    guide, history, names = game.guide(), end.history(), list(map(printable, players))

    parts, panels = _Pool[str](), _Pool[tuple[int, ...]]()
    frames: list[dict[str, Any]] = []
    for played, state in _stops(end):
        mover = state.current_player
        positions = [state if viewer is None else state.view(viewer) for viewer in viewers]
        pictures = [
            [panels.number(tuple(map(parts.number, panel))) for panel in scene.panels(position, names)]
            for position in positions
        ]
        frames.append({"step": played, "mover": mover, "pictures": pictures})
        if mover >= 0 and played < len(history) and only in (None, mover):
            frames[-1]["move"] = analyses.spelled(guide, state.view(), history[played])
            if analyst:
                frames[-1]["rows"] = analyses.rows(analyst, guide, state.view())

    stops = [frame["step"] for frame in frames]
    result = guide.result(end) if end.is_terminal else "The record ends here."
    data = {
        "parts": list(parts.numbers),
        "panels": list(panels.numbers),
        "frames": frames,
        "wide": layout.around_table(game),
        "narrow": layout.in_column(game, only or 0),
        "viewers": viewers,
        "news": [list(narration.News(end, viewer).instalments(stops)) for viewer in viewers],
        "result": " ".join([result, *(f"Seat {each} forfeited." for each in forfeits)]),
        "returns": end.returns() if end.is_terminal else None,
        "range": game.return_range,
    }
    return Template(static("replay.html")).substitute(
        title=html.escape(game.title),
        setting=html.escape(
            "; ".join([game.setting, *(f"seat {n}: {name}" for n, name in enumerate(names))])
        ),
        style=static("page.css"),
        script=static("page.js") + static("chart.js") + static("replay.js"),
        # Inside a script element, only "<" can end the data early.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _stops(end: State[Any]) -> Iterator[tuple[int, State[Any]]]:
    """Give the position before each decision and the last one, each after its number of steps."""
    state, history = end.game.new_state(0, chance="manual"), end.history()
    for played, step in enumerate(history):
        if state.current_player >= 0:
            yield played, state
        state.apply(step)
    yield len(history), state


def static(name: str) -> str:
    """Give a file that pages are made from."""
    return resources.files(__package__).joinpath("static", name).read_text(encoding="utf-8")
