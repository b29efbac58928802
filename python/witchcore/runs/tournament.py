"""`tournament`: bots against each other, on the same deals from every side."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import numpy as np

from witchcore import _arguments, _checks
from witchcore.bots import Bot, BuiltIn
from witchcore.errors import OptionError
from witchcore.game import Game
from witchcore.runs.intervals import RETURN_UNIT
from witchcore.runs.playouts import play_rows
from witchcore.runs.seating import Player, Seating, as_player
from witchcore.runs.sharing import add_up
from witchcore.runs.standings import Standings, Sums

#: The index of the entrant on each side.
Lineup = tuple[int, ...]

_MAX_LINEUPS = 10_000
# Bounds the arrays that one pass over the lineups needs.
_DEALS_AT_ONCE = 1 << 15


def tournament(
    game: Game[Any],
    entrants: Mapping[str, Bot],
    *,
    games: SupportsIndex,
    lineup: Sequence[str] | None = None,
    seed: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
    executor: Any = None,
    progress: bool = False,
) -> Standings:
    """Play about `games` games between the named bots, and give their standings.

    A side is a team, or else a seat. Each deal is played in every rotation of `lineup` over the sides: by
    default, the entrants repeated in order. With more entrants than sides, every subset of them plays.
    """
    _arguments.require_game(game)
    players = _players(entrants)
    wanted, seed = _checks.integer("games", games, 1, 2**64), _checks.seed(seed)
    names, sides = list(entrants), len(set(game.teams))
    lineups = [
        order[turn:] + order[:turn] for order in _lineups(names, sides, lineup) for turn in range(sides)
    ]
    deals = -(-wanted // len(lineups))
    task = functools.partial(_play_deals, game, names, players, lineups, seed)
    sums = add_up(task, deals, threads, executor, progress)
    sides_played = Counter(itertools.chain(*lineups))
    return Standings(
        game, seed, deals, deals * len(lineups), {names[i]: sides_played[i] for i in range(len(names))}, sums
    )


def _players(entrants: Mapping[str, Bot]) -> list[Player]:
    if not isinstance(entrants, Mapping) or not all(isinstance(name, str) for name in entrants):
        raise TypeError(f"entrants must map names to bots, not {_checks.shown(entrants)}")
    if len(entrants) < 2:
        raise OptionError(f"a tournament needs at least two entrants, not {len(entrants)}")
    players: list[Player] = []
    for player in map(as_player, entrants.values()):
        # Twins would share their luck in each seat, and so tie exactly instead of showing the noise.
        while isinstance(player, BuiltIn) and repr(player) in (
            repr(p) for p in players if isinstance(p, BuiltIn)
        ):
            player = player._reseeded(((player.seed or 0) + 1) % 2**64)
        players.append(player)
    return players


def _lineups(names: list[str], sides: int, lineup: Sequence[str] | None) -> list[Lineup]:
    if lineup is None:
        if len(names) <= sides:
            return [tuple(side % len(names) for side in range(sides))]
        if math.comb(len(names), sides) > _MAX_LINEUPS:
            raise OptionError(f"{len(names)} entrants make more than {_MAX_LINEUPS:,} lineups of {sides}")
        return list(itertools.combinations(range(len(names)), sides))
    if (
        isinstance(lineup, str)
        or not isinstance(lineup, Sequence)
        or not all(isinstance(name, str) for name in lineup)
    ):
        raise TypeError(f"lineup must be a list of entrants' names, not {_checks.shown(lineup)}")
    if len(lineup) != sides:
        raise OptionError(f"lineup must name one entrant for each of the {sides} sides, not {len(lineup)}")
    for name in lineup:
        if name not in names:
            raise OptionError(
                f"lineup names {_checks.shown(name)}, which is no entrant{_checks.nearest(name, names)}"
            )
    if absent := [name for name in names if name not in lineup]:
        raise OptionError(f"lineup leaves out the entrant {_checks.shown(absent[0])}")
    return [tuple(map(names.index, lineup))]


def _play_deals(
    game: Game[Any],
    names: list[str],
    players: list[Player],
    lineups: list[Lineup],
    seed: int,
    deals: range,
    threads: int,
) -> Sums:
    opening, sums = game.new_state(0, chance="manual"), Sums()
    for first in range(deals.start, deals.stop, _DEALS_AT_ONCE):
        numbers = range(first, min(deals.stop, first + _DEALS_AT_ONCE))
        scores = np.zeros((len(players), len(numbers)), np.int64)
        for lineup in lineups:
            seated = [lineup[team] for team in game.teams]
            try:
                rows = play_rows(Seating(opening, [players[i] for i in seated]), seed, numbers, threads)
            except Exception as error:
                error.add_note(f"The entrants by seat were {[names[i] for i in seated]}.")
                raise
            returns = np.rint(rows.returns.T * RETURN_UNIT).astype(np.int64)
            for seat, entrant in enumerate(seated):
                scores[entrant] += returns[seat]
            for team, entrant in enumerate(lineup):
                sums["wins", names[entrant]] += int(np.count_nonzero(rows.winners[:, game.teams.index(team)]))
        for name, total, products in zip(
            names, scores.sum(axis=1).tolist(), (scores @ scores.T).tolist(), strict=True
        ):
            sums["score", name] += total
            sums.update(
                {("product", name, other): value for other, value in zip(names, products, strict=True)}
            )
    return sums
