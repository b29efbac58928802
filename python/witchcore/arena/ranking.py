"""What follows from who clearly beats whom."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

#: `(mean, low, high)` of the first entrant's lead over the second, for one order of each pair.
Leads = Mapping[tuple[str, str], tuple[float, float, float]]


def ranks(names: Sequence[str], leads: Leads) -> dict[str, tuple[int, int]]:
    """Give each entrant's best and worst place: behind all who clearly beat it, and ahead of all it beats."""
    wins = list(_clear_wins(leads))
    beats, beaten_by = Counter(winner for winner, _ in wins), Counter(loser for _, loser in wins)
    return {name: (1 + beaten_by[name], len(names) - beats[name]) for name in names}


def circle(names: Sequence[str], leads: Leads) -> tuple[str, ...]:
    """Give a shortest ring of entrants, of which each clearly beats the next and the last the first."""
    beats = {name: set[str]() for name in names}
    for winner, loser in _clear_wins(leads):
        beats[winner].add(loser)
    order = {name: place for place, name in enumerate(names)}

    def ring_through(start: str) -> tuple[str, ...]:
        paths, seen = list[tuple[str, ...]]([(start,)]), {start}
        for path in paths:
            if start in beats[path[-1]]:
                return path
            paths += [(*path, name) for name in sorted(beats[path[-1]] - seen, key=order.__getitem__)]
            seen |= beats[path[-1]]
        return ()

    return min(filter(None, map(ring_through, names)), key=len, default=())


def _clear_wins(leads: Leads) -> Iterator[tuple[str, str]]:
    for (a, b), (_, low, high) in leads.items():
        if low > 0 or high < 0:
            yield (a, b) if low > 0 else (b, a)
