"""What a user's editor and type checker see."""

import inspect
import subprocess
import sys
from pathlib import Path

import witchcore as wc

ROOT = Path(__file__).parents[2]
EXAMPLES = [ROOT / "examples" / name for name in ("simple_bot.py", "own_search.py")]


def test_a_users_script_passes_a_strict_type_check():
    scripts = [Path(__file__).with_name("typed_script.py"), *EXAMPLES]
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", *scripts],
        capture_output=True,
        text=True,
        cwd=ROOT,
        timeout=600,
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_the_typed_script_runs():
    from api import typed_script

    typed_script.main()


def public_objects():
    for module in (wc, wc.bots, wc.tools):
        for name in module.__all__:
            value = getattr(module, name)
            if inspect.isclass(value) or inspect.isroutine(value) or inspect.ismodule(value):
                yield name, value
            if inspect.isclass(value):
                for member, found in inspect.getmembers(value):
                    is_code = inspect.isroutine(found) or inspect.isdatadescriptor(found)
                    if is_code and not member.startswith("_") and not hasattr(Exception, member):
                        yield f"{name}.{member}", found


def test_every_public_name_has_a_docstring():
    objects = dict(public_objects())
    assert {"load", "State.apply", "View.table", "Game.cards", "Mcts.reset"} <= objects.keys()
    assert [name for name, value in objects.items() if not value.__doc__] == []
