"""One person's side of a game: what they are shown, and what they answer."""

import sys
from typing import Any

from witchcore import State, View
from witchcore.bots.built_in import Analyst
from witchcore.cli import positions
from witchcore.cli.playing import answers
from witchcore.cli.screen import Screen
from witchcore.core.players import Player
from witchcore.rules.narration import News

# On a resumed game, the news would otherwise be the whole of it.
_MAX_FIRST_NEWS = 12
_MAX_HINTED = 6
_ALIASES = {"?": "help", "exit": "quit", "q": "quit"}


class UndoRequested(Exception):
    """A person has typed `undo`."""


def read_line(screen: Screen, prompt: str) -> str:
    """Ask for a line. The end of input raises `EOFError`."""
    screen.write(prompt)
    line = sys.stdin.readline() if sys.stdin else ""
    if not (line and sys.stdin.isatty()):
        # No terminal has echoed the end of the line.
        screen.write("\n")
    if not line:
        raise EOFError
    return line.strip()


class Person:
    """The person in `seat`, who is shown nothing but that seat's view."""

    def __init__(self, state: State[Any], seat: int, adviser: Player, screen: Screen) -> None:
        self.seat = seat
        self.news = News(state, seat)
        self._state, self._adviser, self._screen = state, adviser, screen
        self._guide = state.game.guide()

    def update(self, *, has_just_sat_down: bool) -> None:
        """Show the news, with the table unless the seat's own moves are all that has happened."""
        events = self._state.view(self.seat).events()[self.news.told :]
        if has_just_sat_down or any(actor != self.seat or ";" in text for actor, text in events):
            self.draw_table()
            self.catch_up("What led to this:")
        else:
            self.catch_up()

    def catch_up(self, heading: str = "") -> None:
        """Tell what has happened since the last time, if anything has."""
        is_first, lines = not self.news.told, self.news.lines()
        if is_first and len(lines) > _MAX_FIRST_NEWS:
            lines = [("", "... ('log' has the rest)"), *lines[-_MAX_FIRST_NEWS:]]
        if lines:
            self._screen.plain()
            if heading:
                self._screen.say(heading, "dim")
            self._screen.pairs(lines, "cyan")

    def rewind(self) -> None:
        """Forget the news of steps that have been taken back."""
        told = min(self.news.told, len(self._state.history()))
        self.news = News(self._state, self.seat)
        next(self.news.instalments([told]))

    def draw_table(self) -> None:
        """Draw the table as the seat sees it."""
        view = self._state.view(self.seat)
        self._screen.rule()
        self._screen.pairs(
            [*positions.table_lines(self._guide, view, self.seat), *self._guide.reminders(view)]
        )

    def choose(self) -> list[str]:
        """Ask until the answer is one or more moves, or else raise `UndoRequested` or `EOFError`."""
        view = self._state.view(self.seat)
        assert view.decision is not None
        self._offer(view)
        while True:
            answer = read_line(self._screen, f"seat {self.seat}> ")
            command = _ALIASES.get(answer.lower(), answer.lower())
            if command in answers.COMMANDS:
                self._obey(command, view)
            elif answer:
                try:
                    return answers.moves(answer, self._menu(view), view.decision.remaining)
                except answers.UnclearError as error:
                    self._screen.say(str(error), "yellow")

    def _menu(self, view: View[Any]) -> list[answers.Line]:
        legal, guide = view.legal_names(), self._guide
        return [answers.Line(name, guide.label(view, name), name in legal) for name in guide.menu(view)]

    def _offer(self, view: View[Any]) -> None:
        assert view.decision is not None
        left = view.decision.remaining
        several = f" ({left} to go; you can type several)" if left > 1 else ""
        self._screen.plain()
        if essentials := list(self._guide.essentials(view)):
            self._screen.pairs(essentials)
        self._screen.say(self._guide.question(view) + several, "bold")
        rows = [
            (f"{place:>3}) {label}", self._guide.meaning(view, name))
            for place, (name, label, _) in enumerate(self._menu(view), 1)
        ]
        self._screen.pairs(rows, "")

    def _obey(self, command: str, view: View[Any]) -> None:
        if command == "quit":
            raise EOFError
        if command == "undo":
            raise UndoRequested
        if command == "hint":
            self._hint(view)
            return
        if command == "help":
            self._help(view)
        elif command == "log":
            self._screen.pairs(News(self._state, self.seat).lines(), "cyan")
        else:
            self.draw_table()
        self._offer(view)

    def _hint(self, view: View[Any]) -> None:
        def numbered(name: str) -> str:
            return f"{self._guide.menu(view).index(name) + 1}) {self._guide.label(view, name)}"

        analysis = self._adviser.analyze(view) if isinstance(self._adviser, Analyst) else None
        best = analysis.best if analysis else view.game.actions[view._admit(self._adviser(view))]
        self._screen.say(f"Hint: {numbered(best)}", "green")
        if analysis:
            header, rows = analysis._grid()
            self._screen.table(header, [[numbered(name), *cells] for name, *cells in rows[:_MAX_HINTED]])

    def _help(self, view: View[Any]) -> None:
        for rows in (list(self._guide.glossary()), list(answers.COMMANDS.items())):
            self._screen.plain()
            self._screen.pairs(rows)
        for paragraph in (self._guide.goal, self._guide.explanation(view)):
            self._screen.plain()
            self._screen.say(paragraph)
