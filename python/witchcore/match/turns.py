"""Who is asked. The rules take sealed choices in seat order, and people make them at the same time.

A person further on in such a round is asked at a trial position, where those before have made any move at
all. Nobody sees those moves, so the trial looks to that person just as the real position will.
"""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from witchcore._base.errors import RulesError
from witchcore._core import State
from witchcore.rules.narration import events

# More steps than a round of sealed choices has. Anyone beyond them would be asked in turn.
_LOOKAHEAD = 80
_SAMPLES = 32


class Turns(NamedTuple):
    """Positions by seat: where each person is asked, and where the others' sealed answers show."""

    asked: dict[int, State[Any]]
    answered: dict[int, State[Any]]


def is_asked(state: State[Any], people: Collection[int]) -> bool:
    """Tell whether a person must make the next move.

    An only move plays itself, unless that would show another person that the hand allowed nothing else.
    """
    mover = state.current_player
    if mover not in people or len(state.legal_actions()) > 1:
        return mover in people
    views = (state.view(seat) for seat in people if seat != mover)
    return any(len(view.sample(seed).legal_actions()) > 1 for view in views for seed in range(_SAMPLES))


def turns(state: State[Any], people: Collection[int], sealed: Sequence[Sequence[str]]) -> Turns:
    """Find who can answer at `state`, which waits for a person. `sealed` has each seat's early answers."""
    found = Turns({state.current_player: state}, {})
    if len(people) == 1:
        return found
    positions, were_given = _trial(state, sealed)
    for step, (is_hidden, is_silent) in enumerate(secrecy(positions[-1], len(state.history()))):
        before, seat = positions[step], positions[step].current_player
        if not is_hidden:
            break
        if were_given[step]:
            # The last step of a round reveals the others, which here are only stand-ins.
            found.answered[seat] = positions[step + is_silent]
        elif seat not in found.asked and is_asked(before, people):
            found.asked[seat] = before
        if not is_silent:
            break
    return found


def can_be_sealed(state: State[Any], sealed: Sequence[Sequence[str]]) -> bool:
    """Tell whether each of these early answers will be a legal move in its turn."""
    return not any(sealed) or sum(_trial(state, sealed)[1]) == sum(map(len, sealed))


def secrecy(end: State[Any], start: int) -> Iterator[tuple[bool, bool]]:
    """Tell of each step from `start` on whether only its chooser saw it, and whether it led to nothing."""
    accounts = [events(end, seat)[start:] for seat in range(end.game.players)]
    steps = list(zip(*accounts, strict=True))
    for seen, following in zip(steps, [*steps[1:], None], strict=False):
        actor = seen[0][0]
        others = [text.split("; ") for seat, (_, text) in enumerate(seen) if seat != actor]
        is_hidden = actor >= 0 and all(name != seen[actor][1].split("; ")[0] for name, *_ in others)
        goes_on = following[0][0] >= 0 if following else not end.is_terminal
        yield is_hidden, is_hidden and goes_on and all(len(parts) == 1 for parts in others)


def _trial(state: State[Any], sealed: Sequence[Sequence[str]]) -> tuple[list[State[Any]], list[bool]]:
    """Play on by the early answers, or else by any move. Give each position, and which moves were answers."""
    positions, were_given, answers = [state], list[bool](), list(map(iter, sealed))
    # A fault in a user's rules is reported if the real game gets there.
    with contextlib.suppress(RulesError):
        while len(were_given) < _LOOKAHEAD and not positions[-1].is_terminal:
            trial = positions[-1].clone()
            legal, answer = trial.legal_names(), next(answers[trial.current_player], "")
            trial.apply(answer if answer in legal else legal[0])
            positions.append(trial)
            were_given.append(answer in legal)
    return positions, were_given
