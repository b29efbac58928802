"""Four card games on a fast Rust core: playouts, bots, search and batches for learning."""

from typing import Final

from witchcore import _bridge as _bridge
from witchcore import bots, reference
from witchcore import specs as specs
from witchcore._core import VERSION, State, View
from witchcore._frozen import Decision
from witchcore.catalog import BrewAndFool, SchokoHexe, TricksAndWits, WitchsBrew, games, load
from witchcore.errors import (
    BotError,
    CardFileError,
    IllegalActionError,
    OptionError,
    RecordError,
    RulesError,
    WitchcoreError,
)
from witchcore.game import Game
from witchcore.records import Record, read_records, write_records
from witchcore.runs.playouts import Playouts, play
from witchcore.runs.report import Report
from witchcore.runs.simulation import simulate
from witchcore.runs.standings import Standing, Standings
from witchcore.runs.tournament import tournament
from witchcore.runs.trajectories import Trajectories
from witchcore.solution import Solution, solve
from witchcore.tables import BrewAndFoolTable, SchokoHexeTable, Table, TricksAndWitsTable, WitchsBrewTable
from witchcore.training import train
from witchcore.vec_env import Batch, VecEnv

__version__: Final = VERSION

#: What `current_player` is at a chance step, and at the end.
CHANCE: Final = -1
TERMINAL: Final = -4

__all__ = [
    "CHANCE",
    "TERMINAL",
    "Batch",
    "BotError",
    "BrewAndFool",
    "BrewAndFoolTable",
    "CardFileError",
    "Decision",
    "Game",
    "IllegalActionError",
    "OptionError",
    "Playouts",
    "Record",
    "RecordError",
    "Report",
    "RulesError",
    "SchokoHexe",
    "SchokoHexeTable",
    "Solution",
    "Standing",
    "Standings",
    "State",
    "Table",
    "Trajectories",
    "TricksAndWits",
    "TricksAndWitsTable",
    "VecEnv",
    "View",
    "WitchcoreError",
    "WitchsBrew",
    "WitchsBrewTable",
    "bots",
    "games",
    "load",
    "play",
    "read_records",
    "reference",
    "simulate",
    "solve",
    "tournament",
    "train",
    "write_records",
]
