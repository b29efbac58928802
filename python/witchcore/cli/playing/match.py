"""The turns of a game between people and bots."""

from collections.abc import Sequence
from typing import Any

from witchcore import State
from witchcore.cli import positions
from witchcore.cli.bot_loading import load_bot
from witchcore.cli.playing import saves, undoing
from witchcore.cli.playing.person import Person, UndoRequested, read_line
from witchcore.cli.screen import Screen
from witchcore.core import players
from witchcore.core.players import Player
from witchcore.core.seat import Seat
from witchcore.match.opponents import Opponents


class Match:
    """A game in progress. `seats` has `saves.HUMAN` or a bot's name for each seat."""

    def __init__(
        self,
        state: State[Any],
        seats: Sequence[str],
        adviser: str,
        path: str | None,
        screen: Screen,
        timeout: float | None,
    ) -> None:
        self.seats, self.path, self.timeout = seats, path, timeout
        #: Whether a person has made a move.
        self.has_begun = False
        self._state, self._screen = state, screen
        self._guide = state.game.guide()
        self._people: dict[int, Person] = {}
        bots: dict[int, Player] = {}
        for seat, name in enumerate(seats):
            if name == saves.HUMAN:
                own = Seat(self._loaded(adviser))
                own.begin(state.seed, seat)
                self._people[seat] = Person(state, seat, own.player, screen)
            else:
                bots[seat] = self._loaded(name)
        self._bots = Opponents(state, bots)
        self._at_keyboard: Person | None = None
        #: What each person has yet to be told of an `undo`.
        self._notices: dict[int, str] = {}

    def play(self) -> None:
        """Play to the end. If the people leave first, raise `EOFError`."""
        state = self._state
        self.save()
        self._introduce()
        while not state.is_terminal:
            seat, names = state.current_player, state.legal_names()
            if seat not in self._people:
                self._bots.move()
            elif len(names) == 1:
                state.apply(names[0])
            else:
                self._ask_person(self._people[seat])
            self.save()
        self._bots.finish()
        self._conclude()

    def save(self) -> None:
        """Write the game to its file, if it has one."""
        if self.path is not None:
            saves.write(self.path, self._state, self.seats)

    def _loaded(self, name: str) -> Player:
        bot = load_bot(name, self.timeout)
        # A bot that cannot play this game says so now, and not in the middle of it.
        players.engine_bot(bot, self._state.game)
        return bot

    def _introduce(self) -> None:
        game, screen = self._state.game, self._screen
        screen.say(f"{game.title}: {game.setting}", "bold")
        screen.colors = self._guide.colors
        screen.say(self._guide.goal)
        person = "you" if len(self._people) == 1 else "a person"
        screen.pairs(
            (self._guide.seat_name(seat), person if seat in self._people else f"{name} bot")
            for seat, name in enumerate(self.seats)
        )
        screen.plain(
            "Answer with a number or a name. You can also type help, hint, table, log, undo or quit."
        )

    def _ask_person(self, person: Person) -> None:
        state, is_new = self._state, person is not self._at_keyboard
        if is_new and not self._hand_over(person):
            return
        notice = self._notices.pop(person.seat, "")
        person.update(has_just_sat_down=is_new or bool(notice))
        if notice:
            self._screen.say(notice, "yellow")
        try:
            moves = person.choose()
        except UndoRequested:
            self._undo(person)
            return
        for move in moves:
            if state.current_player != person.seat or move not in state.legal_names():
                self._screen.say(f"{move!r} is no longer a choice, so your answer stops before it.", "yellow")
                break
            state.apply(move)
            self.has_begun = True

    def _undo(self, person: Person) -> None:
        choosers = undoing.take_back(self._state, person.seat)
        if not choosers:
            self._screen.say("You have made no choice that could be taken back.", "yellow")
            return
        self._bots.rewind()
        for seat, each in self._people.items():
            each.rewind()
            if seat in choosers:
                self._notices[seat] = f"Seat {person.seat} has gone back to before your last choice."
        self._notices[person.seat] = "The game is back at your last choice."

    def _hand_over(self, person: Person) -> bool:
        """Bring `person` to the keyboard, unless the one who is leaving it types `undo`."""
        leaving = self._at_keyboard
        try:
            if leaving:
                if self._has_private_news(leaving, person):
                    leaving.catch_up()
                    self._wait("Press Enter to hide your cards. ")
                self._screen.clear()
            self._at_keyboard = None
            if self._guide.has_secrets and len(self._people) > 1:
                self._screen.say(f"Pass the keyboard to {self._guide.seat_name(person.seat)}.", "bold")
                self._wait("Press Enter when nobody else is looking. ")
        except UndoRequested:
            # Taking it for Enter would show the next person's cards to the one who typed it.
            if leaving:
                self._undo(leaving)
            return False
        self._at_keyboard = person
        return True

    def _wait(self, prompt: str) -> None:
        answer = read_line(self._screen, prompt).lower()
        if answer == "quit":
            raise EOFError
        if answer == "undo":
            raise UndoRequested

    def _has_private_news(self, person: Person, other: Person) -> bool:
        mine, theirs = (self._state.view(each.seat).events()[person.news.told :] for each in (person, other))
        return mine != theirs

    def _conclude(self) -> None:
        person = self._at_keyboard or next(iter(self._people.values()))
        you = person.seat if len(self._people) == 1 else None
        self._screen.rule()
        self._screen.pairs(positions.table_lines(self._guide, self._state, you))
        person.catch_up("What led to this:")
        self._screen.plain()
        self._screen.say(self._guide.result(self._state, you), "bold green")
        # Only now, since the seed gives away every hidden card.
        self._screen.plain(f"For the same deal again, add --seed {self._state.seed}")
