"""Who plays in a study, and how many games each can afford."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from witchcore._base import checks
from witchcore._base.errors import OptionError
from witchcore.arena.simulation import players_for
from witchcore.bots import networks
from witchcore.bots.built_in import Heuristic, Mcts, Perfect, Random
from witchcore.bots.expert import Expert
from witchcore.bots.names import name_of
from witchcore.bots.network import Network
from witchcore.core.game import Game
from witchcore.core.players import Player, as_native, as_player

#: How many playouts judge who leads in a position, and the shares of a game's decisions after which they do.
PLAYOUTS = 64
STAGES = (0.25, 0.5, 0.75, 0.9)

# Work is counted in moves of a heuristic and not in seconds, so that a seed gives one study on any machine.
_WORK_OF_THE_STRONGEST = 2e8
_WORK_OF_ANOTHER = 4e7
_COSTS = {Random: 1, Heuristic: 1, Perfect: 2, Network: 15, Expert: 100_000}
_COST_OF_A_USERS_BOT = 100
_FEWEST_GAMES = 20
_MOST_LEADS = 2_000


class Rung(NamedTuple):
    """A bot on the ladder, with its games at every seat, for each ban or match, and for the leader."""

    name: str
    bot: Player
    games: int
    matches: int
    leads: int


def judge(game: Game[Any]) -> str:
    """Name the bot whose playouts tell the leader."""
    return "heuristic" if game.has_heuristic else "random"


def ladder(game: Game[Any], bots: object, games: int | None, trained: Player | None = None) -> list[Rung]:
    """Give the bots from `random` up. Without `games`, each gets as many as a fixed amount of work allows."""
    decisions = max(1.0, float(game.playouts(32, seed=0, bots=judge(game), threads=1).decisions.mean()))
    named = _named(_usual(game, decisions, trained is None) if bots is None else bots)
    named = {"random": Random()} | named | ({"trained network": trained} if trained else {})
    rungs = []
    for place, (name, bot) in enumerate(zip(named, players_for(list(named.values()), game), strict=True), 1):
        # An expert may play as another bot.
        name = name_of(bot) if name == "expert" else name
        if games:
            rungs.append(Rung(name, bot, games, games, min(games, _MOST_LEADS)))
            continue
        work = _WORK_OF_THE_STRONGEST if place == len(named) else _WORK_OF_ANOTHER
        # Rules that were written in Python take a few times as long.
        playout = decisions * (1 if game.has_heuristic else 3)
        cost = playout * _cost(bot, decisions)
        judging = cost + PLAYOUTS * playout * sum(1 - stage for stage in STAGES) + 2_000
        sizes = (
            _games(0.15 * work / (cost + 2 * playout), 100_000),
            _games(0.65 * work / (cost * (len(game.actions) + len(named))), 50_000),
            _games(0.2 * work / judging, _MOST_LEADS),
        )
        rungs.append(Rung(name, bot, *sizes))
    return list({rung.name: rung for rung in rungs}.values())


def _usual(game: Game[Any], decisions: float, may_be_shipped: bool) -> list[str]:
    if not game.has_heuristic:
        return [f"mcts:{max(20, min(200, int(200 / decisions) * 10))}"]
    return ["heuristic", "network"] if may_be_shipped and networks.shipped(game) else ["heuristic"]


def _named(bots: object) -> dict[str, Player]:
    if isinstance(bots, Mapping):
        if not all(isinstance(name, str) for name in bots):
            raise TypeError(f"the names of bots must be strings, not {checks.shown(list(bots))}")
        named = {name: as_player(bot) for name, bot in bots.items()}
    else:
        given = list(
            map(as_player, bots if isinstance(bots, Sequence) and not isinstance(bots, str) else [bots])
        )
        named = {name_of(bot): bot for bot in given}
        if len(named) < len(given):
            raise OptionError(
                "bots is a ladder, weakest first, and two of them have one name; name them in a dict"
            )
    if not named:
        raise OptionError("bots is empty; give one or more, weakest first")
    return named


def _cost(bot: Player, decisions: float) -> float:
    native = as_native(bot)
    if isinstance(native, Mcts):
        return native.iterations * (decisions / 2 + 5)
    return _COSTS.get(type(native), _COST_OF_A_USERS_BOT)


def _games(affordable: float, most: int) -> int:
    """Round down to two digits."""
    games = int(max(_FEWEST_GAMES, min(most, affordable)))
    return games - games % int(10 ** (len(str(games)) - 2))
