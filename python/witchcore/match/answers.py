"""From what a player writes to the moves that it means."""

import contextlib
import difflib
import re
from collections.abc import Sequence

from witchcore._base.checks import shown
from witchcore._base.errors import IllegalActionError
from witchcore.core.specs.spelling import folded
from witchcore.match.prompt import Choice, Prompt

_DENIAL = re.compile(r"(?i)\b(not|never|cannot|avoid)\b|n['\u2019]t\b")


class _UnclearError(Exception):
    """An answer that means no move, or more than one."""


def moves(answer: str, prompt: Prompt) -> list[str]:
    """Give the moves that `answer` means: as many as are due at most, with commas or spaces between."""
    try:
        return _moves(answer.strip(), prompt)
    except _UnclearError as error:
        raise refusal(str(error), prompt) from None


def move_in(reply: str, prompt: Prompt) -> str:
    """Give the move in the last line of a reply that may reason first. Of several due, it gives the first."""
    lines = [line for line in re.sub(r"[*`\"#]", "", reply).splitlines() if re.search(r"\w", line)]
    line = (lines or [""])[-1]
    # Only the last clause counts, as in "To draw is risky. Answer: 2) stop."
    clause = re.split(r"[.!?:] ", line.strip())[-1].strip(" .!)'")
    with contextlib.suppress(_UnclearError):
        return _moves(re.sub(r"^\d+\) +", "", clause), prompt)[0]
    # "I will not draw" names the one move that is not meant.
    if len(named := _mentioned(clause, prompt.choices)) == 1 and not _DENIAL.search(clause):
        return named[0]
    raise refusal("The last line must name one choice.", prompt)


def refusal(reason: str, prompt: Prompt) -> IllegalActionError:
    """Make the error for a bad answer, which lists that player's choices."""
    listed = ", ".join(f"{choice.number}) {choice.label}" for choice in prompt.choices)
    error = IllegalActionError(f"{reason} Your choices are {listed}.")
    error.legal = [choice.name for choice in prompt.choices]
    return error


def _mentioned(text: str, choices: Sequence[Choice]) -> list[str]:
    def has(words: str) -> bool:
        spaced = r"[\s_]+".join(map(re.escape, re.split(r"[\s_]", words)))
        return bool(re.search(rf"(?<!\w){spaced}(?!\w)", text, re.IGNORECASE))

    named = [each.name for each in choices if has(each.name) or has(each.label)]
    return named or [each.name for each in choices if re.search(rf"\s{each.number}$", text)]


def _moves(answer: str, prompt: Prompt) -> list[str]:
    try:
        return [_move(answer, prompt)]
    except _UnclearError:
        parts = [part for part in (answer.split(",") if "," in answer else answer.split()) if part.strip()]
        if len(parts) < 2 or prompt.remaining == 1:
            raise
        # "pick wich" is one move with a typo, not two moves.
        if "," not in answer and any(line.name.startswith(f"{parts[0].lower()} ") for line in prompt.menu):
            raise
    if len(parts) > prompt.remaining:
        raise _UnclearError(f"That is {len(parts)} choices, and you have {prompt.remaining} to make.")
    return [_move(part.strip(), prompt) for part in parts]


def _move(answer: str, prompt: Prompt) -> str:
    menu = prompt.menu
    if not re.fullmatch(r"[0-9]{1,9}", answer):
        matches = _by_name(answer, menu)
    elif 1 <= int(answer) <= len(menu):
        matches = [menu[int(answer) - 1]]
    else:
        # No line has this number, so it can only be a card's, as in "play 31".
        matches = [line for line in menu if re.fullmatch(rf"\w+ {int(answer)}", line.name)]
    legal = [line for line in matches if line in prompt.choices]
    if len(legal) == 1:
        return legal[0].name
    if legal:
        raise _UnclearError(
            f"{shown(answer)} could be {' or '.join(repr(line.label) for line in legal[:5])}."
        )
    if matches:
        raise _UnclearError(f"{matches[0].label!r} is not a choice now.")
    spellings = {spelling: line.label for line in prompt.choices for spelling in _spellings(line)}
    close = difflib.get_close_matches(folded(answer)[:100], spellings, n=1)
    advice = f" Did you mean {spellings[close[0]]!r}?" if close else ""
    raise _UnclearError(f"{shown(answer)} is not a choice.{advice}")


def _by_name(answer: str, menu: Sequence[Choice]) -> list[Choice]:
    # A move's own name always works, even if a player's name or another spelling makes a label look like it.
    if same := [line for line in menu if line.name == answer]:
        return same
    typed = folded(answer)
    exact = [line for line in menu if typed in _spellings(line)]
    begun = [line for line in menu if any(each.startswith(typed) for each in _spellings(line))]
    return (exact or begun) if typed else []


def _spellings(line: Choice) -> set[str]:
    """Give its name and its label, whole and without the verb, so that `witch` does for `pick witch`."""
    return {folded(part) for text in (line.name, line.label) for part in (text, text.split(" ", 1)[-1])}
