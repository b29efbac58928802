"""Importing a library that witchcore does not install by default."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str, user: str) -> Iterator[None]:
    """Turn a module that `user` misses into an error that says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = f'in a checkout of witchcore, run: pip install ".[{extra}]"'
        message = f"{user} needs the module {error.name}; {remedy}"
        raise ModuleNotFoundError(message, name=error.name) from error
