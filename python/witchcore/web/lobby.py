"""What can be played, and the tables that are open. A request only ever chooses among what is here."""

import dataclasses
import logging
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from witchcore import Game, Match, OptionError, RecordError, WitchcoreError, games, load, pictures
from witchcore.bots import Bot
from witchcore.tools import integer, opponents_for, shown
from witchcore.web import pages
from witchcore.web.refusals import NO_SUCH_LINK, Refusal
from witchcore.web.store import Link, Row, Store
from witchcore.web.table import Table

_LOG = logging.getLogger(__name__)

MAX_TABLES = 32
# A bot is named by the end of its file's name, with room for the number of its seat.
_LONGEST_BOT_NAME = 36

#: A person's name, which may be blank, or a place in the list of opponents.
Sitter = str | int


class Lobby:
    """`featured` is the game that the page offers first, and `guests` are the bots that it offers first.

    `rules` is the class of a featured game that comes from a file.
    """

    def __init__(
        self, store: Store, featured: Game[Any] | None, guests: Mapping[str, Bot], rules: type | None = None
    ) -> None:
        self._games: dict[str, Game[Any]] = {}
        for name in games():
            try:
                self._games[name] = load(name)
            except WitchcoreError as error:
                _LOG.warning("The installed game %s is left out: %s", name, error)
        if featured:
            self._games[featured.name] = featured
        self._first = featured.name if featured else next(iter(self._games))
        self._store, self._guests, self._rules = store, guests, rules
        self._tables: dict[int, Table] = {}
        self._lock = threading.Lock()

    def menu(self) -> dict[str, Any]:
        """Give the games with their options, and the tables with their links."""
        offered = [_described(game) for game in self._games.values()]
        return {"games": offered, "first": self._first, "open": self._store.listing()}

    def game(self, name: str, options: Mapping[str, object]) -> Game[Any]:
        """Give a game with these options changed."""
        if name not in self._games:
            raise Refusal(f"There is no game {shown(name)}.")
        # `replace` would also take `cards`, which can be a path.
        if unknown := [option for option in options if option not in self._games[name].options]:
            raise Refusal(f"{name} has no option {shown(unknown[0])}.")
        try:
            return self._games[name].replace(**options)
        except TypeError as error:
            raise Refusal(str(error)) from error

    def seats(self, game: Game[Any]) -> dict[str, Any]:
        """Give each seat's team, the opponents on offer, and the default opponent for each seat."""
        return {
            "teams": [game.guide().team(seat) for seat in range(game.players)],
            "opponents": list(self._opponents(game)),
            "defaults": [(seat - 1) % (len(self._guests) or 1) for seat in range(game.players)],
        }

    def open(self, game: Game[Any], sitters: Sequence[Sitter], seed: int | None) -> dict[str, Any]:
        """Start a game, and give its table as the menu lists it."""
        if len(sitters) != game.players:
            raise Refusal(f"The game has {game.players} seats, not {len(sitters)}.")
        offered = self._opponents(game)
        chosen = {
            seat: list(offered)[integer("an opponent", sitter, 0, len(offered) - 1)]
            for seat, sitter in enumerate(sitters)
            if isinstance(sitter, int)
        }
        if len(chosen) == game.players:
            raise Refusal("At least one seat must be a person's.")
        names = _names(sitters, chosen)
        players = {name: offered[chosen[seat]] if seat in chosen else None for seat, name in enumerate(names)}
        match = Match(game, players, seed=seed)
        match.close()
        with self._lock:
            self._make_room()
            bots = {names[seat]: bot for seat, bot in chosen.items()}
            row = Row(match.to_json(), match.is_over)
            number = self._store.add(f"{game.title}: {game.setting}", bots, row, pages.people(match))
        return next(table for table in self._store.listing() if table["id"] == number)

    def link(self, key: str) -> Link:
        """Tell whose link a key is."""
        if link := self._store.link(key):
            return link
        raise Refusal(NO_SUCH_LINK, HTTPStatus.NOT_FOUND)

    def table(self, number: int) -> Table:
        """Give the table that a link leads to."""
        return self._tables.setdefault(number, Table(self._store, number, self._revived))

    def close(self, number: int) -> None:
        """Discard a table."""
        self._store.remove(number)
        if table := self._tables.pop(number, None):
            table.close()

    def _make_room(self) -> None:
        """Drop the oldest finished game if need be. One in progress is never dropped."""
        tables = self._store.listing()
        if len(tables) < MAX_TABLES:
            return
        if not (finished := [table["id"] for table in tables if table["is_over"]]):
            message = f"{MAX_TABLES} games are in progress. Finish or discard one first."
            raise Refusal(message, HTTPStatus.TOO_MANY_REQUESTS)
        self.close(finished[-1])

    def _opponents(self, game: Game[Any]) -> dict[str, Bot]:
        built_in = {name: name for name in opponents_for(game) if name not in self._guests}
        return {**self._guests, **built_in}

    def _revived(self, text: str, chosen: dict[str, str]) -> Match:
        guests = {name: self._guests[bot] for name, bot in chosen.items() if bot in self._guests}
        try:
            return Match.from_json(text, guests, rules=self._rules)
        except (RecordError, OptionError) as error:
            # The cause may quote a hidden card.
            _LOG.error("A table with the bots %s: %s", list(chosen.values()), error)
            fault = (
                "is damaged, or needs other rules"
                if isinstance(error, RecordError)
                else "needs a bot that --bots must name again"
            )
            message = f"This table's stored game {fault}. The host's terminal says more."
            raise Refusal(message, HTTPStatus.SERVICE_UNAVAILABLE) from None


def _names(sitters: Sequence[Sitter], bots: Mapping[int, str]) -> list[str]:
    """Name each seat. Bots of one kind are told apart by their seats' numbers."""
    names = [
        bots[seat][-_LONGEST_BOT_NAME:] if seat in bots else " ".join(str(sitter).split()) or f"seat {seat}"
        for seat, sitter in enumerate(sitters)
    ]
    uses = Counter(names)
    names = [
        f"{name} #{seat}" if seat in bots and uses[name] > 1 else name for seat, name in enumerate(names)
    ]
    # The news calls its reader "you".
    taken = Counter(["you", *(name.casefold() for name in names)])
    if repeated := [name for name in names if taken[name.casefold()] > 1]:
        raise Refusal(f"The name {shown(repeated[0])} would be mistaken for another player's.")
    return names


def _described(game: Game[Any]) -> dict[str, Any]:
    spec = game.spec
    options = [{**dataclasses.asdict(option), "value": game.options[option.name]} for option in spec.options]
    about = {"name": game.name, "title": game.title, "summary": spec.summary}
    return {**about, "cover": pictures.cover(game), "options": options}
