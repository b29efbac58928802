"""From what a person types to the moves that it means."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from witchcore.core.specs.spelling import folded
from witchcore.tools import shown

COMMANDS = {
    "help": "explain this decision and the game",
    "hint": "ask a bot what it would do",
    "table": "draw the table and the choices again",
    "log": "list all that has happened",
    "undo": "go back to your last choice",
    "quit": "save and leave",
}


class UnclearError(Exception):
    """An answer that means no move, or more than one. The message says what to type."""


class Line(NamedTuple):
    """One line of a menu: a move's name, what the menu calls it, and whether it can be played now."""

    name: str
    label: str
    is_legal: bool = True


def moves(answer: str, menu: Sequence[Line], most: int) -> list[str]:
    """Give the moves on `menu` that `answer` means: up to `most`, with commas or spaces between."""
    try:
        return [_move(answer, menu)]
    except UnclearError:
        parts = [part for part in (answer.split(",") if "," in answer else answer.split()) if part.strip()]
        if len(parts) < 2 or most == 1:
            raise
        # "pick wich" is one move with a typo, not two moves.
        if "," not in answer and any(line.name.startswith(f"{parts[0]} ") for line in menu):
            raise
    if len(parts) > most:
        raise UnclearError(f"That is {len(parts)} choices, and you have {most} to make.")
    return [_move(part.strip(), menu) for part in parts]


def _move(answer: str, menu: Sequence[Line]) -> str:
    if not re.fullmatch(r"[0-9]{1,9}", answer):
        matches = _by_name(folded(answer), menu)
    elif 1 <= int(answer) <= len(menu):
        matches = [menu[int(answer) - 1]]
    else:
        # No line has this number, so it can only be a card's, as in "play 31".
        matches = [line for line in menu if re.fullmatch(rf"\w+ {int(answer)}", line.name)]
    legal = [line for line in matches if line.is_legal]
    if len(legal) == 1:
        return legal[0].name
    if legal:
        options = " or ".join(repr(line.label) for line in legal[:5])
        raise UnclearError(f"{shown(answer)} could be {options}. Type the name.")
    if matches:
        raise UnclearError(f"{matches[0].label!r} is not a choice now.")
    lines = [*(line for line in menu if line.is_legal), *(Line(word, word) for word in COMMANDS)]
    spellings = {spelling: line.label for line in lines for spelling in _spellings(line)}
    close = difflib.get_close_matches(folded(answer)[:100], spellings, n=1)
    advice = f"Did you mean {spellings[close[0]]!r}?" if close else f"Type 1 to {len(menu)}, a name, or help."
    raise UnclearError(f"{shown(answer)} is not a choice. {advice}")


def _by_name(typed: str, menu: Sequence[Line]) -> list[Line]:
    exact = [line for line in menu if typed in _spellings(line)]
    begun = [line for line in menu if any(each.startswith(typed) for each in _spellings(line))]
    return (exact or begun) if typed else []


def _spellings(line: Line) -> tuple[str, str, str]:
    """Give a name whole, without its verb, so that `witch` does for `pick witch`, and as it is listed."""
    return folded(line.name), folded(line.name.split(" ", 1)[-1]), folded(line.label)
