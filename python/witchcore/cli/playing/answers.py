"""From what a person types to the moves that it means."""

import difflib
import re
from collections.abc import Sequence

from witchcore._checks import shown
from witchcore._kit.specs.spelling import folded

COMMANDS = {
    "help": "explain this decision and the game",
    "hint": "ask a bot what it would do",
    "table": "draw the table and the choices again",
    "log": "list all that has happened",
    "quit": "save and leave",
}


class UnclearError(Exception):
    """An answer that means no move, or more than one. The message says what to type."""


def moves(answer: str, names: Sequence[str], most: int) -> list[str]:
    """Give the moves among `names` that `answer` means: up to `most`, with commas or spaces between."""
    try:
        return [_move(answer, names)]
    except UnclearError:
        parts = [part for part in (answer.split(",") if "," in answer else answer.split()) if part.strip()]
        # "pick wich" is one move with a typo, not two moves.
        if len(parts) < 2 or ("," not in answer and any(name.startswith(f"{parts[0]} ") for name in names)):
            raise
        if most == 1:
            raise
    if len(parts) > most:
        raise UnclearError(f"That is {len(parts)} choices, and you have {most} to make.")
    return [_move(part.strip(), names) for part in parts]


def _move(answer: str, names: Sequence[str]) -> str:
    if re.fullmatch(r"[0-9]{1,9}", answer):
        # In "3) play 31", a 3 may be meant as the card of "play 3".
        matches = [name for name in names if re.fullmatch(rf"\w+ {int(answer)}", name)]
        matches += [
            name for place, name in enumerate(names, 1) if place == int(answer) and name not in matches
        ]
    else:
        matches = _by_name(folded(answer), names)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UnclearError(f"{shown(answer)} could be {' or '.join(map(repr, matches[:5]))}. Type the name.")
    spellings = {spelling: name for name in [*names, *COMMANDS] for spelling in _spellings(name)}
    close = difflib.get_close_matches(folded(answer)[:100], spellings, n=1)
    advice = (
        f"Did you mean {spellings[close[0]]!r}?" if close else f"Type 1 to {len(names)}, a name, or help."
    )
    raise UnclearError(f"{shown(answer)} is not a choice. {advice}")


def _by_name(typed: str, names: Sequence[str]) -> list[str]:
    exact = [name for name in names if typed in _spellings(name)]
    begun = [name for name in names if any(each.startswith(typed) for each in _spellings(name))]
    return (exact or begun) if typed else []


def _spellings(name: str) -> tuple[str, str]:
    """Give a name whole and without its verb, so that `witch` does for `pick witch`."""
    return folded(name), folded(name.split(" ", 1)[-1])
