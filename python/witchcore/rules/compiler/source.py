"""Finds the syntax tree of a function."""

import ast
import functools
import linecache
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType
from typing import TypeAlias

from witchcore.rules.compiler.values import Refusal

Definition: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension: TypeAlias = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def is_written_out(function: object) -> bool:
    """Tell whether a function is one whose code the compiler reads, and not one of Python's own."""
    return (
        isinstance(function, FunctionType)
        and str(function.__module__).partition(".")[0] not in sys.stdlib_module_names
    )


def definition(function: FunctionType) -> Definition:
    """Give the tree of a function."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    found = [
        node for node in _definitions(text).get((code.co_name, code.co_firstlineno), ()) if _holds(node, code)
    ]
    if not found:
        raise Refusal(
            f"the source of {function.__qualname__} cannot be found, or has changed since it was "
            "imported. Keep "
            "the rules in a file or a notebook's cell, and import them again after an edit."
        )
    return found[-1]


@functools.lru_cache(maxsize=16)
def _definitions(text: str) -> dict[tuple[str, int], list[Definition]]:
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return {}
    found: dict[tuple[str, int], list[Definition]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Lambda):
            found.setdefault(("<lambda>", node.lineno), []).append(node)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found.setdefault(
                (node.name, min(each.lineno for each in [node, *node.decorator_list])), []
            ).append(node)
    return found


def _holds(node: Definition, code: CodeType) -> bool:
    """Tell one lambda from another on the same line."""
    if not isinstance(node, ast.Lambda):
        return True
    columns = [
        column for line, _, column, end in code.co_positions() if line == node.lineno and end and column
    ]
    return all(node.col_offset <= column for column in columns) and (
        node.end_lineno != node.lineno or all(column < (node.end_col_offset or 0) for column in columns)
    )


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Give some nodes and all within them, but for the insides of functions and the targets of
    comprehensions.
    """
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from own_nodes([node.iter, *node.ifs])
        elif not isinstance(node, Definition):
            yield from own_nodes(ast.iter_child_nodes(node))


def body_of(node: Definition) -> list[ast.AST]:
    """Give a function's statements, or a lambda's expression."""
    return [node.body] if isinstance(node, ast.Lambda) else [*node.body]


@functools.lru_cache(maxsize=4096)
def assigned_in(*nodes: ast.AST) -> tuple[str, ...]:
    """Give the names that some code binds."""
    names = []
    for node in own_nodes(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.append(node.id)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.MatchAs) and node.name:
            names.append(node.name)
    return tuple(dict.fromkeys(names))


@functools.lru_cache(maxsize=4096)
def locals_of(node: Definition) -> frozenset[str]:
    """Give a function's parameters and variables."""
    parameters = [each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)]
    return frozenset([*parameters, *assigned_in(*body_of(node))])


@functools.lru_cache(maxsize=4096)
def is_generator(node: Definition) -> bool:
    """Tell whether a function yields."""
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own_nodes(body_of(node)))


def uses(node: ast.AST, name: str) -> int:
    """Count where a name is read."""
    return sum(
        isinstance(each, ast.Name) and each.id == name and isinstance(each.ctx, ast.Load)
        for each in ast.walk(node)
    )
