"""The package stays thin, and its applications stay clients. import-linter checks the layers themselves."""

import ast
import importlib
import re

import pytest

from api.common import run_python
from support.manual import ROOT, SHOWN

PACKAGE = ROOT / "python" / "witchcore"
APPLICATIONS = ("cli", "web", "adapters", "training")
PUBLIC = [f"witchcore{part}" for part in ("", ".bots", ".pictures", ".reference", ".rules", ".tools")]

ONE_GAME = """
import sys, witchcore as wc
wc.play(wc.load("schoko_hexe"), "random")
files = [getattr(module, "__file__", "") for name, module in sys.modules.items() if "witchcore" in name]
print(sum(len(open(file, "rb").readlines()) for file in files if file.endswith(".py")))
"""


def test_playing_one_game_loads_at_most_4000_lines():
    assert 1000 < int(run_python(ONE_GAME)) <= 4000


def test_the_package_has_at_most_20_parts():
    parts = {path.relative_to(PACKAGE).parts[0].partition(".")[0] for path in PACKAGE.rglob("*.py")}
    assert len({*parts, "_core"}) <= 20


def private_uses(tree):
    """Yield the library's names that the manual does not show, and the private attributes of any object."""
    modules = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name.startswith("witchcore."))
        elif isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "witchcore":
            for alias in node.names:
                modules[alias.asname or alias.name] = path = f"{node.module}.{alias.name}"
                if path.split(".")[1] not in APPLICATIONS and not is_shown(node.module, alias.name):
                    yield path
    own = set(re.findall(r"(?:def |self\.)(\w+)", ast.unparse(tree)))
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            owner = ast.unparse(node.value)
            if modules.get(owner) in PUBLIC and not is_shown(modules[owner], node.attr):
                yield f"{owner}.{node.attr}"
            elif re.match(r"_[a-z]", node.attr) and owner not in ("self", "super()"):
                # Named tuples have these three for everyone.
                yield from {node.attr} - own - {"_asdict", "_make", "_replace"}


def is_shown(module, name):
    is_exported = module in PUBLIC and name in getattr(importlib.import_module(module), "__all__", ())
    return name == "__version__" or (is_exported and name in SHOWN)


@pytest.mark.parametrize("application", APPLICATIONS)
def test_an_application_uses_only_names_that_the_manual_shows(application):
    uses = {
        path.relative_to(PACKAGE).as_posix(): sorted(private_uses(ast.parse(path.read_bytes())))
        for path in (PACKAGE / application).rglob("*.py")
    }
    assert {file: names for file, names in uses.items() if names} == {}
