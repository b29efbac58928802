"""Bots. A bot is any callable from a `View` to the id or name of an action."""

from witchcore.bots.analysis import Analysis, Assessment
from witchcore.bots.batched import Batched
from witchcore.bots.built_in import Bot, Bots, BuiltIn, Heuristic, Mcts, Perfect, Random
from witchcore.bots.compiled import Compiled
from witchcore.bots.expert import Expert
from witchcore.bots.names import named
from witchcore.bots.network import Network
from witchcore.bots.process import Process

__all__ = [
    "Analysis",
    "Assessment",
    "Batched",
    "Bot",
    "Bots",
    "BuiltIn",
    "Compiled",
    "Expert",
    "Heuristic",
    "Mcts",
    "Network",
    "Perfect",
    "Process",
    "Random",
    "named",
]
