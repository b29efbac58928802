"""Each adapter's library is optional."""

import subprocess
import sys

import pytest

LIBRARIES = {
    "gymnasium": "gymnasium",
    "openspiel": "pyspiel",
    "pettingzoo": "pettingzoo",
    "sb3": "stable_baselines3",
}


def run(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


def test_importing_witchcore_imports_no_library():
    result = run("import sys, witchcore, witchcore.adapters; print(*sys.modules)")
    modules = set(result.stdout.split())
    assert "witchcore.adapters" in modules
    assert not modules & {*LIBRARIES.values(), "torch"}


@pytest.mark.parametrize("extra", LIBRARIES)
def test_an_adapter_without_its_library_names_its_extra(extra):
    # Python takes `None` in `sys.modules` to mean that a module does not exist.
    absent = dict.fromkeys(LIBRARIES.values())
    result = run(f"import sys; sys.modules.update({absent}); import witchcore.adapters.{extra}")
    message = result.stderr.splitlines()[-1]
    assert message.startswith("ModuleNotFoundError")
    assert f'pip install ".[{extra}]"' in message
