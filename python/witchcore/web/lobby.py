"""What can be played, and the games that are open. A request only ever chooses among what is here."""

import dataclasses
import secrets
import threading
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from witchcore import Game, OptionError, bots, games, load
from witchcore.pictures import scene
from witchcore.tools import integer, shown
from witchcore.web.refusals import Refusal
from witchcore.web.sitting import Opponent, Sitting

MAX_OPEN_GAMES = 32
#: The built-in opponents. The first that can play a game is its default.
_BUILT_IN = ("network", "heuristic", "random", "mcts", "expert")


class Lobby:
    """`featured` is the game that the page offers first, and `guests` are the bots that it offers first."""

    def __init__(self, featured: Game[Any] | None = None, guests: Sequence[Opponent] = ()) -> None:
        self._games = {name: load(name) for name in games()}
        if featured:
            self._games[featured.name] = featured
        self._first = featured.name if featured else next(iter(self._games))
        self._guests = guests
        self._sittings: dict[str, Sitting] = {}
        self._lock = threading.Lock()

    def menu(self) -> dict[str, Any]:
        """Give the games with their options, and the games that are open."""
        with self._lock:
            sittings = dict(self._sittings)
        return {
            "games": [_described(game) for game in self._games.values()],
            "first": self._first,
            "open": [
                {"id": key, "caption": sitting.caption, "is_over": sitting.is_over}
                for key, sitting in sittings.items()
            ],
        }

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
        """Give each seat's team, the opponents on offer, and the default for each seat but the person's."""
        names = [opponent.name for opponent in self._opponents(game)]
        wanted = [names.index(guest.name) for guest in self._guests] or [0]
        return {
            "teams": [game.guide().team(seat) for seat in range(game.players)],
            "opponents": names,
            "defaults": [wanted[place % len(wanted)] for place in range(game.players - 1)],
        }

    def open(self, game: Game[Any], seat: int, choices: Sequence[int], seed: int | None) -> str:
        """Start a game, and give its id. `choices` are places in the list of opponents, by seat."""
        seat, offered = integer("seat", seat, 0, game.players - 1), self._opponents(game)
        others = [other for other in range(game.players) if other != seat]
        if len(choices) != len(others):
            raise Refusal(f"The game needs {len(others)} opponents, not {len(choices)}.")
        chosen = [offered[integer("an opponent", choice, 0, len(offered) - 1)] for choice in choices]
        sitting = Sitting(game.new_state(seed), seat, dict(zip(others, chosen, strict=True)))
        key = secrets.token_urlsafe(12)
        with self._lock:
            self._make_room()
            self._sittings[key] = sitting
        return key

    def find(self, key: str) -> Sitting:
        """Give an open game."""
        if sitting := self._sittings.get(key):
            return sitting
        raise Refusal("That game is not open. Games last until the server stops.", HTTPStatus.NOT_FOUND)

    def close(self, key: str) -> None:
        """Forget an open game."""
        with self._lock:
            sitting = self.find(key)
            del self._sittings[key]
        sitting.close()

    def _make_room(self) -> None:
        """Drop the oldest finished game if need be. One in progress is never dropped."""
        if len(self._sittings) < MAX_OPEN_GAMES:
            return
        for key, sitting in self._sittings.items():
            if sitting.is_over:
                self._sittings.pop(key).close()
                return
        message = f"{MAX_OPEN_GAMES} games are in progress. Finish or discard one first."
        raise Refusal(message, HTTPStatus.TOO_MANY_REQUESTS)

    def _opponents(self, game: Game[Any]) -> list[Opponent]:
        names = _BUILT_IN if game.has_heuristic else [name.replace("heuristic", "mcts") for name in _BUILT_IN]
        built_in = [Opponent(name, bots.named(name)) for name in names if _can_play(name, game)]
        return list({opponent.name: opponent for opponent in (*self._guests, *built_in)}.values())


def _can_play(name: str, game: Game[Any]) -> bool:
    """Tell whether a built-in bot plays `game`. Networks are shipped for some options only."""
    try:
        bot = bots.named(name)
        if name == "network":
            bot(game.new_state(0).view())
    except OptionError:
        return False
    return True


def _described(game: Game[Any]) -> dict[str, Any]:
    spec = game.spec
    options = [{**dataclasses.asdict(option), "value": game.options[option.name]} for option in spec.options]
    about = {"name": game.name, "title": game.title, "summary": spec.summary}
    return {**about, "cover": scene.cover(game), "options": options}
