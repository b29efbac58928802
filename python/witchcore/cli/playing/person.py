"""One person's side of a game: what they are shown, and what they answer."""

import difflib
import sys

from witchcore import IllegalActionError, Match, Prompt
from witchcore.bots import Bot
from witchcore.cli.screen import Screen
from witchcore.tools import shown

COMMANDS = {
    "help": "explain this decision and the game",
    "hint": "ask a bot what it would do",
    "table": "draw the table and the choices again",
    "log": "list all that has happened",
    "undo": "go back to your last choice",
    "quit": "save and leave",
}
_ALIASES = {"?": "help", "exit": "quit", "q": "quit"}
# On a resumed game, the news would otherwise be the whole of it.
_MAX_FIRST_NEWS = 12
_MAX_HINTED = 6


class UndoRequested(Exception):
    """A person has typed `undo`."""


def read_line(screen: Screen, prompt: str) -> str:
    """Ask for a line. `quit` and the end of input raise `EOFError`, and `undo` raises `UndoRequested`."""
    screen.write(prompt)
    line = sys.stdin.readline() if sys.stdin else ""
    if not (line and sys.stdin.isatty()):
        # No terminal has echoed the end of the line.
        screen.write("\n")
    word = line.strip().lower()
    command = _ALIASES.get(word, word)
    if not line or command == "quit":
        raise EOFError
    if command == "undo":
        raise UndoRequested
    return command if command in COMMANDS else line.strip()


class Person:
    """The person called `name`, who is shown nothing but what the match gives for that name."""

    def __init__(self, match: Match, name: str, adviser: Bot, screen: Screen) -> None:
        self.name = name
        #: How many steps this person has been told of.
        self.told = 0
        self._match, self._adviser, self._screen = match, adviser, screen

    def update(self, *, has_just_sat_down: bool) -> None:
        """Show the news, with the table unless the person's own moves are all that has happened."""
        view = self._match.view(self.name)
        events = view.events()[self.told :]
        if has_just_sat_down or any(actor != view.seat or ";" in text for actor, text in events):
            self.draw_table()
            self.catch_up("What led to this:")
        else:
            self.catch_up()

    def catch_up(self, heading: str = "") -> None:
        """Tell what has happened since the last time, if anything has."""
        lines = [(event.who, event.what) for event in self._match.log(self.name, since=self.told)]
        if not self.told and len(lines) > _MAX_FIRST_NEWS:
            lines = [("", "... ('log' has the rest)"), *lines[-_MAX_FIRST_NEWS:]]
        self.told = len(self._match.record().steps)
        if lines:
            self._screen.plain()
            if heading:
                self._screen.say(heading, "dim")
            self._screen.pairs(lines, "cyan")

    def draw_table(self) -> None:
        """Draw the table as the person sees it."""
        self._screen.rule()
        self._screen.pairs(self._match.prompt(self.name).rows)

    def answer(self) -> None:
        """Ask until the match takes an answer, or else raise `UndoRequested` or `EOFError`."""
        prompt = self._match.prompt(self.name)
        self._offer(prompt)
        while True:
            line = read_line(self._screen, f"{self.name}> ")
            if line in COMMANDS:
                self._obey(line, prompt)
            elif line:
                try:
                    self._match.answer(self.name, line)
                    return
                except IllegalActionError as error:
                    close = difflib.get_close_matches(line[:100].lower(), COMMANDS, 1, 0.75)
                    advice = close and f"{shown(line)} is not a choice. Did you mean {close[0]!r}?"
                    self._screen.say(advice or str(error), "yellow")

    def _offer(self, prompt: Prompt) -> None:
        self._screen.plain()
        if prompt.notes:
            self._screen.pairs(prompt.notes)
        several = f" ({prompt.remaining} to go; you can type several)" * (prompt.remaining > 1)
        self._screen.say(prompt.question + several, "bold")
        self._screen.pairs([(f"{line.number:>3}) {line.label}", line.meaning) for line in prompt.menu], "")

    def _obey(self, command: str, prompt: Prompt) -> None:
        if command == "hint":
            self._hint(prompt)
            return
        if command == "help":
            self._help(prompt)
        elif command == "log":
            self._screen.pairs([(event.who, event.what) for event in self._match.log(self.name)], "cyan")
        else:
            self.draw_table()
        self._offer(prompt)

    def _hint(self, prompt: Prompt) -> None:
        lines = {choice.name: f"{choice.number}) {choice.label}" for choice in prompt.choices}
        analysis = self._match.hint(self.name, self._adviser)
        self._screen.say(f"Hint: {lines[analysis.best]}", "green")
        if len(analysis) > 1:
            rows = [
                [lines[name], f"{weight:.1%}", "-" if value is None else f"{value:+.3f}"]
                for name, (weight, value) in analysis.items()
            ]
            self._screen.table(["move", "weight", "value"], rows[:_MAX_HINTED])

    def _help(self, prompt: Prompt) -> None:
        guide = self._match.game.guide()
        for rows in (list(guide.glossary()), list(COMMANDS.items())):
            self._screen.plain()
            self._screen.pairs(rows)
        for paragraph in (guide.goal, prompt.explanation):
            self._screen.plain()
            self._screen.say(paragraph)
