"""Modules that offer names from elsewhere, and the module by which a pickle names a thing."""

import ast
import importlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

_Named = TypeVar("_Named", bound=Callable[..., Any])


def export_lazily(namespace: dict[str, Any]) -> None:
    """Give a module the names that its `.pyi` file imports as themselves, each loaded at its first use."""
    module, stub = namespace["__name__"], Path(namespace["__file__"]).with_suffix(".pyi")
    homes = {
        alias.name: node.module or ""
        for node in ast.parse(stub.read_bytes()).body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.asname == alias.name
    }

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        if homes[name] == module:
            namespace[name] = importlib.import_module(f"{module}.{name}")
        else:
            namespace[name] = getattr(importlib.import_module(homes[name]), name)
        if inspect.isfunction(namespace[name]) and "._" not in module:
            # Users get a function only from here. A class may reach them earlier, and needs the decorator.
            pickled_from(module)(namespace[name])
        return namespace[name]

    namespace.update(__all__=sorted(homes), __getattr__=load, __dir__=lambda: sorted({*namespace, *homes}))


def pickled_from(module: str) -> Callable[[_Named], _Named]:
    """Have pickles look for a class or function in `module`, which offers it, so that its file can move."""

    def rename(thing: _Named) -> _Named:
        thing.__module__ = module
        return thing

    return rename
