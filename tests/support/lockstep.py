"""Plays compiled rules beside CPython, which runs the same class with nothing in between."""

import enum
import linecache
import random
import runpy
import textwrap
from pathlib import Path

import witchcore as wc
from witchcore.rules import Payoffs, Pile
from witchcore.rules.language import Step
from witchcore.rules.setting_up import set_up


def define(text, name="Game"):
    """Give a class from its source, which is kept as a notebook keeps a cell's."""
    text = textwrap.dedent(text)
    file = f"<rules {hash(text):x}>"
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    names = {"__name__": "written_rules"}
    exec("from witchcore.rules import *", names)
    exec(compile(text, file, "exec"), names)
    return names[name]


def shown(value):
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, set | frozenset):
        return frozenset(value)
    if isinstance(value, dict):
        return {key: shown(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range | Pile):
        return tuple(map(shown, value))
    return {key: shown(item) for key, item in vars(value).items()} if hasattr(value, "__dict__") else value


def play_both(rules, game, seed):
    """Play one random game, and tell whether it got to its end. If CPython raises, so must the machine."""
    beginning, luck = set_up(rules, game.options, rules.cards), random.Random(seed)
    steps, state = beginning.rules.play(), game.new_state(0, chance="manual")
    step = Step(*steps.send(None))
    while True:
        assert state.current_player == step.seat
        assert sorted(state.legal_names()) == sorted(step.names)
        if step.weights:
            odds = {game.outcomes[outcome]: odds for outcome, odds in state.chance_outcomes()}
            assert odds == {
                name: weight / sum(step.weights)
                for name, weight in zip(step.names, step.weights, strict=True)
            }
        same_tables(beginning, state)
        name = luck.choice(sorted(step.names))
        try:
            step = Step(*steps.send(name))
        except StopIteration as stop:
            result = stop.value
            break
        except Exception as error:
            try:
                state.apply(name)
            except wc.RulesError:
                return False
            # Not pytest's own failure, which the soak's workers cannot send back.
            raise AssertionError("the machine plays on where CPython raises") from error
        state.apply(name)
    state.apply(name)
    same_tables(beginning, state)
    same_ending(result, state)
    return True


def same_tables(beginning, state):
    table = state.table
    for name in beginning.state:
        if not name.startswith("_"):
            plain, compiled = shown(getattr(beginning.rules, name)), getattr(table, name)
            assert plain == (frozenset(compiled) if isinstance(plain, frozenset) else compiled), (
                name,
                plain,
                compiled,
            )


def same_ending(result, state):
    assert state.is_terminal
    assert state.ending == (result.why or "end")
    if isinstance(result, Payoffs):
        assert list(state.returns()) == list(result.payoffs)
    else:
        seats = [result.seats] if isinstance(result.seats, int) else result.seats or []
        assert list(state.winners()) == sorted({*seats})


def example(file, name):
    return runpy.run_path(str(Path(__file__).parents[2] / "examples" / file))[name]
