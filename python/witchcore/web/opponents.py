"""The bots of one game, in their seats."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, NamedTuple

from witchcore._core import State
from witchcore.runs import players
from witchcore.web.refusals import Refusal


class Opponent(NamedTuple):
    """A bot, and the name that the page shows for it."""

    name: str
    player: players.Player


class Opponents:
    """Gives each seat a copy of its bot. A bot's failure is a `Refusal`."""

    def __init__(self, state: State[Any], seated: Mapping[int, Opponent]) -> None:
        self._state = state
        self._bots: dict[int, players.Player] = {}
        for seat, opponent in seated.items():
            with _blaming(seat):
                self._bots[seat] = players.own_copy(opponent.player)
        self._are_ready = False

    def move(self) -> None:
        """Make the move of the bot whose turn it is."""
        self._get_ready()
        seat = self._state.current_player
        with _blaming(seat):
            self._state.apply(self._bots[seat](self._state.view()))

    def forget(self) -> None:
        """Have the bots begin again before they next move, since what they remember has been taken back."""
        self._are_ready = False

    def finish(self) -> None:
        """Tell the bots that want to know how the game ended."""
        self._get_ready()
        for seat, bot in self._bots.items():
            if finish := getattr(bot, "_finish", None):
                with _blaming(seat):
                    finish(self._state.view(seat))

    def close(self) -> None:
        """End any processes that the bots run in."""
        for bot in self._bots.values():
            if close := getattr(bot, "_close", None):
                close()

    def _get_ready(self) -> None:
        if not self._are_ready:
            for seat, bot in self._bots.items():
                with _blaming(seat):
                    players.reset(bot, self._state.seed, seat)
            self._are_ready = True


@contextmanager
def _blaming(seat: int) -> Iterator[None]:
    """Keep a bot's error on the terminal, since it may name the cards in the bot's hand."""
    try:
        yield
    except (Exception, SystemExit) as error:
        failure = f"The bot in seat {seat} failed"
        logging.getLogger(__name__).error("%s: %s: %s", failure, type(error).__name__, error)
        raise Refusal(f"{failure}. The terminal says why.", HTTPStatus.INTERNAL_SERVER_ERROR) from error
