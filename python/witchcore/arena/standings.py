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
from witchcore._base.frozen import FrozenMap, plain
from witchcore._base.text import printable
from witchcore.arena import intervals
from witchcore.arena.intervals import RETURN_UNIT, Estimate, Interval, Sample
from witchcore.arena.rendering import Grid, rate_cells, return_cells
from witchcore.core.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: Sums over deals: `("wins", a)`, `("score", a)` and `("product", a, b)`. A score is an entrant's returns
#: in one deal, in parts of `RETURN_UNIT`.
Sums = Counter[tuple[str, ...]]
#: An entrant's number of faults, and the first one's cause.
Faults = Mapping[int, tuple[int, str]]

_FORMAT = 3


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
    #: By entrant: the interval of its win rate, and how many of its moves were made at random for it.
    win_rate_ci: Mapping[str, Interval]
    faults: Mapping[str, int]
    #: The cause of the first fault of each entrant that had one.
    first_faults: Mapping[str, str]
    #: The bot that really played, for each entrant in whose place another did, as happens to `expert`.
    played_by: Mapping[str, str]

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
        evidence: Evidence,
        faults: Faults,
        played_by: dict[str, str],
    ) -> Self:
        standings = cls.__new__(cls)
        stored = _stored(game, seed, deals, games, names, evidence, faults)
        standings.__setstate__(stored | {"played_by": played_by})
        return standings

    def difference(self, a: str, b: str) -> Estimate:
        """Give the mean return of `a` less that of `b` as `(mean, low, high)`, paired by seating."""
        for name in (a, b):
            if not isinstance(name, str):
                raise TypeError(f"an entrant's name must be a string, not {checks.shown(name)}")
            if name not in self:
                raise OptionError(f"there is no entrant {checks.shown(name)}{checks.nearest(name, self)}")
        differences = self._state["differences"]
        if (b, a) in differences:
            mean, low, high = differences[b, a]
            return Estimate(0.0 - mean, 0.0 - high, 0.0 - low)
        return Estimate(*differences.get((a, b), (0.0, 0.0, 0.0)))

    def to_dict(self) -> dict[str, Any]:
        """Give the standings as plain values, ready for JSON."""
        return {
            "game": self.game.name,
            "options": dict(self.game.options),
            **{name: getattr(self, name) for name in ("seed", "games", "deals")},
            "entrants": plain(self._standings),
            **{
                name: plain(getattr(self, name))
                for name in ("win_rate_ci", "faults", "first_faults", "played_by")
            },
        }

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """Draw each mean return with its interval, and save it if given a path. Needs the `plot` extra."""
        return hooks.plot_standings(self, path)

    def __getitem__(self, name: str) -> Standing:
        return self._standings[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._standings)

    def __len__(self) -> int:
        return len(self._standings)

    def __repr__(self) -> str:
        return "\n".join([f"{self.game!r}: {self._size()}", str(self._grid()), *self._fault_lines()])

    def _repr_html_(self) -> str:
        return self._grid().html(f"{self.game!r}: {self._size()}", "\n".join(self._fault_lines()))

    def _size(self) -> str:
        return f"{self.games:,} games on {self.deals:,} deal{'s' * (self.deals != 1)}, seed {self.seed}"

    def _label(self, name: str) -> str:
        return f"{name} (played by {self.played_by[name]})" if name in self.played_by else name

    def _grid(self) -> Grid:
        header = ["", "sides played", "win rate", "95% interval", "mean return", "95% interval"]
        rows = [
            [
                self._label(name),
                f"{sides:,}",
                *rate_cells(wins, self.win_rate_ci[name]),
                *return_cells(mean, ci),
            ]
            for name, (sides, wins, mean, ci) in self.items()
        ]
        return Grid(header, rows)

    def _fault_lines(self) -> list[str]:
        return [
            printable(f"{name} had {count:,} fault{'s' * (count > 1)}. The first: {self.first_faults[name]}")
            for name, count in self.faults.items()
            if count
        ]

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
        rows = dict(sorted(state["entrants"].items(), key=lambda item: -item[1]["mean_return"][0]))
        self._standings = {
            name: Standing(row["sides"], row["win_rate"][0], row["mean_return"][0], row["mean_return"][1:])
            for name, row in rows.items()
        }
        self.win_rate_ci = FrozenMap({name: row["win_rate"][1:] for name, row in rows.items()})
        self.faults = FrozenMap({name: row["faults"] for name, row in rows.items()})
        self.first_faults = FrozenMap({name: row["cause"] for name, row in rows.items() if row["faults"]})
        self.played_by = FrozenMap(state.get("played_by", {}))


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
