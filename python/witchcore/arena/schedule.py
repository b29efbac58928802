"""Who sits where in each game of a tournament, and on which deal.

A *lineup* has an entrant for each side. Its distinct rotations make a *table*, whose games may share a deal.
Against a field, a table is instead one game for each entrant, all on the same side.
A *round* is a list of tables that treats all entrants alike, and a tournament is one round after another.
A *block* is the unit that is played whole, and that intervals take as independent: a table, or a round.
"""

import functools
import hashlib
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from witchcore._core import split_mix

#: The index of the entrant on each side.
Lineup = tuple[int, ...]

# A round's tables are picked from at most this many, since picking takes time in proportion.
_CANDIDATES = 1000
_TABLES_IN_A_ROUND = 256
# Whole rounds as blocks keep the differences between tables out of the variance. That pays only while there
# are enough of them to estimate it, and they are small enough to be shared out.
_ENOUGH_ROUNDS = 30
_LARGEST_BLOCK = 120
# A run that may stop at any time needs small ones. This holds any round of two entrants.
_LARGEST_BLOCK_TO_STOP_AT = 20
# Up to four entrants on two sides can all meet on every deal, which pairs each of them with each.
_LARGEST_DEAL = 12


class Fixtures(NamedTuple):
    """The games of some blocks, one row for each."""

    #: Games with equal numbers have the same deal.
    numbers: NDArray[np.uint64]
    lineups: NDArray[np.uint16]
    #: The game's block, counted from the first of these.
    blocks: NDArray[np.intp]


@dataclass(frozen=True)
class Schedule:
    """A round, with each game's deal and block within it. Any block can be found without those before."""

    entrants: int
    lineups: NDArray[np.uint16]
    deals: NDArray[np.intp]
    blocks: NDArray[np.intp]
    #: Decides who takes whose place in each round, unless a lineup says that or it makes no difference.
    #: Against a field, that is who meets a deal first, so a field that remembers cards favours nobody.
    key: int | None

    @property
    def has_field(self) -> bool:
        """Whether each entrant sits alone among copies of one more player, whose index follows theirs."""
        return bool(self.lineups.max() == self.entrants)

    def games_in(self, blocks: int) -> int:
        """Count the games of the first `blocks` blocks."""
        rounds, rest = divmod(blocks, _count(self.blocks))
        return rounds * len(self.lineups) + int(np.searchsorted(self.blocks, rest))

    def deals_in(self, blocks: int) -> int:
        """Count the deals of the first `blocks` blocks."""
        rounds, rest = divmod(self.games_in(blocks), len(self.lineups))
        return rounds * _count(self.deals) + int(self.deals[rest])

    def blocks_for(self, games: int) -> int:
        """Give the fewest blocks that hold `games` games, and one for every entrant."""
        _, first_places = np.unique(self.lineups, return_index=True)
        last = max(games - 1, int(first_places.max()) // self.lineups.shape[1])
        rounds, rest = divmod(last, len(self.lineups))
        # Against a field, only a whole round puts an entrant on every side.
        return rounds * _count(self.blocks) + int(self.blocks[-1 if self.has_field else rest]) + 1

    def fixtures(self, blocks: range) -> Fixtures:
        """Give the games of `blocks`, in order."""
        (length, sides), blocks_in_a_round = self.lineups.shape, _count(self.blocks)
        first, skipped = divmod(blocks.start, blocks_in_a_round)
        rows = slice(self.games_in(skipped), self.games_in(skipped + len(blocks)))
        rounds = np.arange(-(-rows.stop // length))[:, None]
        if self.key is None:
            lineups = np.tile(self.lineups, (len(rounds), 1))
        else:
            places = _shuffles(self.key, first, len(rounds), self.entrants)
            # A field keeps its own place.
            lineups = np.insert(places, self.entrants, self.entrants, axis=1)[:, self.lineups]
        deals = (rounds * _count(self.deals) + self.deals).astype(np.uint64)
        return Fixtures(
            deals.ravel()[rows] + np.uint64(first * _count(self.deals)),
            lineups.reshape(-1, sides)[rows],
            (rounds * blocks_in_a_round + self.blocks).ravel()[rows] - skipped,
        )


def plan(
    entrants: int,
    sides: int,
    games: int,
    seed: int,
    *,
    lineup: Lineup | None,
    duplicate: bool,
    may_stop: bool,
    field: bool = False,
) -> Schedule:
    """Plan about `games` games. With `may_stop`, a shorter run is the beginning of a longer one."""
    # Bots can see who sits where, so this must not lead back to the seed, and with it to the cards.
    chance = int.from_bytes(hashlib.blake2b(seed.to_bytes(8), digest_size=8).digest())
    if field:
        tables = _against_a_field(entrants, sides)
    else:
        tables = list(map(_rotations, _orders(lineup, chance) if lineup else _round(entrants, sides)))
    lineups = np.array([each for table in tables for each in table], np.uint16)
    deals = blocks = np.repeat(np.arange(len(tables)), list(map(len, tables)))
    key = None
    largest = _LARGEST_BLOCK_TO_STOP_AT if may_stop else min(_LARGEST_BLOCK, games // _ENOUGH_ROUNDS)
    if not field and (len(tables) == 1 or len(lineups) <= largest):
        blocks = np.zeros_like(deals)
        if sides == 2 and len(lineups) <= _LARGEST_DEAL:
            deals = blocks
    elif not lineup:
        key = chance
    return Schedule(entrants, lineups, deals if duplicate else np.arange(len(lineups)), blocks, key)


def _count(ascending: NDArray[np.intp]) -> int:
    return int(ascending[-1]) + 1


def _rotations(lineup: Lineup) -> list[Lineup]:
    return list(dict.fromkeys(lineup[turn:] + lineup[:turn] for turn in range(len(lineup))))


def _against_a_field(entrants: int, sides: int) -> list[list[Lineup]]:
    """Give a table for each side, which every entrant takes in turn."""
    return [
        [
            tuple(entrant if place == side else entrants for place in range(sides))
            for entrant in range(entrants)
        ]
        for side in range(sides)
    ]


def _orders(lineup: Lineup, key: int) -> list[Lineup]:
    """Give a lineup for each table. From three entrants on, one order would favour one by its neighbours."""
    if len(set(lineup)) == 2:
        return [lineup]
    orders = sorted({min(_rotations(each)) for each in itertools.permutations(lineup)})
    return [orders[place] for place in _shuffles(key, 0, 1, len(orders))[0]]


@functools.cache
def _round(entrants: int, sides: int) -> Sequence[Lineup]:
    """Give a lineup for each table of a round: all that there are, or else an even choice of them.

    Each next table is the one whose entrants have played least, and then have least often sat so to each
    other. A run that ends within a round is therefore nearly even too.
    """
    candidates = np.array(_candidates(entrants, sides))
    length = len(candidates)
    if length > _TABLES_IN_A_ROUND:
        length = _TABLES_IN_A_ROUND // entrants * entrants
    # By candidate, a number for every "b sits so many places after a". With 0 places, that is "a plays".
    places = np.arange(sides)
    later = candidates[:, (places[:, None] + places) % sides]
    relations = ((places[:, None] * entrants + candidates[:, None]) * entrants + later).reshape(-1, sides**2)
    costs, taken = np.zeros(sides * entrants**2), np.zeros(len(candidates))
    weights = np.repeat([sides**2 * length] + [1] * (sides - 1), sides)
    order = []
    for _ in range(length):
        best = int(np.argmin(costs[relations].sum(axis=1) + taken))
        np.add.at(costs, relations[best], weights)
        taken[best] = np.inf
        order.append(tuple(candidates[best].tolist()))
    return order


def _candidates(entrants: int, sides: int) -> list[Lineup]:
    """Give the tables at which no entrant has two sides more than another, or a sample if they are many."""
    everyone = range(entrants)
    if entrants < sides:
        lineups = [
            lineup
            for lineup in itertools.product(everyone, repeat=sides)
            if all(0 <= lineup.count(each) - sides // entrants <= 1 for each in everyone)
        ]
    elif math.perm(entrants, sides) <= _CANDIDATES * sides:
        lineups = list(itertools.permutations(everyone, sides))
    else:
        # Shuffles cut into tables seat everyone about equally often, and the first seats them all.
        shuffles = _shuffles(0, 0, _CANDIDATES // -(-entrants // sides), entrants).tolist()
        lineups = [tuple((each * 2)[at : at + sides]) for each in shuffles for at in everyone[::sides]]
    return list(dict.fromkeys(min(_rotations(lineup)) for lineup in lineups))


def _shuffles(key: int, first: int, count: int, entrants: int) -> NDArray[np.uint16]:
    """Give an order of the entrants for each of `count` rounds from `first` on."""
    # numpy's own shuffles cannot start anywhere, and may change from one version to the next.
    words = split_mix((key + first * entrants) % 2**64, count * entrants)
    return words.reshape(count, entrants).argsort(axis=1).astype(np.uint16)
