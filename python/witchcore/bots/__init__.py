"""Bots. A bot is any callable from a `View` to the id or name of an action."""

from witchcore.bots.built_in import Bot, Bots, BuiltIn, Heuristic, Mcts, Perfect, Random
from witchcore.bots.names import named

__all__ = ["Bot", "Bots", "BuiltIn", "Heuristic", "Mcts", "Perfect", "Random", "named"]
