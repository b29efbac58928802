"""The bots of a match: seating them, storing them by name, and asking them for advice."""

import io
import sys
import tempfile
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from witchcore._base.checks import nearest, shown
from witchcore._base.errors import (
    BotError,
    HostError,
    IllegalActionError,
    OptionError,
    RecordError,
    WitchcoreError,
)
from witchcore._base.text import printable
from witchcore._core import State, View
from witchcore.bots.analysis import Analysis
from witchcore.bots.built_in import Analyst, BuiltIn
from witchcore.bots.names import named
from witchcore.bots.networks import shipped
from witchcore.bots.programs.pool import log_to
from witchcore.core.game import Game
from witchcore.core.players import Bot, Player, as_player, engine_bot
from witchcore.core.seat import Seat
from witchcore.match.saves import HUMAN, USERS_BOT, Save


class Opponents:
    """Gives each seat a copy of its bot. A failure is a `BotError` that gives away no card and no seed."""

    def __init__(self, state: State[Any], seated: Mapping[int, Player]) -> None:
        self._state = state
        self._bots: dict[int, Seat] = {}
        for seat, bot in seated.items():
            # A bot that cannot play this game says so now, and not in the middle of it.
            engine_bot(bot, state.game)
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


def opponents_for(game: Game[Any]) -> list[str]:
    """Name the built-in bots that can play `game`. The first is the one to seat by default."""
    is_shipped = bool(shipped(game))
    offered = {"network": is_shipped, "heuristic": game.has_heuristic, "mcts": True, "expert": is_shipped}
    return [*filter(offered.get, offered), "random"]


def stored(bot: Player | None) -> tuple[str | None, int | None]:
    """Give the name and the seed from which a bot can be made again. A person has neither."""
    if isinstance(bot, BuiltIn):
        # A name cannot say everything, such as a network's temperature.
        with suppress(WitchcoreError):
            again = named(bot._spelled())
            if (type(again), again._arguments()) == (type(bot), bot._arguments()):
                return bot._spelled(), bot.seed
    return None if bot is None else USERS_BOT, None


def restored(save: Save, given: Mapping[str, Bot | None] | None) -> dict[str, Bot | None]:
    """Give who plays under each name: as `given`, and otherwise as stored."""
    names, given = save.names, {} if given is None else given
    if not isinstance(given, Mapping):
        raise TypeError(f"bots must map players' names to bots, not {shown(given)}")
    for name in given:
        if name not in names:
            raise OptionError(f"nobody in this match is called {shown(name)}{nearest(str(name), names)}")
    seats = zip(names, save.seats or [HUMAN] * len(names), save.bot_seeds or [None] * len(names), strict=True)
    return {name: given[name] if name in given else _restored(name, bot, seed) for name, bot, seed in seats}


def _restored(name: str, bot: str, seed: int | None) -> Player | None:
    if bot == USERS_BOT:
        raise OptionError(
            f"{shown(name)} was a bot of your own, and stored text runs no code: give it in bots"
        )
    try:
        made = None if bot == HUMAN else named(bot)
    except OptionError as error:
        raise RecordError(f"resume: {error}") from None
    return made if made is None or seed is None else made._reseeded(seed)


def advice(bot: Bot, view: View[Any]) -> Analysis:
    """Give what `bot` thinks. Its luck is fixed, since luck from the game's seed would tell of that seed."""
    seat = Seat(as_player(bot))
    try:
        seat.begin(0, view.seat)
        if isinstance(seat.player, Analyst):
            return seat.player.analyze(view)
        return Analysis([(view.game.actions[view._admit(seat.move(view))], 1.0, None)])
    finally:
        seat.close()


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
