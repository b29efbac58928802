"""Built-in bots by name."""

from witchcore import _checks
from witchcore.bots.built_in import MAX_ITERATIONS, BuiltIn, Heuristic, Mcts, Perfect, Random
from witchcore.errors import OptionError


def named(name: str) -> BuiltIn:
    """Give the built-in bot `"random"`, `"heuristic"`, `"mcts"`, `"mcts:ITERATIONS"` or `"perfect"`."""
    if not isinstance(name, str):
        raise TypeError(f"a bot's name must be a string, not {_checks.shown(name)}")
    bots = {bot._policy: bot for bot in (Random, Heuristic, Mcts, Perfect)}
    policy, colon, iterations = name.strip().lower().partition(":")
    if policy == "mcts" and colon:
        if not (iterations.isascii() and iterations.isdecimal() and len(iterations) < 20):
            allowed = f"1 to {MAX_ITERATIONS} iterations, as in 'mcts:5000'"
            raise OptionError(f"mcts takes {allowed}, not {_checks.shown(iterations)}")
        return Mcts(int(iterations))
    if colon or policy not in bots:
        allowed = "random, heuristic, mcts, mcts:ITERATIONS and perfect"
        raise OptionError(
            f"there is no bot {_checks.shown(name)}, only {allowed}{_checks.nearest(policy, bots)}"
        )
    return bots[policy]()
