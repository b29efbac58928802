"""What a tournament found."""

from __future__ import annotations

import itertools
import math
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

from witchcore._base import checks, hooks
from witchcore._base.checks import check_version
from witchcore._base.errors import OptionError
from witchcore._base.exports import pickled_from
from witchcore._base.files import Source
from witchcore._base.frozen import FrozenMap, plain
from witchcore._base.grid import Grid
from witchcore._base.text import printable
from witchcore.arena import intervals, ranking
from witchcore.arena.intervals import RETURN_UNIT, Estimate, Interval, Sample
from witchcore.arena.scoring import Estimates
from witchcore.core.game import Game
from witchcore.records.files import writing
from witchcore.records.outputs import check_output

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: Sums over deals: `("wins", a)`, `("score", a)` and `("product", a, b)`. A score is an entrant's returns
#: in one deal, in parts of `RETURN_UNIT`.
Sums = Counter[tuple[str, ...]]
#: An entrant's number of faults, and the first one's cause.
Faults = Mapping[int, tuple[int, str]]

#: A game's number in the records, its steps, its players, and the seats that forfeited.
Replay = tuple[int, Sequence[str], Sequence[str], Sequence[int]]

_FORMAT = 4
_NEVER_MET = Estimate(math.nan, -math.inf, math.inf)


@pickled_from("witchcore")
class Standing(NamedTuple):
    """One entrant's results. `games` counts the sides that it played; a team's return is its seats' sum."""

    games: int
    win_rate: float
    mean_return: float
    mean_return_ci: Interval


class Evidence(Protocol):
    """Estimates for the entrants, by their index."""

    @property
    def sides(self) -> Sequence[int]:
        """How many sides each has played."""

    def mean_return(self, a: int, /) -> Estimate:
        """Give the mean return of the sides that `a` played."""

    def win_rate(self, a: int, /) -> Estimate:
        """Give the share of its sides with which `a` won."""

    def difference(self, a: int, b: int, /) -> Estimate:
        """Give the mean return of `a` less that of `b`."""


@pickled_from("witchcore")
class Standings(Mapping[str, Standing]):
    """The results of `tournament` by entrant, best first.

    Intervals are 95% for all entrants together, and those of differences for all pairs together.
    """

    game: Game[Any]
    seed: int
    deals: int
    games: int
    #: By entrant: the interval of its win rate, and how many faults it had.
    win_rate_ci: Mapping[str, Interval]
    faults: Mapping[str, int]
    #: The cause of the first fault of each entrant that had one.
    first_faults: Mapping[str, str]
    #: The bot that really played, for each entrant in whose place another did, as happens to `expert`.
    played_by: Mapping[str, str]
    #: By entrant: the best and the worst place that the intervals allow.
    rank: Mapping[str, tuple[int, int]]
    #: Entrants of which each clearly beats the next, and the last the first, if there are such.
    circle: tuple[str, ...]
    #: The mean time of a move, for each entrant that runs outside the engine.
    seconds: Mapping[str, float]
    #: The entries that have no standing because they could not start, each with the cause.
    not_started: Mapping[str, str]

    def __init__(
        self, game: Game[Any], seed: int, deals: int, games: int, sides: dict[str, int], sums: Sums
    ) -> None:
        """Make standings from sums over deals, in each of which every entrant played its `sides`."""
        self.__setstate__(_stored(game, seed, deals, games, list(sides), _EqualDeals(deals, sides, sums), {}))

    @classmethod
    def _of(
        cls,
        game: Game[Any],
        seed: int,
        deals: int,
        games: int,
        names: Sequence[str],
        found: Estimates,
        faults: Faults,
        more: dict[str, Any],
    ) -> Self:
        standings = cls.__new__(cls)
        pairs = itertools.combinations(range(len(names)), 2)
        against = {(names[a], names[b]): tuple(lead) for a, b in pairs if (lead := found.against(a, b))}
        stored = _stored(game, seed, deals, games, names, found, faults)
        standings.__setstate__(stored | more | {"against": against})
        return standings

    def difference(self, a: str, b: str) -> Estimate:
        """Give the mean return of `a` less that of `b` as `(mean, low, high)`, paired by seating."""
        return self._lead("differences", a, b)

    def against(self, a: str, b: str) -> Estimate:
        """Give the return of `a` less that of `b` in the games where both sat. Without any, it is NaN."""
        return self._lead("against", a, b)

    @property
    def caption(self) -> str:
        """The size and the seed of the run, and any field."""
        field = f", each entrant alone against {self._state['field']}" if self._state.get("field") else ""
        return (
            f"{self.games:,} games on {self.deals:,} deal{'s' * (self.deals != 1)}{field}, seed {self.seed}"
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the standings as plain values for JSON. No seed fixes `seconds`, so it is left out."""
        by_entrant = ("win_rate_ci", "faults", "first_faults", "played_by", "rank", "not_started")
        met = self._state.get("against", {})
        return {
            "game": self.game.name,
            "options": dict(self.game.options),
            **{name: getattr(self, name) for name in ("seed", "games", "deals")},
            "entrants": plain(self._standings),
            **{name: plain(getattr(self, name)) for name in (*by_entrant, "circle")},
            "against": {
                a: {b: list(self.against(a, b)) for b in self if (a, b) in met or (b, a) in met} for a in self
            },
            "field": self._state.get("field"),
        }

    def to_html(self) -> str:
        """Give one self-contained page. If the games were recorded, it has replays of each entrant's."""
        return hooks.standings_page(self)

    def to_csv(self, path: Source | None = None) -> str:
        """Give a sheet with a row for each entry, and save that if given a path."""
        sheet = hooks.standings_sheet(self)
        if path is not None:
            check_output(path, "a sheet of standings")
            with writing(path) as write:
                # Without a byte-order mark, Excel misreads accents.
                write(sheet.encode("utf-8" if sheet.isascii() else "utf-8-sig"))
        return sheet

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """Draw the mean returns and the matrix, and save that if given a path. Needs the `plot` extra."""
        return hooks.plot_standings(self, path)

    def __getitem__(self, name: str) -> Standing:
        return self._standings[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._standings)

    def __len__(self) -> int:
        return len(self._standings)

    def __repr__(self) -> str:
        return "\n".join([printable(f"{self.game!r}: {self.caption}"), *map(str, hooks.findings(self))])

    def _repr_html_(self) -> str:
        parts, above = [], [f"{self.game!r}: {self.caption}"]
        for each in hooks.findings(self):
            if isinstance(each, Grid):
                parts.append((each, " ".join(above)))
                above = []
            else:
                above.append(each)
        *earlier, (last, caption) = parts
        return "".join(grid.html(text) for grid, text in earlier) + last.html(caption, "\n".join(above))

    def _lead(self, kind: str, a: str, b: str) -> Estimate:
        for name in (a, b):
            if not isinstance(name, str):
                raise TypeError(f"an entrant's name must be a string, not {checks.shown(name)}")
            if name not in self._standings:
                raise OptionError(f"there is no entrant {checks.shown(name)}{checks.nearest(name, self)}")
        leads = self._state.get(kind, {})
        if (b, a) in leads:
            mean, low, high = leads[b, a]
            return Estimate(0.0 - mean, 0.0 - high, 0.0 - low)
        return Estimate(*leads.get((a, b), (0.0, 0.0, 0.0) if a == b else _NEVER_MET))

    def __getstate__(self) -> dict[str, Any]:
        return self._state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "format" not in state:
            # Format 1 was the attributes of the time, which are the constructor's arguments.
            Standings.__init__(
                self, *(state[name] for name in ("game", "seed", "deals", "games", "_sides", "_sums"))
            )
            return
        check_version("the standings' format", state["format"], _FORMAT)
        self._state = state
        self.game, self.seed, self.deals, self.games = (state[n] for n in ("game", "seed", "deals", "games"))
        rows = dict(
            sorted(
                state["entrants"].items(), key=lambda item: (-item[1]["mean_return"][0], item[1]["faults"])
            )
        )
        self._standings = {
            name: Standing(row["sides"], row["win_rate"][0], row["mean_return"][0], row["mean_return"][1:])
            for name, row in rows.items()
        }
        self.win_rate_ci = FrozenMap({name: row["win_rate"][1:] for name, row in rows.items()})
        self.faults = FrozenMap({name: row["faults"] for name, row in rows.items()})
        self.first_faults = FrozenMap({name: row["cause"] for name, row in rows.items() if row["faults"]})
        self.played_by = FrozenMap(state.get("played_by", {}))
        self.seconds, self.not_started = (FrozenMap(state.get(n, {})) for n in ("seconds", "not_started"))
        self.rank = FrozenMap(ranking.ranks(list(rows), state["differences"]))
        self.circle = ranking.circle(list(rows), state.get("against", {}))


def _stored(
    game: Game[Any], seed: int, deals: int, games: int, names: Sequence[str], found: Evidence, faults: Faults
) -> dict[str, Any]:
    """Give the form that is pickled. It holds the findings, so they outlive a change of method.

    Each estimate is a plain `(mean, low, high)`. A change to this form raises `_FORMAT`.
    """
    entrants = {
        name: {
            "sides": found.sides[a],
            "win_rate": tuple(found.win_rate(a)),
            "mean_return": tuple(found.mean_return(a)),
            **dict(zip(("faults", "cause"), faults.get(a, (0, "")), strict=True)),
        }
        for a, name in enumerate(names)
    }
    pairs = itertools.combinations(range(len(names)), 2)
    return {
        "format": _FORMAT,
        "game": game,
        "seed": seed,
        "deals": deals,
        "games": games,
        "entrants": entrants,
        "differences": {(names[a], names[b]): tuple(found.difference(a, b)) for a, b in pairs},
    }


class _EqualDeals:
    """The evidence in `Sums`, with the plain t intervals that standings of format 1 had when stored."""

    def __init__(self, deals: int, sides: Mapping[str, int], sums: Sums) -> None:
        self._deals, self._sums = deals, sums
        self._names, self._sides_in_a_deal = list(sides), list(sides.values())
        self.sides = [each * deals for each in sides.values()]

    def mean_return(self, a: int) -> Estimate:
        return self._mean({self._names[a]: 1}, self._sides_in_a_deal[a], 1.0)

    def win_rate(self, a: int) -> Estimate:
        share = self._sums["wins", self._names[a]] / self.sides[a]
        # Wins vary most if each deal is won or lost whole.
        sample = Sample(share, self._deals, share * (1 - share) / self._deals, 0.0, self._deals)
        return intervals.mean(sample, (0.0, 1.0))

    def difference(self, a: int, b: int) -> Estimate:
        n, m = self._sides_in_a_deal[a], self._sides_in_a_deal[b]
        return self._mean({self._names[a]: m, self._names[b]: -n}, n * m, 2.0)

    def _mean(self, weights: Mapping[str, int], divisor: int, limit: float) -> Estimate:
        deals, sums, unit = self._deals, self._sums, divisor * RETURN_UNIT
        total = sum(weights[a] * sums["score", a] for a in weights)
        squares = sum(weights[a] * weights[b] * sums["product", a, b] for a in weights for b in weights)
        mean, margin = total / (deals * unit), math.inf
        if deals > 1:
            variance = (deals * squares - total**2) / (deals**2 * (deals - 1))
            margin = intervals.student(deals - 1) * math.sqrt(variance) / unit
        return Estimate(mean, max(-limit, mean - margin), min(limit, mean + margin))
