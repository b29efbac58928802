"""Bots. A bot is any callable from a `View` to the id or name of an action."""

from witchcore.bots.batched import Batched
from witchcore.bots.built_in import Bot, Bots, BuiltIn, Heuristic, Mcts, Perfect, Random
from witchcore.bots.compiled import Compiled
from witchcore.bots.names import named
from witchcore.bots.process import Process

__all__ = [
    "Batched",
    "Bot",
    "Bots",
    "BuiltIn",
    "Compiled",
    "Heuristic",
    "Mcts",
    "Perfect",
    "Process",
    "Random",
    "named",
]
