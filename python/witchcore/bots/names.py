"""Built-in bots by name."""

from witchcore import _checks
from witchcore.bots.built_in import MAX_ITERATIONS, BuiltIn, Heuristic, Mcts, Perfect, Random
from witchcore.bots.expert import Expert
from witchcore.bots.network import Network
from witchcore.errors import OptionError

NAMES = "random, heuristic, mcts, mcts:ITERATIONS, network, network:FILE, expert, expert:FILE"


def named(name: str) -> BuiltIn:
    """Give a built-in bot: `"random"`, `"heuristic"`, `"mcts"`, `"network"`, `"expert"` or `"perfect"`.

    Three take an argument: `"mcts:ITERATIONS"`, `"network:FILE"` and `"expert:FILE"`.
    """
    if not isinstance(name, str):
        raise TypeError(f"a bot's name must be a string, not {_checks.shown(name)}")
    bots = {bot._policy: bot for bot in (Random, Heuristic, Mcts, Network, Expert, Perfect)}
    policy, colon, argument = name.strip().partition(":")
    policy = policy.lower()
    if policy == "mcts" and colon:
        if not (argument.isascii() and argument.isdecimal() and len(argument) < 20):
            allowed = f"1 to {MAX_ITERATIONS} iterations, as in 'mcts:5000'"
            raise OptionError(f"mcts takes {allowed}, not {_checks.shown(argument)}")
        return Mcts(int(argument))
    if policy in ("network", "expert") and argument:
        return Network(argument) if policy == "network" else Expert(network=argument)
    if colon or policy not in bots:
        raise OptionError(
            f"there is no bot {_checks.shown(name)}, only {NAMES} and perfect{_checks.nearest(policy, bots)}"
        )
    return bots[policy]()
