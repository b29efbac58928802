"""Built-in bots by name, and the names of bots."""

import re
from collections.abc import Sequence
from typing import Any, TypeGuard

from witchcore import bots
from witchcore._base import checks
from witchcore._base.errors import OptionError
from witchcore.bots.built_in import MAX_ITERATIONS, BuiltIn, Mcts
from witchcore.core.memory import Remembering
from witchcore.core.native import Wrapper
from witchcore.core.players import Player, as_native

NAMES = (
    "random, heuristic, mcts, mcts:ITERATIONS, network, network:FILE, expert, expert:SIMULATIONS, expert:FILE"
)
# Each is the name of a class in `bots`, which loads networks only for those who ask for them.
POLICIES = ("random", "heuristic", "mcts", "network", "expert", "perfect")


def named(name: str) -> BuiltIn:
    """Give a built-in bot: `"random"`, `"heuristic"`, `"mcts"`, `"network"`, `"expert"` or `"perfect"`.

    Three take an argument: `"mcts:ITERATIONS"`, `"network:FILE"`, and `"expert:SIMULATIONS"`, `"expert:FILE"`
    or `"expert:SIMULATIONS:FILE"`.
    """
    if not isinstance(name, str):
        raise TypeError(f"a bot's name must be a string, not {checks.shown(name)}")
    policy, colon, argument = name.strip().partition(":")
    policy = policy.lower()
    if policy == "mcts" and colon:
        if not (argument.isascii() and argument.isdecimal() and len(argument) < 20):
            allowed = f"1 to {MAX_ITERATIONS} iterations, as in 'mcts:5000'"
            raise OptionError(f"mcts takes {allowed}, not {checks.shown(argument)}")
        return Mcts(int(argument))
    if policy == "expert" and (budget := re.fullmatch(r"([0-9]{1,19})(?::(.+))?", argument)):
        return bots.Expert(simulations=int(budget[1]), network=budget[2])
    if policy in ("network", "expert") and argument:
        return bots.Network(argument) if policy == "network" else bots.Expert(network=argument)
    if colon or policy not in POLICIES:
        hint = checks.nearest(policy, POLICIES)
        raise OptionError(f"there is no bot {checks.shown(name)}, only {NAMES} and perfect{hint}")
    bot: BuiltIn = getattr(bots, policy.title())()
    return bot


def as_played(players: Sequence[Player], *games: Any) -> list[Player]:
    """Put in the place of each `Expert` the one kind of bot that it can be in all of `games`."""
    played = {id(each): each._in(*games) if _is_expert(each) else each for each in players}
    return [played[id(each)] for each in players]


def _is_expert(player: Player) -> TypeGuard["bots.Expert"]:
    return isinstance(player, bots.Expert) and as_native(player) is player


def name_of(player: Player) -> str:
    """Give a built-in bot's name as `named` takes it, or the name of a user's function or class."""
    if isinstance(player, BuiltIn) and type(player).__module__.startswith("witchcore."):
        return player._spelled()
    bot = player.function if isinstance(player, Wrapper | Remembering) else player
    return getattr(bot, "__name__", type(bot).__name__)
