"""Results as rows of text, spelled once for `repr`, the command and notebooks."""

from collections.abc import Sequence

from witchcore._base.grid import Grid as Grid
from witchcore.arena.intervals import Interval


def rate_cells(rate: float, interval: Interval) -> list[str]:
    """Spell a share of games and its interval, in percent."""
    return [f"{rate:.2%}", f"{interval[0]:.2%} to {interval[1]:.2%}"]


def return_cells(mean: float, interval: Interval) -> list[str]:
    """Spell a mean return and its interval, with their signs."""
    return [f"{mean:+.4f}", f"{interval[0]:+.4f} to {interval[1]:+.4f}"]


def by_bots(names: Sequence[str]) -> str:
    """Say who played, from a name for each seat, in words that can follow "games"."""
    if len(set(names)) == 1:
        return f" by {names[0]} bots"
    return f" by {', '.join(names)}" if names else ""
