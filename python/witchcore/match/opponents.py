"""The bots of one game with people in it, for the terminal and the browser."""

import io
import sys
import tempfile
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from witchcore._base.errors import BotError, HostError, IllegalActionError
from witchcore._base.text import printable
from witchcore._core import State
from witchcore.bots.programs.pool import log_to
from witchcore.core.players import Player
from witchcore.core.seat import Seat


class Opponents:
    """Gives each seat a copy of its bot. A failure is a `BotError` that gives away no card and no seed."""

    def __init__(self, state: State[Any], seated: Mapping[int, Player]) -> None:
        self._state = state
        self._bots: dict[int, Seat] = {}
        for seat, bot in seated.items():
            with _blaming(seat, is_secret=False):
                self._bots[seat] = Seat(bot)
        self._has_secrets = state.game.guide().has_secrets
        self._are_ready = False

    def move(self) -> None:
        """Make the move of the bot whose turn it is."""
        self._get_ready()
        seat = self._state.current_player
        with _blaming(seat, self._has_secrets):
            self._state.apply(self._bots[seat].move(self._state.view()))

    def rewind(self) -> None:
        """Have the bots go through the game again before they next move, since steps were taken back."""
        self._are_ready = False

    def finish(self) -> None:
        """Tell the bots that want to know how the game ended."""
        self._get_ready()
        for seat, bot in self._bots.items():
            with _blaming(seat, self._has_secrets):
                bot.finish(self._state)

    def close(self) -> None:
        """End any processes that the bots run in."""
        for bot in self._bots.values():
            bot.close()

    def _get_ready(self) -> None:
        if not self._are_ready:
            for seat, bot in self._bots.items():
                with _blaming(seat, self._has_secrets):
                    bot.join(self._state, seat)
            self._are_ready = True


@contextmanager
def _blaming(seat: int, is_secret: bool) -> Iterator[None]:
    """A bot's error, and the last words of its program, may name its cards. They then go to a file."""
    log = io.StringIO()
    token = log_to.set(log if is_secret else None)
    try:
        yield
    except HostError:
        raise
    except (Exception, SystemExit) as error:
        account = _filed(error, log.getvalue()) if is_secret else f"failed: {_in_words(error)}"
        raise BotError(printable(f"The bot in seat {seat} {account}")) from None
    finally:
        log_to.reset(token)
    if said := log.getvalue():
        sys.stderr.write(said)


def _in_words(error: BaseException) -> str:
    kind = "" if isinstance(error, BotError) else f"{type(error).__name__}: "
    return ". ".join([f"{kind}{error}", *getattr(error, "__notes__", ())])


def _filed(error: BaseException, log: str) -> str:
    cause = error.__cause__ or error
    what = "gave no legal move" if isinstance(cause, IllegalActionError) else "failed"
    lines = "".join([log, *traceback.format_exception(error)]).split("\n")
    try:
        with tempfile.NamedTemporaryFile(prefix="witchcore-", suffix=".log", delete=False) as file:
            file.write("\n".join(map(printable, lines)).encode())
    except OSError:
        return f"{what}. The details may show its cards, and no temporary file could take them"
    return f"{what}. The details may show its cards, so they are in {file.name}"
