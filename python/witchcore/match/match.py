"""`Match`: a game between people and bots, which any application can hold."""

import copy
import itertools
from collections.abc import Mapping
from typing import Any, Self, SupportsIndex

from witchcore._base import checks
from witchcore._base.checks import nearest, shown
from witchcore._base.errors import IllegalActionError, OptionError, RecordError
from witchcore._base.exports import pickled_from
from witchcore._base.frozen import FrozenMap
from witchcore._base.text import joined
from witchcore._core import State, View
from witchcore.bots.analysis import Analysis
from witchcore.bots.names import as_played
from witchcore.core.game import Game
from witchcore.core.players import Bot, as_player
from witchcore.core.table import Table
from witchcore.match import answers, opponents, saves, turns
from witchcore.match.prompt import Event, Prompt
from witchcore.match.wording import LONGEST_NAME, Wording, can_be_names, seat_names
from witchcore.pictures import layout, scene
from witchcore.records import Record
from witchcore.records.record import RulesClasses
from witchcore.rules.narration import News


@pickled_from("witchcore")
class Match:
    """A game in which nothing that is given or raised for one player shows another's secret.

    `players` has the names in seat order, each with a bot, or with `None` for a person. Bots and forced
    moves play on by themselves. Wherever a name only looks on, `None` is an onlooker.
    """

    game: Game[Any]
    #: Each name with `None` for a person, a built-in bot's name, or `"user's bot"`.
    players: Mapping[str, str | None]
    _serials: list[int]
    _known_turns: turns.Turns | None

    def __init__(
        self, game: Game[Any], players: Mapping[str, Bot | None], *, seed: SupportsIndex | None = None
    ) -> None:
        checks.require_game(game)
        self._seat_all(game.new_state(seed), players)
        self._play_on()

    @classmethod
    def from_json(
        cls, text: str | bytes, bots: Mapping[str, Bot | None] | None = None, *, rules: RulesClasses = None
    ) -> Self:
        """Go on with a stored match, or with a record. The text runs no code.

        `bots` gives users' own bots again by name. It can also change who plays any other seat. A game of
        your own needs its class as `rules`.
        """
        match = cls.__new__(cls)
        match._restore(saves.from_json(text, rules), bots)
        return match

    def to_json(self) -> str:
        """Give all that is needed to go on with the same cards. It holds every secret."""
        return self._save().to_json()

    @property
    def waiting(self) -> list[str]:
        """The people who can answer now: in a round of sealed choices, all who have not chosen."""
        return [self._names[seat] for seat in self._turns().asked]

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._state.is_terminal

    @property
    def result(self) -> str | None:
        """Who won and why, in words, or `None` before the end."""
        return self._result(None) if self.is_over else None

    @property
    def seed(self) -> int | None:
        """The seed, which gives away every card, and so is `None` before the end."""
        return self._state.seed if self.is_over else None

    def prompt(self, name: str | None) -> Prompt:
        """Give the news, the table, and any question with its choices."""
        seat = self._viewer(name)
        asked, wording = self._turns().asked, self._wording(seat)
        news = self.log(name, since=max(self._read) if seat is None else self._read[seat])
        if seat is not None and seat in asked:
            return wording.asking(asked[seat].view(seat), news, self._serials[seat])
        view, table = self._sight(seat, self._position(seat))
        sealed = [] if seat is None else self._sealed[seat]
        return Prompt(
            news=tuple(map(str, news)),
            rows=wording.table(table, None if seat is None else view),
            question=self._result(seat) if self.is_over else f"Waiting for {joined(self.waiting)}.",
            notes=(("you have sealed", ", ".join(sealed)),) if sealed else (),
            serial=0 if seat is None else self._serials[seat],
        )

    def answer(self, name: str, text: str, *, serial: int | None = None) -> None:
        """Make the moves that `text` means, and let the bots play on. A bad answer changes nothing.

        With the `serial` of the prompt that it answers, a late or repeated answer is refused too. If a bot
        fails, the answer stands, and the bot is asked again by the next call that needs its move.
        """
        seat = self._seat(name)
        if not isinstance(text, str):
            raise TypeError(f"an answer must be a string, not {shown(text)}")
        if serial not in (None, self._serials[seat]):
            raise IllegalActionError("That answers an earlier question, so nothing was done.")
        if (position := self._turns().asked.get(seat)) is None:
            why = "The game is over" if self.is_over else f"It is the turn of {joined(self.waiting)}"
            raise IllegalActionError(f"{why}, so nothing was done.")
        prompt = self._wording(seat).asking(position.view(seat), ())
        moves, trial = answers.moves(text, prompt), position.clone()
        for move, following in itertools.pairwise(moves):
            trial.apply(move)
            if following not in trial.view(seat).legal_names():
                raise answers.refusal(f"{following!r} is not a choice after {move!r}.", prompt)
        self._known_turns = None
        self._sealed[seat] += moves
        self._read[seat] = len(self._state.history())
        self._serials[seat] += 1
        self._play_on()

    def can_undo(self, name: str) -> bool:
        """Tell whether that person has made a choice that can be taken back."""
        seat = self._seat(name)
        return bool(self._sealed[seat] or self._way_back(seat))

    def undo(self, name: str) -> list[str]:
        """Go back to that person's last choice. Give the other people who must then choose again."""
        seat, losers = self._seat(name), list[str]()
        if self._sealed[seat]:
            self._sealed[seat].pop()
        elif way := self._way_back(seat):
            losers = self._go_back(way)
        else:
            raise IllegalActionError("You have made no choice that could be taken back.")
        self._known_turns = None
        self._serials = [serial + 1 for serial in self._serials]
        return losers

    def view(self, name: str) -> View[Any]:
        """Give the game as that player sees it. For one who is waited for, it is that player's move."""
        seat = self._seat(name)
        return self._turns().asked.get(seat, self._state).view(seat)

    def log(self, name: str | None, *, since: SupportsIndex = 0) -> list[Event]:
        """Give what that player has seen happen after the first `since` steps."""
        seat = self._viewer(name)
        news = News(self._state, seat, start=checks.at_least("since", since, 0), is_public=seat is None)
        wording = self._wording(seat)
        return [wording.event(*entry) for entry in news.entries()]

    def svg(self, name: str | None, *, step: SupportsIndex | None = None, narrow: bool = False) -> str:
        """Draw what that player sees now, or saw after `step` steps. With `narrow`, it fits a phone."""
        seat, game = self._viewer(name), self.game
        if step is None:
            position, movers = self._position(seat), list(self._turns().asked)
        else:
            history = self._state.history()
            steps = history[: checks.integer("step", step, 0, len(history))]
            position, movers = game.new_state(0, chance="manual", history=steps), None
        view, table = self._sight(seat, position)
        plain = zip(self._names, seat_names(game), strict=True)
        names = ["you" * (each == name) if each == number else each for each, number in plain]
        panels = scene.panels(view, names, movers=movers, public=table if seat is None else None)
        return layout.filled(
            layout.in_column(game, seat or 0) if narrow else layout.around_table(game), panels
        )

    def hint(self, name: str, bot: Bot = "mcts") -> Analysis:
        """Give what `bot` thinks of that person's choices. One that cannot analyze gives its move alone."""
        if name not in self.waiting:
            raise IllegalActionError("There is no choice to make now.")
        return opponents.advice(bot, self.view(name))

    def record(self) -> Record:
        """Give the record so far, with the players' names. It shows every hidden card."""
        names = None if self._names == seat_names(self.game) else self._names
        return Record(self.game, self._state.history(), names)

    def close(self) -> None:
        """End any processes that the bots run in."""
        self._bots.close()

    def __repr__(self) -> str:
        return f"<Match of {self.game!r} between {joined(map(repr, self._names))}>"

    def __getstate__(self) -> dict[str, Any]:
        seated = {self._names[seat]: bot for seat, bot in self._given.items()}
        own = {name: bot for name, bot in seated.items() if self.players[name] == saves.USERS_BOT}
        return {"save": self._save()._asdict(), "bots": own}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._restore(saves.Save(**state["save"]), state["bots"])

    def _seat_all(self, state: State[Any], players: Mapping[str, Bot | None]) -> None:
        self.game, self._state = state.game, state
        self._names = _checked_names(players, self.game)
        given = {seat: as_player(bot) for seat, bot in enumerate(players.values()) if bot is not None}
        self._given = dict(zip(given, as_played(list(given.values()), self.game), strict=True))
        self._people = [seat for seat in range(self.game.players) if seat not in self._given]
        self._bots = opponents.Opponents(state, self._given)
        stored = [opponents.stored(self._given.get(seat)) for seat in range(self.game.players)]
        self.players = FrozenMap({name: bot for name, (bot, _) in zip(self._names, stored, strict=True)})
        self._bot_seeds = [seed for _, seed in stored]
        self._sealed: list[list[str]] = [[] for _ in players]
        self._read, self._serials = [0] * len(players), [0] * len(players)
        self._known_turns = None

    def _save(self) -> saves.Save:
        seats = [bot or saves.HUMAN for bot in self.players.values()]
        seeds = self._bot_seeds if any(seed is not None for seed in self._bot_seeds) else None
        progress = copy.deepcopy((self._sealed, self._read, self._serials))
        return saves.Save(self.record(), self._state.seed, seats, seeds, *progress)

    def _restore(self, save: saves.Save, bots: Mapping[str, Bot | None] | None) -> None:
        self._seat_all(save.record.replay(seed=save.seed), opponents.restored(save, bots))
        self._sealed, self._serials = save.sealed or self._sealed, save.serials or self._serials
        if not turns.can_be_sealed(self._state, self._sealed):
            raise RecordError("resume: sealed holds a move that cannot be made")
        # Without `read`, each seat's news begins at its last move.
        last = {actor: step for step, (actor, _) in enumerate(self._state.view(0).events())}
        self._read = save.read or [last.get(seat, 0) for seat in range(self.game.players)]
        if not self.is_over:
            self._play_on()

    def _play_on(self) -> None:
        state = self._state
        while not state.is_terminal:
            seat = state.current_player
            if answered := self._sealed[seat]:
                if (move := answered.pop(0)) in state.legal_names():
                    state.apply(move)
            elif seat in self._given:
                self._bots.move()
            elif turns.is_asked(state, self._people):
                return
            else:
                state.apply(state.legal_actions()[0])
        self._bots.finish()

    def _turns(self) -> turns.Turns:
        if self._known_turns is None and not self.is_over:
            self._play_on()
        if self.is_over:
            return turns.Turns({}, {})
        self._known_turns = self._known_turns or turns.turns(self._state, self._people, self._sealed)
        return self._known_turns

    def _way_back(self, seat: int) -> list[State[Any]]:
        """Give the position before each decision, from that seat's last choice on. It may have made none."""
        way, trial = list[State[Any]](), self._state
        while not (way and trial.current_player == seat and turns.is_asked(trial, self._people)):
            trial = trial.clone()
            try:
                trial.undo()
            except IllegalActionError:
                return []
            way.append(trial)
        return way[::-1]

    def _go_back(self, way: list[State[Any]]) -> list[str]:
        start, history = len(way[0].history()), self._state.history()
        later = [position for position in way[1:] if turns.is_asked(position, self._people)]
        losers = set[int]()
        if all(is_silent for _, is_silent in turns.secrecy(self._state, start)):
            # The round is still sealed, so the others keep their answers, as those before in it do.
            for position in reversed(later):
                self._sealed[position.current_player].insert(0, history[len(position.history())])
        else:
            losers = {each.current_player for each in later} | {n for n in self._people if self._sealed[n]}
            self._sealed = [[] for _ in self._names]
        for _ in way:
            self._state.undo()
        self._bots.rewind()
        self._read = [min(read, start) for read in self._read]
        return [self._names[seat] for seat in sorted(losers - {way[0].current_player})]

    def _position(self, seat: int | None) -> State[Any]:
        """Give the position to show, which for a player in a sealed round has that player's answers in it."""
        asked, answered = self._turns()
        return self._state if seat is None else (answered | asked).get(seat, self._state)

    def _sight(self, seat: int | None, position: State[Any]) -> tuple[View[Any], Table]:
        """Give a view and the table to show. An onlooker's view is seat 0's, for its public parts only."""
        view = position.view(seat or 0)
        if seat is not None:
            return view, view.table
        tables = [position.view(each).table for each in range(self.game.players)]
        return view, self.game.guide().public(tables)

    def _result(self, seat: int | None) -> str:
        guide, view = self.game.guide(), self._state.view(seat or 0)
        return self._wording(seat).named(f"{guide.result(view, seat)} {guide.reason(view)}".rstrip())

    def _wording(self, seat: int | None) -> Wording:
        return Wording(self.game, self._names, seat)

    def _viewer(self, name: str | None) -> int | None:
        return None if name is None else self._seat(name)

    def _seat(self, name: str) -> int:
        if name not in self._names:
            raise OptionError(f"nobody here is called {shown(name)}{nearest(str(name), self._names)}")
        return self._names.index(name)


def _checked_names(players: object, game: Game[Any]) -> tuple[str, ...]:
    if not isinstance(players, Mapping) or not all(isinstance(name, str) for name in players):
        raise TypeError(f"players must map each name to a bot, or to None for a person, not {shown(players)}")
    if len(players) != game.players:
        raise OptionError(f"the game has {game.players} seats, and players has {len(players)} names")
    for name in players:
        if not can_be_names([name]):
            raise OptionError(f"a name has 1 to {LONGEST_NAME} printable characters, unlike {shown(name)}")
    return tuple(players)
