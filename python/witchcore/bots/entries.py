"""Finding the bot in what somebody has handed in: a file, or a folder with helpers and data."""

import ast
import inspect
import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from witchcore._base.checks import shown_path
from witchcore._base.errors import BotError
from witchcore._base.files import packing
from witchcore.bots.users_code import is_python_file

# What archives, editors and people leave beside their work.
_CLUTTER = re.compile(
    r"(?i)\..*|~\$.*|.*~|__macosx|__pycache__|__init__\.py|thumbs\.db|desktop\.ini|icon\r"
    r"|(readme|licen[cs]e|requirements)([._-]\w+)*(?<!\.py)"
)
_NO_BOT = re.compile(r"(?i)(tests?(_.*)?|.*_test|setup|conftest)(\.py)?|venv|env|node_modules")
# A script that names its interpreter, and the programs of Linux and macOS.
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_MAIN_STEMS = ("bot", "main")
_DEEPEST = 4


def entries(folder: Path) -> list[Path]:
    """List the files and subfolders of `folder`, but for clutter and the data that its bots name."""
    paths = _contents(folder)
    code = b"".join(_read(path) for path in paths if is_python_file(path.name))
    return [
        path
        for path in paths
        if path.is_dir() or is_python_file(path.name) or not _is_named_in(code, path.name)
    ]


def main_file(entry: Path) -> Path:
    """Give the Python file, network or program that plays for `entry`."""
    if not entry.is_dir():
        if not _can_play(entry):
            entry.stat()
            fault = packing(_read(entry, 512)) or "is no Python file, network or program"
            raise BotError(f"{shown_path(entry)} {fault}")
        return entry
    # An archive is often unpacked into a folder of its own, and code often lies in `src`.
    level = [entry]
    for _ in range(_DEEPEST):
        paths = [path for each in level for path in _contents(each) if not _NO_BOT.fullmatch(path.name)]
        if files := [path for path in paths if _can_play(path)]:
            return _only_main(entry, files)
        level = [path for path in paths if path.is_dir()]
    raise BotError(f"{shown_path(entry)} holds no Python file, network or program")


def bot_name(module: ModuleType, source: bytes) -> str:
    """Name the one bot that `module` defines. What another of its bots uses is taken for a helper."""
    if callable(getattr(module, "bot", None)):
        return "bot"
    uses: dict[str, set[str]] = {}
    for statement in ast.parse(source).body:
        names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        uses |= {name: names - {name} for name in _defined_by(statement)}
    bots = {name: taken for name in uses if (taken := _parameter(vars(module).get(name))) is not None}
    used = {helper for name in bots for helper in _reached(name, uses)}
    found = [name for name in bots if name not in used and not name.startswith("_")]
    found = [name for name in found if bots[name] == "view"] or found
    if not found:
        raise BotError("it defines no bot, which is a function of one view, or a class with such a __call__")
    if len(found) > 1:
        raise BotError(
            f"it defines several bots, {', '.join(found)}; call one 'bot', or add :NAME to the file"
        )
    return found[0]


def _contents(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not _CLUTTER.fullmatch(path.name))


def _read(path: Path, size: int = -1) -> bytes:
    """Give nothing for what cannot be read, which is reported if it has to play."""
    if not (path.is_file() and os.access(path, os.R_OK)):
        return b""
    with path.open("rb") as file:
        return file.read(size)


def _is_named_in(code: bytes, name: str) -> bool:
    return bool(re.search(rb"[\"'/]%b[\"']" % re.escape(os.fsencode(name)), code))


def _can_play(path: Path) -> bool:
    if is_python_file(path.name) or path.suffix == ".safetensors":
        return path.is_file()
    if sys.platform == "win32" and path.suffix.lower() == ".exe":
        return True
    return path.suffix not in (".so", ".o", ".dylib") and _read(path, 4).startswith(_PROGRAM_STARTS)


def _only_main(entry: Path, files: list[Path]) -> Path:
    files = [path for path in files if is_python_file(path.name)] or files
    for stem in (*_MAIN_STEMS, entry.name.lower()):
        if named := [path for path in files if path.stem.lower() == stem]:
            files = named
            break
    imports = b"\n".join(re.findall(rb"(?m)^\s*(?:from|import)\s.*", b"\n".join(map(_read, files))))
    words = set(re.findall(r"\w+", imports.decode(errors="replace")))
    files = [path for path in files if path.stem not in words] or files
    if len(files) > 1:
        listed = ", ".join(str(path.relative_to(entry)) for path in files)
        raise BotError(
            f"{shown_path(entry)} has several files that may be its bot, {listed}; keep one bot.py"
        )
    return files[0]


def _defined_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    targets = statement.targets if isinstance(statement, ast.Assign) else [getattr(statement, "target", None)]
    return [target.id for target in targets if isinstance(target, ast.Name)]


def _reached(name: str, uses: dict[str, set[str]]) -> set[str]:
    """Give all that `name` uses, at any remove."""
    reached = {name}
    while more := {used for each in reached for used in uses.get(each, ())} - reached:
        reached |= more
    return reached - {name}


def _parameter(thing: Any) -> str | None:
    """Name the argument of what can be called with just one, or of a class whose instances can."""
    # A class without a `__call__` of its own shows that of `type`, which is no function.
    is_class = isinstance(thing, type)
    call = thing.__call__ if is_class else thing
    if is_class and not inspect.isfunction(call):
        return None
    try:
        return list(inspect.signature(call).bind(*range(1 + is_class)).arguments)[-1]
    except (TypeError, ValueError):
        return None
