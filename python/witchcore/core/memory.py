"""Finding the objects with a memory behind a callable, so that none is shared or left unreset in silence."""

import functools
import inspect
import types
from collections.abc import Callable, Iterator
from typing import Any

from witchcore._base.exports import pickled_from
from witchcore.core.reads import names_in, variables_of


@pickled_from("witchcore._stored")
class Remembering:
    """A method or a `partial`, with the `reset` of the objects that it is bound to. Copies copy those too."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def reset(self, seed: int) -> None:
        """Pass on the start of a game."""
        for owner in self._owners():
            owner.reset(seed)

    def _finish(self, view: Any) -> None:
        for owner in self._owners():
            if finish := getattr(owner, "_finish", None):
                finish(view)

    def _owners(self) -> list[Any]:
        return list({id(each): each for each in owners(self.function)}.values())

    def __call__(self, view: Any) -> Any:
        """Give the function's move."""
        return self.function(view)

    def __repr__(self) -> str:
        return repr(self.function)


def owners(function: object) -> Iterator[Any]:
    """Give the objects with a `reset` that `function` is, or is bound to."""
    if _has_reset(function):
        yield function
    elif isinstance(function, types.MethodType):
        yield from owners(function.__self__)
    elif isinstance(function, functools.partial):
        yield from owners(function.func)
        for argument in (*function.args, *function.keywords.values()):
            yield from filter(_is_reset_like_a_bot, owners(argument))


def refuse_unreachable(bot: object) -> None:
    """Refuse a bot that has no `reset`, and uses a bot that has one from where no copy can follow."""
    for owner in _hidden(bot, set()):
        kind = type(owner).__name__
        raise TypeError(
            f"this bot uses an instance of {kind} whose reset would never be called, so its memory would "
            "cross seats and games. Give that object or one of its methods as the bot, or an object whose "
            "reset passes the seed on"
        )


def _hidden(holder: object, seen: set[int]) -> Iterator[object]:
    if id(holder) in seen or _has_reset(holder):
        return
    seen.add(id(holder))
    if isinstance(holder, types.MethodType):
        yield from _hidden(holder.__self__, seen)
    elif isinstance(holder, functools.partial):
        for part in (holder.func, *holder.args, *holder.keywords.values()):
            yield from _hidden(part, seen)
    else:
        for value in _held_by(holder):
            yield from filter(_is_reset_like_a_bot, owners(value))
            if callable(value):
                yield from _hidden(value, seen)


def _held_by(holder: object) -> list[Any]:
    """Give a function's variables or an object's attributes, unless its own code sees to the resetting."""
    if isinstance(holder, type | types.ModuleType) or _is_ours(holder):
        return []
    if isinstance(holder, types.FunctionType):
        functions = [holder]
        values = [*variables_of(holder).values(), *(holder.__defaults__ or ())]
        values += (holder.__kwdefaults__ or {}).values()
        # Other modules' functions are libraries, whose insides are their own affair.
        values = [
            each
            for each in values
            if not isinstance(each, types.FunctionType)
            or each.__globals__ is holder.__globals__
            or each is getattr(holder, "__wrapped__", None)
        ]
    else:
        members = (member for base in type(holder).__mro__ for member in vars(base).values())
        functions = [member for member in members if isinstance(member, types.FunctionType)]
        values = list(getattr(holder, "__dict__", {}).values())
    # Playouts reset the bots that they are given.
    return [] if any({"reset", "playouts"} & names_in(each.__code__) for each in functions) else values


def _has_reset(thing: object) -> bool:
    # Our own bots take each seat's luck from the run, and remember nothing unless they were given a memory.
    if isinstance(thing, type | types.ModuleType) or inspect.getattr_static(thing, "reset", None) is None:
        return False
    reset = getattr(thing, "reset", None)
    return callable(reset) and (not _is_ours(reset) or _was_given_memory(reset))


def _was_given_memory(reset: object) -> bool:
    size = getattr(getattr(reset, "__self__", None), "_memory_size", None)
    return bool(size and size())


def _is_ours(thing: object) -> bool:
    return str(getattr(thing, "__module__", "")).startswith("witchcore.")


def _is_reset_like_a_bot(thing: Any) -> bool:
    """Tell a bot's `reset(seed)` from that of a timer, a progress bar or an environment."""
    try:
        signature = inspect.signature(thing.reset)
        signature.bind(0)
    except (TypeError, ValueError):
        return False
    first = next(iter(signature.parameters.values()))
    is_required = first.default is first.empty and first.kind is not first.VAR_POSITIONAL
    return (is_required or first.name == "seed") and not hasattr(thing, "action_space")
