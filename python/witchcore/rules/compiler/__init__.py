"""Compiles a `Rules` class to a program for the machine in the core.

The compiler runs the rules in its head. What does not depend on the state, Python works out there and then,
and for the rest it writes instructions. Each class adds one job to the one before: `Code`, `Scalars`,
`Layouts`, `Flow`, `Heap`, `Cards`, `Containers`, `Items`, `Comparisons`, `Expressions`, `Statements`,
`Comprehensions`, `Calls`, `BuiltIns`, `Questions` and `Primitives`.
"""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

from witchcore._base.errors import RulesError
from witchcore.rules.compiler.assembler import Assembler
from witchcore.rules.compiler.primitives import Primitives
from witchcore.rules.compiler.showing import Showing
from witchcore.rules.compiler.values import Limit, Method, Scope
from witchcore.rules.language import TRUNCATION
from witchcore.rules.setting_up import Beginning, located, quote

_MAX_CARDS = 255
_MAX_PASSES = 48
_FRAMES = 8000
_CHANCE_STEPS = 100_000

_UNSETTLED = (
    "this takes on ever more different values. A variable holds a number or one of a fixed set of "
    "constants, so keep "
    "a list in place of a growing string or tuple."
)


def compile_rules(beginning: Beginning) -> dict[str, Any]:
    """Give the program of a game, ready for JSON. This uses `beginning` up."""
    if (count := sum(map(len, beginning.piles))) > _MAX_CARDS:
        error = RulesError(f"a game can have at most {_MAX_CARDS} cards, not {count}.")
        raise located(error, type(beginning.rules).setup)
    compiler = Primitives(beginning)
    try:
        with _deep_recursion():
            _run_passes(compiler)
        assembler = Assembler(compiler)
        running = assembler.assemble()
    except Limit as limit:
        raise RulesError(quote(compiler.origin, str(limit))) from None
    except RecursionError:
        raise RulesError(quote(compiler.origin, "this is nested too deeply. Split it into steps.")) from None
    rules, showing = beginning.rules, Showing(assembler)
    kinds = {card: kind for kind, card in enumerate(beginning.kinds)}
    piles = [
        {
            "name": pile._name,
            "seen_by": 255 if compiler.is_public(pile) else sum(1 << seat for seat in pile.seen_by),
            "cards": [kinds[card] for card, count in pile._counts.items() for _ in range(count)],
        }
        for pile in beginning.piles
    ]
    return {
        "teams": beginning.teams,
        "actions": beginning.actions,
        "outcomes": [*compiler.outcomes],
        "step_kinds": [*compiler.step_kinds] or ["choice"],
        "endings": [*compiler.endings, *([] if TRUNCATION in compiler.endings else [TRUNCATION])],
        "truncation": compiler.endings.get(TRUNCATION, len(compiler.endings)),
        "payoff_range": rules.payoff_range,
        "max_decisions": rules.max_decisions,
        "max_chance_steps": max(_CHANCE_STEPS, 10 * rules.max_decisions),
        "piles": piles,
        **running,
        **showing.table(),
        "observation": showing.observation(),
    }


def _run_passes(compiler: Primitives) -> None:
    play: Any = type(compiler.rules).play
    for _ in range(_MAX_PASSES):
        compiler.begin()
        compiler.scope, compiler.origin = (
            Scope(0, frozenset(), play),
            (play.__code__.co_filename, play.__code__.co_firstlineno),
        )
        compiler.attempt(lambda: compiler.invoke(Method(compiler.rules, "play"), [], {}), [])
        if compiler.revision is None:
            if compiler.refusal is not None:
                raise RulesError(quote(*compiler.refusal))
            return
    raise RulesError(quote(compiler.revision or compiler.origin, _UNSETTLED))


@contextlib.contextmanager
def _deep_recursion() -> Iterator[None]:
    """Each call and branch of the rules takes a dozen of the compiler's frames."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
