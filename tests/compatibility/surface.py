"""The public surface as text. Run this file to rewrite `surface.txt` after adding to it on purpose."""

import contextlib
import dataclasses
import hashlib
import inspect
import io
import itertools
import json
import re
from pathlib import Path

import support
import witchcore as wc
from support.manual import SHOWN
from witchcore.adapters import gymnasium, openspiel, pettingzoo
from witchcore.cli import main
from witchcore.cli.commands import COMMANDS
from witchcore.core import native

PINNED = Path(__file__).with_name("surface.txt")
#: A member that the manual has once shown stays pinned, whatever the manual shows later.
KEPT = {line.partition("(")[0] for line in PINNED.read_text().splitlines()}
#: The manual shows no call of these classes.
MADE_FOR_YOU = (wc.Game, wc.Standings, wc.bots.Analysis, wc.bots.BuiltIn, wc.reference.State, wc.tools.Guide)


def signature(function):
    """Spell the parameters without their annotations, which are free to get more exact."""
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def members(name, cls):
    is_record = issubclass(cls, tuple) or dataclasses.is_dataclass(cls)
    if is_record:
        fields = cls._fields if issubclass(cls, tuple) else [field.name for field in dataclasses.fields(cls)]
        yield f"{name} has {', '.join(field for field in fields if not field.startswith('_'))}"
    # What a class inherits from a private base is listed with the class.
    private = itertools.takewhile(lambda base: base.__module__ == native.__name__, cls.__mro__[1:])
    own = {member for each in (cls, *private) for member in vars(each)}
    # Annotations declare what instances have.
    declared = set() if is_record else set(inspect.get_annotations(cls))
    for member in sorted(each for each in own | declared if each == "__init__" or not each.startswith("_")):
        if member != "__init__" and member not in SHOWN and f"{name}.{member}" not in KEPT:
            continue
        if not hasattr(cls, member):
            yield from [f"{name}.{member}"] * (member in declared)
            continue
        value = getattr(cls, member)
        if (
            member == "__init__"
            and (cls in MADE_FOR_YOU or dataclasses.is_dataclass(cls))
            and cls is not wc.Record
        ):
            continue
        yield f"{name}.{member}{signature(value) if inspect.isroutine(value) else ''}"


def names():
    exported = [(f"wc.{name}", getattr(wc, name)) for name in wc.__all__]
    for part in ("bots", "tools", "rules", "pictures", "training"):
        module = getattr(wc, part)
        exported += [(f"wc.{part}.{name}", getattr(module, name)) for name in module.__all__]
    exported += [("wc.reference.load", wc.reference.load), ("wc.reference.State", wc.reference.State)]
    classes = [wc.reference.load(name).rules for name in wc.games(installed=False)]
    exported += [(f"wc.reference.{cls.__name__}", cls) for cls in classes]
    exported += [("gymnasium.env", gymnasium.env), ("gymnasium.vector_env", gymnasium.vector_env)]
    exported += [("pettingzoo.env", pettingzoo.env), ("openspiel.register", openspiel.register)]
    for name, value in exported:
        if isinstance(value, type):
            yield f"class {name}"
            yield from members(name, value)
        elif inspect.isroutine(value):
            yield f"{name}{signature(value)}"
        else:
            yield f"{name} = {value}" if isinstance(value, int) else name


def flags():
    for command in COMMANDS:
        with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
            main([command, "--help"])
        long_flags = sorted(
            set(re.findall(r"--[a-z-]+", printed.getvalue().partition("\n\n")[0])) | {"--help"}
        )
        yield f"witchcore {command} {' '.join(long_flags)}"


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def games():
    for name in wc.games():
        game = wc.load(name)
        yield f"{name} options {dict(game.options)}, rules version {game.rules_version}"
        yield f"{name} actions {', '.join(game.actions)}"
        yield f"{name} outcomes {', '.join(game.outcomes)}"
        yield f"{name} decisions {', '.join(game.decision_kinds)}"
    for config in support.CONFIGS:
        game, name = wc.load(config[0], **config[1]), support.config_id(config)
        cards = game.cards | {"sources": None}
        yield f"{name} ids {digest([game.actions, game.outcomes])}, cards {digest(cards)}"
        fields = [f"{field}{list(shape)}" for field, (_, shape) in game.observation_layout.items()]
        yield f"{name} layout {' '.join(fields)}"
        for seed in (0, 1, 2**64 - 1):
            history = wc.play(game, "random", seed=seed, start=seed % 7).history()
            middle = game.new_state(chance="manual", history=history[: len(history) // 2])
            seen = [middle.view(seat).observation().tolist() for seat in range(game.players)]
            yield f"{name} seed {seed}: {len(history)} steps {digest(history)}, observed {digest(seen)}"


def lines():
    return [*names(), *flags(), *games()]


if __name__ == "__main__":
    PINNED.write_text("\n".join(lines()) + "\n")
