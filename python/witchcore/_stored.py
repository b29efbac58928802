"""Where pickles find what has no public name, and what the pickles of earlier releases name.

A pickle names each class and function by its module. New ones name only this module or a public one, by way
of `pickled_from`, so any file can move. The names in `_stored.pyi` and the paths below are kept for good.
"""

import functools
import importlib
import sys
import types
from typing import Any

from witchcore._base.exports import export_lazily

export_lazily(globals())

_GAMES = ("schoko_hexe", "witchs_brew", "tricks_and_wits", "brew_and_fool")
_RUNS = ("intervals", "playouts", "report", "simulation", "standings", "tournament", "trajectories")

#: For each public module, the modules of earlier releases whose contents are now there, or else here.
_OLD_MODULES = {
    "witchcore": [
        *("_arguments", "_frozen", "catalog", "errors", "game", "solution", "vec_env"),
        *("runs", *(f"runs.{name}" for name in _RUNS)),
        *("tables", *(f"tables.{name}" for name in _GAMES)),
    ],
    "witchcore.reference": [f"reference.{name}" for name in ("base", *_GAMES)],
}
#: The classes that are gone, each with the module and name of the one that reads its pickles.
_REPLACED = {
    "_Observation": (__name__, "_Record"),
    "PairsLastTable": ("witchcore", "TricksAndWitsTable"),
}


def _find(public: str, name: str) -> Any:
    for module, today in [_REPLACED[name]] if name in _REPLACED else [(public, name), (__name__, name)]:
        if not name.startswith("__") and hasattr(importlib.import_module(module), today):
            return getattr(sys.modules[module], today)
    raise AttributeError(name)


for _public, _paths in _OLD_MODULES.items():
    for _path in _paths:
        _module = sys.modules[f"witchcore.{_path}"] = types.ModuleType(f"witchcore.{_path}")
        vars(_module)["__getattr__"] = functools.partial(_find, _public)
