"""The people of a match, taking turns at one keyboard."""

from collections.abc import Callable, Sequence

from witchcore import IllegalActionError, Match
from witchcore.bots import Bot
from witchcore.cli.playing.person import Person, UndoRequested, read_line
from witchcore.cli.screen import Screen

_USERS_BOT = "user's bot"


class Keyboard:
    """Asks each person in turn. `bots` has a bot's name for each seat, or `None` for a person."""

    def __init__(self, match: Match, bots: Sequence[str | None], adviser: Bot, screen: Screen) -> None:
        self._match, self._bots, self._screen = match, bots, screen
        self._guide = match.game.guide()
        people = [name for name, bot in match.players.items() if bot is None]
        self._people = {name: Person(match, name, adviser, screen) for name in people}
        self._holder: Person | None = None
        #: What each person has yet to be told of an `undo`.
        self._notices: dict[str, str] = {}

    def play(self, save: Callable[[], None]) -> None:
        """Play to the end, and call `save` after each answer. If the people leave first, raise `EOFError`."""
        save()
        self._introduce()
        while not self._match.is_over:
            self._ask(self._people[self._match.waiting[0]])
            save()
        self._conclude()

    def _introduce(self) -> None:
        game, screen = self._match.game, self._screen
        screen.say(f"{game.title}: {game.setting}", "bold")
        screen.colors = self._guide.colors
        screen.say(self._guide.goal)
        person = "you" if len(self._people) == 1 else "a person"
        screen.pairs(
            (self._with_team(name), f"{asked if bot == _USERS_BOT else bot} bot" if bot else person)
            for (name, bot), asked in zip(self._match.players.items(), self._bots, strict=True)
        )
        screen.plain(
            "Answer with a number or a name. You can also type help, hint, table, log, undo or quit."
        )

    def _with_team(self, name: str) -> str:
        team = self._guide.team(list(self._match.players).index(name))
        return f"{name} ({team})" if team else name

    def _ask(self, person: Person) -> None:
        is_new = person is not self._holder
        if is_new and not self._hand_over(person):
            return
        notice = self._notices.pop(person.name, "")
        person.update(has_just_sat_down=is_new or bool(notice))
        if notice:
            self._screen.say(notice, "yellow")
        try:
            person.answer()
        except UndoRequested:
            self._undo(person)

    def _undo(self, person: Person) -> None:
        try:
            losers = self._match.undo(person.name)
        except IllegalActionError as error:
            self._screen.say(str(error), "yellow")
            return
        for each in self._people.values():
            each.told = min(each.told, len(self._match.record().steps))
        who = person.name.replace("seat ", "Seat ")
        self._notices |= dict.fromkeys(losers, f"{who} has gone back to before your last choice.")
        self._notices[person.name] = "The game is back at your last choice."

    def _hand_over(self, person: Person) -> bool:
        """Bring `person` to the keyboard, unless the one who is leaving it types `undo`."""
        leaving = self._holder
        try:
            if leaving:
                if self._has_private_news(leaving, person):
                    leaving.catch_up()
                    read_line(self._screen, "Press Enter to hide your cards. ")
                self._screen.clear()
            self._holder = None
            if self._guide.has_secrets and len(self._people) > 1:
                self._screen.say(f"Pass the keyboard to {self._with_team(person.name)}.", "bold")
                read_line(self._screen, "Press Enter when nobody else is looking. ")
        except UndoRequested:
            # Taking it for Enter would show the next person's cards to the one who typed it.
            if leaving:
                self._undo(leaving)
            return False
        self._holder = person
        return True

    def _has_private_news(self, person: Person, other: Person) -> bool:
        mine, theirs = (self._match.view(each.name).events()[person.told :] for each in (person, other))
        return mine != theirs

    def _conclude(self) -> None:
        person = self._holder or next(iter(self._people.values()))
        you = person.name if len(self._people) == 1 else None
        self._screen.rule()
        # The game is over, so every card is shown.
        seat = None if you is None else self._match.view(you).seat
        self._screen.pairs(self._guide.table_lines(self._match.record().replay().table, seat))
        person.catch_up("What led to this:")
        self._screen.plain()
        self._screen.say(self._match.prompt(you).question, "bold green")
        self._screen.plain(f"For the same deal again, add --seed {self._match.seed}")
