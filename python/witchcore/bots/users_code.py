"""A user's Python file or module, with the modules that lie beside it.

Two bots may each have a `tuning.py`, and a process has only one `sys.modules`. So a file's own modules are in
there only while its code runs. They keep their real names, by which pickle, dataclasses and Numba find them.
"""

import contextlib
import functools
import importlib
import importlib.util
import json
import os
import re
import sys
import threading
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar, TypeVar

from witchcore._base.errors import BotError
from witchcore._base.exports import pickled_from
from witchcore._base.files import packing

_Result = TypeVar("_Result")
#: The text of each file, by its path from the folder.
_Sources = tuple[tuple[str, bytes], ...]

# We run on these, so a neighbour such as `random.py` does not displace them.
_IN_USE = {"witchcore", "numpy", "rich", "__main__", *(sys.stdlib_module_names & sys.modules.keys())}
# A worker outlives a command, and must not answer the next from what an earlier one has loaded.
_THIS_PROCESS = os.urandom(16)
_LOCK = threading.RLock()


def is_python_file(text: str) -> bool:
    """Tell whether `text` is meant as the path of a Python file."""
    return text.lower().endswith(".py")


class UsersCode:
    """The file or module `main` in `folder`. It travels with its neighbours, so workers need no copy."""

    _running: ClassVar["UsersCode | None"] = None

    def __init__(self, folder: str, main: str, sources: _Sources, sender: bytes) -> None:
        self._arguments = folder, main, sources, sender
        self._folder, self._main = folder, main
        self._sources = {os.path.join(folder, path): text for path, text in sources}
        self.file = os.path.join(folder, main) if is_python_file(main) else None
        self._module: ModuleType | None = None
        #: The names under which we have our own modules, or would have.
        self._names = _module_names([path for path, _ in sources])
        # Ours while other code runs, and the process's while ours does.
        self._path, self._modules = [folder, *sys.path], dict[str, ModuleType]()

    @staticmethod
    def read(origin: str) -> "UsersCode":
        """Read a file, or a module of the current folder, without running any of it."""
        if is_python_file(origin):
            text = Path(origin).expanduser().read_bytes()
            path = Path(origin).expanduser().resolve()
            folder, main = path.parent, path.name if is_python_file(path.name) else Path(origin).name
            sources = _neighbours(folder, text) | {main: text}
        else:
            folder, main = Path.cwd(), origin
            sources = _neighbours(folder, os.fsencode(origin))
        return shared_code(str(folder), main, tuple(sorted(sources.items())), _THIS_PROCESS)

    def source(self) -> bytes:
        """Give the text of the file."""
        return self._sources[self.file or ""]

    def module(self) -> ModuleType:
        """Give the module, which is run at the first call."""
        return self.run(self._load)

    def run(self, function: Callable[..., _Result], *arguments: Any) -> _Result:
        """Call `function` with our folder on the path and our modules in place."""
        with _LOCK:
            outer = UsersCode._running
            if outer is self:
                return function(*arguments)
            if outer:
                outer._swap()
            self._swap()
            UsersCode._running = self
            try:
                return function(*arguments)
            finally:
                UsersCode._running = outer
                self._swap()
                if outer:
                    outer._swap()

    def take_over(self) -> None:
        """Leave our modules in place for good, in a process that runs no other user's code."""
        self._swap()
        UsersCode._running = self

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_code, self._arguments

    def __deepcopy__(self, memo: dict[int, Any]) -> "UsersCode":
        return self

    def _swap(self) -> None:
        modules, taken = sys.modules, {}
        for name in tuple(self._names):
            if name in modules:
                taken[name] = modules.pop(name)
        modules.update(self._modules)
        self._modules = taken
        self._path, sys.path = sys.path, self._path

    def _load(self) -> ModuleType:
        if UsersCode not in sys.meta_path:
            sys.meta_path.insert(sys.meta_path.index(PathFinder), UsersCode)
        if self._module is None:
            importlib.invalidate_caches()
            self._module = self._load_file(self.file) if self.file else importlib.import_module(self._main)
        return self._module

    def _load_file(self, file: str) -> ModuleType:
        name = Path(file).stem
        if name in _IN_USE or not name.isidentifier():
            name = "_bot_" + re.sub(r"\W", "_", name)
        spec = self._spec(name, file)
        self._names.add(name)
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        assert spec.loader
        spec.loader.exec_module(module)
        return module

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """Find the modules of the code that is running, as an entry of `sys.meta_path`."""
        return cls._running._find(name, path) if cls._running else None

    def _find(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """Find `name` if it is ours: in our folder, in one that we put on the path, or in our packages."""
        package, _, last = name.rpartition(".")
        if package and package not in self._names:
            return None
        portions = []
        for entry in sys.path if path is None else path:
            is_ours = bool(package) or entry == self._folder or entry not in self._path
            stem = os.path.join(entry, last)
            files = (os.path.join(stem, "__init__.py"), f"{stem}.py")
            file = next((each for each in files if each in self._sources), None)
            spec = self._spec(name, file) if file else PathFinder.find_spec(name, [entry])
            if spec and spec.loader:
                if is_ours:
                    self._names.add(name)
                return spec if is_ours else None
            if is_ours and (spec or any(each.startswith(stem + os.sep) for each in self._sources)):
                portions.append(stem)
        if not portions:
            return None
        # A folder without `__init__.py` is a package only if there is nothing else of its name.
        self._names.add(name)
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = portions
        return spec

    def _spec(self, name: str, file: str) -> ModuleSpec:
        spec = importlib.util.spec_from_file_location(
            name, file, loader=_Text(name, file, self._sources[file])
        )
        assert spec
        return spec


class _Text(SourceFileLoader):
    """Loads a file as it was when it was read, whatever lies at its path now or on this machine."""

    def __init__(self, name: str, file: str, text: bytes) -> None:
        super().__init__(name, file)
        self._text = text

    def get_code(self, fullname: str) -> CodeType:
        try:
            return compile(self._text, self.path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            if fault := _badly_saved(self._text, error):
                raise BotError(f"{os.path.basename(self.path)} {fault}") from None
            raise


def _badly_saved(text: bytes, error: Exception) -> str | None:
    """Name the cause if it lies in how a file was saved, of which Python reports only a symptom."""
    if packed := packing(text):
        return packed
    if (encoding := json.detect_encoding(text)).startswith(("utf-16", "utf-32")):
        return f"is saved as {encoding[:6].upper()}; save it as UTF-8"
    return "is not saved as UTF-8; save it as that" if "utf-8" in str(error).lower() else None


@pickled_from("witchcore._stored")
@functools.lru_cache(128)
def shared_code(folder: str, main: str, sources: _Sources, sender: bytes) -> UsersCode:
    """Give one object for all the seats and tasks that name this code, so that it is run once."""
    return UsersCode(folder, main, sources, sender)


def _neighbours(folder: Path, text: bytes) -> dict[str, bytes]:
    """Read what `text` may import from `folder`: the files that it names, those that they name, and so on.

    A module whose name is computed is left for the import to find on the disk.
    """
    sources: dict[str, bytes] = {}
    unread, words = _importable(folder), _words(text) | {"__init__"}
    unread = [path for path in unread if path.stem not in {*_IN_USE, "__init__"}]
    while named := [path for path in unread if path.stem in words]:
        unread = [path for path in unread if path.stem not in words]
        for path in named:
            with contextlib.suppress(OSError):
                if path.is_dir():
                    unread += _importable(path)
                elif path.is_file():
                    text = sources[str(path.relative_to(folder))] = path.read_bytes()
                    words |= _words(text)
    return sources


def _importable(folder: Path) -> list[Path]:
    """List the modules and subfolders, without a link that leads back up."""
    with contextlib.suppress(OSError):
        return [
            path
            for path in folder.iterdir()
            if path.suffix == ".py"
            or (not path.suffix and path.is_dir() and not folder.resolve().is_relative_to(path.resolve()))
        ]
    return []


def _words(text: bytes) -> set[str]:
    return set(re.findall(r"\w+", text.decode(errors="replace")))


def _module_names(paths: Sequence[str]) -> set[str]:
    """Name the modules that come before any other of their name, which those in a plain subfolder do not."""
    names = {".".join(Path(path).with_suffix("").parts).removesuffix(".__init__") for path in paths}
    return {name for name in names if name.partition(".")[0] in names} - _IN_USE
