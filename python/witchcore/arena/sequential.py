"""When a tournament with `until="decided"` looks at its results, and how much of the risk each look gets.

Every look is a chance of a false verdict. Their risks add up to `RISK`, so the intervals hold at all of them
together, and therefore at the one where the run stops.
"""

from witchcore.arena.intervals import RISK

#: The first look comes when every entrant has played in about this many blocks.
FIRST_LOOK = 10
# Half of the risk goes to this many looks, which settle the usual run.
_EARLY_LOOKS = 10


def looks(first: int, last: int) -> dict[int, float]:
    """Give the risk of each look by its number of blocks, which grows by a quarter from `first` to `last`."""
    risks: dict[int, float] = {}
    blocks, left = first, RISK
    while blocks < last:
        risks[blocks] = left / (_EARLY_LOOKS + 1 + len(risks))
        left -= risks[blocks]
        blocks += -(-blocks // 4)
    return risks | {last: left}
