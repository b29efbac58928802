"""Plays one game on the compiled and the plain rules at once."""

import enum
import math
import random
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any

from witchcore._base.errors import RulesError
from witchcore._core import State
from witchcore.core.game import Game
from witchcore.rules import reference
from witchcore.rules.language import Pile, Rules
from witchcore.rules.own.table import OwnTable, field_name
from witchcore.rules.setting_up import is_record, parts_of


def fault(cause: str, history: Sequence[str]) -> RulesError:
    """Give the error for what a check has found."""
    return RulesError(cause + reference.after_steps(list(history)), history)


def play_both(
    game: Game[Any], plain_game: reference.Game, luck: random.Random, legal: set[str], most: int | None
) -> State[Any]:
    """Play at random, for at `most` so many steps, and add the actions that come up to `legal`."""
    state, plain = game.new_state(0, chance="manual"), plain_game.new_state(0, chance="manual")
    for played in range(2**63):
        for what, compiled, as_written in _differences(state, plain):
            cause = f"{what} is {compiled!r:.300} when compiled, and {as_written!r:.300} in plain Python."
            raise fault(cause, state.history())
        if state.is_terminal or played == most:
            break
        names = state.legal_names()
        legal.update(names if state.current_player >= 0 else ())
        # Every outcome is equally likely here, which reaches rare positions sooner.
        name = luck.choice(names)
        # The compiled rules go first, since they stop a loop that plain Python would never leave.
        state.apply(name)
        plain.apply(name)
    return state


def _differences(state: State[Any], plain: reference.State) -> Iterator[tuple[str, object, object]]:
    pairs: list[tuple[str, object, object]] = [
        ("the seat to move", state.current_player, plain.current_player),
        ("the list of legal steps", state.legal_names(), plain.legal_names()),
        ("the list of winners", state.winners(), plain.winners()),
        ("is_truncated", state.is_truncated, plain.is_truncated),
        ("the ending", state.ending, plain.ending),
    ]
    yield from (pair for pair in pairs if pair[1] != pair[2])
    odds = [[odds for _, odds in each.chance_outcomes()] for each in (state, plain)]
    for what, (compiled, as_written) in (("odds", odds), ("returns", (state.returns(), plain.returns()))):
        if not all(map(math.isclose, compiled, as_written)):
            yield f"the list of {what}", compiled, as_written
    if isinstance(table := state._raw_table, OwnTable):
        fields = vars(table)
        for name, value in vars(plain.position).items():
            if field_name(name) in fields and not _is_shown_as(value, fields[field_name(name)]):
                yield f"self.{name}", fields[field_name(name)], value


def _is_shown_as(value: Any, shown: Any, depth: int = 0) -> bool:
    """Tell whether a table's field is what plain Python holds. Functions and the like are not compared."""

    def are_shown_as(values: Any, items: Any) -> bool:
        pairs = zip(values, items, strict=True)
        return len(values) == len(items) and all(_is_shown_as(*pair, depth + 1) for pair in pairs)

    if isinstance(value, enum.Enum):
        return shown in (value.name, value.value)
    if isinstance(value, int | str | None):
        return bool(value == shown or (isinstance(value, int) and str(value) == shown))
    if isinstance(value, Pile):
        return bool(tuple(value) == shown)
    # Objects may point at each other.
    if depth > 6 or isinstance(value, Rules):
        return True
    if isinstance(value, Set):
        return len(value) == len(shown) and all(
            any(_is_shown_as(each, item) for item in shown) for each in value
        )
    if isinstance(value, list | tuple | range):
        return isinstance(shown, tuple) and are_shown_as(value, shown)
    if isinstance(value, Mapping) or (is_record(value) and parts_of(value)):
        return isinstance(shown, dict) and are_shown_as(parts_of(value).values(), shown.values())
    return True
