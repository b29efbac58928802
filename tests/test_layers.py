"""Imports point one way. `pyproject.toml` has the layers, and `make lint` checks them."""

import graphlib
import shutil
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parent.parent


def packages_above(module):
    parts = module.split(".")
    return {".".join(parts[:end]) for end in range(1, len(parts) + 1)}


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("witchcore", exclude_type_checking_imports=True, cache_dir=None)
    needs = {
        # Importing a module runs the packages above it too, apart from those that have already begun.
        module: {
            run
            for imported in graph.find_modules_directly_imported_by(module)
            for run in packages_above(imported) - packages_above(module)
        }
        for module in graph.modules
    }
    assert "witchcore.game" in needs["witchcore.catalog"]
    graphlib.TopologicalSorter(needs).prepare()


@pytest.mark.parametrize(
    ("file", "line", "complaint"),
    [
        ("_kit/table.py", "import witchcore.cli", "witchcore._kit is not allowed to import witchcore.cli"),
        ("catalog.py", "import witchcore.plots", "catalog is not allowed to import witchcore.plots"),
        ("_games/schoko_hexe/spec.py", "import witchcore._games.witchs_brew", "knows another BROKEN"),
        ("stray.py", "", "- witchcore.stray"),
    ],
)
def test_the_linter_refuses_an_import_against_the_layers(tmp_path, file, line, complaint):
    package = tmp_path / "witchcore"
    shutil.copytree(ROOT / "python" / "witchcore", package, ignore=shutil.ignore_patterns("*.so"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (package / file).open("a") as source:
        print(line, file=source)
    linter = Path(sys.executable).with_name("lint-imports")
    done = subprocess.run([linter, "--no-cache"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert complaint in " ".join(done.stdout.split())
