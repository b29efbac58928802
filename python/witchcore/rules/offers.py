"""Finds `Rules` classes: in a file, or in installed packages by the entry point `witchcore.games`."""

import importlib.metadata
import traceback

from witchcore._base.checks import shown, shown_path
from witchcore._base.errors import OptionError, RulesError
from witchcore.bots.users_code import UsersCode, is_python_file
from witchcore.core.specs.spelling import folded
from witchcore.rules.declaration import require_rules
from witchcore.rules.language import Rules
from witchcore.rules.setting_up import quote

GROUP = "witchcore.games"


def offers() -> dict[str, importlib.metadata.EntryPoint]:
    """Give the entry points by name. None is loaded."""
    return {entry.name: entry for entry in sorted(importlib.metadata.entry_points(group=GROUP), key=str)}


def offered_rules(name: str) -> type[Rules] | None:
    """Load the class that is offered under `name`, or that has this name itself, as a record gives it."""
    for entry in offers().values():
        if folded(name) in (folded(entry.name), folded((entry.attr or "").rpartition(".")[2])):
            try:
                return require_rules(entry.load())
            except Exception as error:
                raise RulesError(
                    f"the installed game {entry.name} ({entry.value}) does not load: {error}"
                ) from error
    return None


def rules_in_file(text: str) -> type[Rules] | None:
    """Run `FILE.py` or `FILE.py:Class`, and give its class. Any other text gives `None`."""
    path, _, name = (text, "", "") if is_python_file(text) else text.rpartition(":")
    if not is_python_file(path):
        return None
    code = UsersCode.read(path)
    try:
        module = code.module()
    except SyntaxError as error:
        raise RulesError(
            quote((error.filename or path, error.lineno or 1), f"SyntaxError: {error.msg}")
        ) from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == code.file), 1)
        raise RulesError(quote((code.file or path, line or 1), f"{type(error).__name__}: {error}")) from error
    found = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Rules) and value is not Rules
    }
    own = {rules: key for key, rules in found.items() if rules.__module__ == module.__name__}
    if name in found or (not name and len(own) == 1):
        return found[name] if name else next(iter(own))
    if name:
        others = f", only {', '.join(found)}" * bool(found)
        raise OptionError(f"{shown_path(path)} has no Rules class {shown(name)}{others}")
    if not own:
        raise OptionError(f"{shown_path(path)} defines no subclass of witchcore.rules.Rules")
    names = [*own.values()]
    example = shown(f"{path}:{names[-1]}")
    raise OptionError(f"{shown_path(path)} has the games {', '.join(names)}; say which, as in {example}")
