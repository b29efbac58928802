"""`tournament`: bots against each other, from every side alike."""

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, SupportsIndex, get_args

from witchcore._base import checks
from witchcore._base.errors import BotError, OptionError
from witchcore._base.files import Source
from witchcore.arena import recording, sequential
from witchcore.arena.admission import admit
from witchcore.arena.intervals import RISK
from witchcore.arena.passes import Passes, Tally
from witchcore.arena.referee import OnError, Referee
from witchcore.arena.schedule import Lineup, plan
from witchcore.arena.sharing import Job, share_out
from witchcore.arena.standings import Standings
from witchcore.bots.built_in import BuiltIn, Heuristic, Mcts, Perfect, Random
from witchcore.bots.expert import Expert
from witchcore.bots.names import as_played, name_of
from witchcore.bots.network import Network
from witchcore.core.game import Game
from witchcore.core.players import Bot, Player, as_player

_MAX_PAIRS = 10_000


def tournament(
    game: Game[Any],
    entrants: Mapping[str, Bot],
    *,
    games: SupportsIndex,
    lineup: Sequence[str] | None = None,
    field: Bot | None = None,
    seed: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
    executor: Any = None,
    progress: bool = False,
    duplicate: bool | None = None,
    on_error: OnError = "raise",
    until: Literal["decided"] | None = None,
    records: Source | None = None,
) -> Standings:
    """Play about `games` games between the named bots, and give their standings.

    A side is a team, or else a seat. Entrants meet in every order alike; `lineup` names one for each side.
    If all are built in, each deal is played in every rotation over the sides. Any other bot might remember
    the cards, so then each game has a deal of its own. `duplicate` overrides that choice. With `field`, each
    entrant instead sits alone among copies of that bot, once on each deal.

    A bot's failure costs it the game with `on_error="forfeit"`, and a random move with `"random"`. With
    `until="decided"`, the run stops once one entrant is clearly the best. `records` is a file for the games.
    """
    checks.require_game(game)
    entered, sides = _players(entrants), len(set(game.teams))
    wanted, seed = checks.integer("games", games, 1, 2**64), checks.seed(seed)
    _check_choice("on_error", on_error, get_args(OnError))
    _check_choice("until", until, (None, "decided"))
    if duplicate is not None and not checks.is_bool(duplicate):
        raise TypeError(f"duplicate must be None, True or False, not {checks.shown(duplicate)}")
    if field is not None and (lineup is not None or duplicate is not None):
        raise OptionError("field decides the seats and the deals, so it takes neither lineup nor duplicate")
    order = None if lineup is None else _lineup(list(entered), sides, lineup)
    others = [] if field is None else as_played([as_player(field)], game)

    given, not_started = admit(game, entered, is_strict=on_error == "forfeit", progress=progress)
    if not_started and (order or len(given) < 2):
        causes = "; ".join(f"{name}: {cause}" for name, cause in not_started.items())
        raise BotError(f"too few entrants can start. {causes}")
    names, players = list(given), _with_their_own_luck(as_played(list(given.values()), game))
    shares_deals = bool(others) or (may_repeat_deals(players) if duplicate is None else duplicate)
    may_stop = until is not None
    schedule = plan(
        len(names),
        sides,
        wanted,
        seed,
        lineup=order,
        duplicate=shares_deals,
        may_stop=may_stop,
        field=bool(others),
    )

    blocks = schedule.blocks_for(wanted)
    first_look = sequential.FIRST_LOOK * schedule.blocks_for(1)
    looks = sequential.looks(first_look, blocks) if may_stop else {blocks: RISK}
    seated = [*names, *(f"field ({name_of(each)})" for each in others)]
    passes = Passes(seated, schedule, seed, list(looks), records is not None)
    referee = functools.partial(Referee, entrants=len(names), on_error=on_error)
    job = Job(game, [*players, *others], passes.play, blocks, referee, may_stop=may_stop)
    with recording.writer(records) as write:
        tally = Tally(game, schedule, looks, write, on_error == "forfeit")
        share_out(job, tally.add, threads, executor, progress)

    played, deals = schedule.games_in(tally.blocks), schedule.deals_in(tally.blocks)
    clocks = zip(names, tally.clocks.tolist(), strict=True)
    more = {
        "played_by": {
            name: name_of(player)
            for name, player in zip(names, players, strict=True)
            if name_of(given[name]) != name_of(player)
        },
        "seconds": {name: seconds / moves for name, (seconds, moves) in clocks if moves},
        "not_started": not_started,
        "field": name_of(others[0]) if others else None,
        "replays": tally.replays,
    }
    return Standings._of(game, seed, deals, played, names, tally.estimates, tally.faults, more)


def may_repeat_deals(players: Sequence[Player]) -> bool:
    """Tell whether all are built in. A subclass or a wrapper is a user's code, which might remember cards."""
    return all(type(player) in (Random, Heuristic, Mcts, Network, Expert, Perfect) for player in players)


def _check_choice(name: str, value: object, choices: Sequence[str | None]) -> None:
    error = OptionError if isinstance(value, str) else TypeError
    if not isinstance(value, str | None) or value not in choices:
        raise error(f"{name} must be {' or '.join(map(repr, choices))}, not {checks.shown(value)}")


def _players(entrants: Mapping[str, Bot]) -> dict[str, Player]:
    if not isinstance(entrants, Mapping) or not all(isinstance(name, str) for name in entrants):
        raise TypeError(f"entrants must map names to bots, not {checks.shown(entrants)}")
    if len(entrants) < 2:
        raise OptionError(f"a tournament needs at least two entrants, not {len(entrants)}")
    if math.comb(len(entrants), 2) > _MAX_PAIRS:
        raise OptionError(f"{len(entrants)} entrants make more than {_MAX_PAIRS:,} lineups of two to compare")
    return {name: as_player(bot) for name, bot in entrants.items()}


def _with_their_own_luck(given: Sequence[Player]) -> list[Player]:
    """Twins would share their luck in each seat, and so tie exactly instead of showing the noise."""
    players: list[Player] = []
    seated: set[str] = set()
    for player in given:
        if isinstance(player, BuiltIn):
            while BuiltIn.__repr__(player) in seated:
                player = player._reseeded(((player.seed or 0) + 1) % 2**64)
            seated.add(BuiltIn.__repr__(player))
        players.append(player)
    return players


def _lineup(names: list[str], sides: int, lineup: object) -> Lineup:
    if (
        isinstance(lineup, str)
        or not isinstance(lineup, Sequence)
        or not all(isinstance(name, str) for name in lineup)
    ):
        raise TypeError(f"lineup must be a list of entrants' names, not {checks.shown(lineup)}")
    if len(lineup) != sides:
        raise OptionError(f"lineup must name one entrant for each of the {sides} sides, not {len(lineup)}")
    for name in lineup:
        if name not in names:
            raise OptionError(
                f"lineup names {checks.shown(name)}, which is no entrant{checks.nearest(name, names)}"
            )
    if absent := [name for name in names if name not in lineup]:
        raise OptionError(f"lineup leaves out the entrant {checks.shown(absent[0])}")
    return tuple(map(names.index, lineup))
