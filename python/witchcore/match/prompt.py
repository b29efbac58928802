"""What a player is told and asked, as plain text."""

from dataclasses import dataclass
from typing import NamedTuple

from witchcore._base.exports import pickled_from

#: A label, which may be "", and its text.
Row = tuple[str, str]


@pickled_from("witchcore")
class Choice(NamedTuple):
    """A line of a menu: the move's name, what the menu calls it, what it does, and the line's number."""

    name: str
    label: str
    meaning: str
    number: int


@pickled_from("witchcore")
class Event(NamedTuple):
    """What one player did in a row, or with `who` as "", what happened to nobody in particular."""

    #: How many steps the game had taken afterwards.
    step: int
    who: str
    what: str
    sentence: str

    def __str__(self) -> str:
        return self.sentence


@pickled_from("witchcore")
@dataclass(frozen=True, kw_only=True)
class Prompt:
    """All that one player needs for the next answer. `str` gives it as one text."""

    #: A sentence for each thing that has happened since the player's last answer.
    news: tuple[str, ...]
    #: The lines of the table.
    rows: tuple[Row, ...]
    #: What to ask. With nothing to answer, it says who is waited for, or how the game ended.
    question: str
    #: The moves that can be made now.
    choices: tuple[Choice, ...] = ()
    #: Those, and any that only hold their line so that the others keep their numbers.
    menu: tuple[Choice, ...] = ()
    #: How many choices of this kind are due in a row. One answer may make them all.
    remaining: int = 0
    #: What belongs just above the menu, and what to add if the player asks for help.
    notes: tuple[Row, ...] = ()
    explanation: str = ""
    #: Given back with the answer, it lets a late or repeated one be refused.
    serial: int = 0

    @property
    def table(self) -> str:
        """The table in words."""
        return _aligned(self.rows)

    def __str__(self) -> str:
        menu = tuple((f"{choice.number}) {choice.label}", choice.meaning) for choice in self.choices)
        left = f" ({self.remaining} to go)" * (self.remaining > 1)
        asking = [self.question + left, self.explanation, _aligned(menu)]
        asking += ["Answer with a number or a name.\n"] * bool(menu)
        notes = _aligned(tuple(note for note in self.notes if note not in self.rows))
        parts = ["\n".join(self.news), self.table, notes, "\n".join(filter(None, asking))]
        return "\n\n".join(filter(None, parts))


def _aligned(rows: tuple[Row, ...]) -> str:
    width = max((len(label) for label, _ in rows), default=0)
    return "\n".join(f"{label:<{width}}  {text}".rstrip() for label, text in rows)
