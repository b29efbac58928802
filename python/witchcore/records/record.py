"""One saved game."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, SupportsIndex

from witchcore._base import hooks
from witchcore._base.checks import integer, shown
from witchcore._base.errors import IllegalActionError, RecordError, RulesError
from witchcore._base.exports import pickled_from
from witchcore._core import State
from witchcore.core.game import Game
from witchcore.core.players import Bot
from witchcore.records import json_format

Outcome = Literal["won", "drawn", "lost", "forfeited"]

#: What a reader is given to open the records of users' own games.
RulesClasses = type | Sequence[type] | None


@pickled_from("witchcore")
@dataclass(frozen=True, init=False, repr=False)
class Record:
    """A game, finished or not, as the name of every step, chance included.

    Making one plays the steps, so every record is legal; an illegal step raises `RecordError`.
    Records of the same game and steps are equal, whoever played them.
    """

    game: Game[Any]
    steps: tuple[str, ...]
    #: The name in each seat, if the record says who played.
    players: tuple[str, ...] | None = field(compare=False)
    #: The seats whose bots failed in a tournament, and so lost whatever the steps say.
    forfeits: tuple[int, ...] = field(compare=False)

    def __init__(
        self,
        game: Game[Any],
        steps: Iterable[str],
        players: Iterable[str] | None = None,
        forfeits: Iterable[int] = (),
    ) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"game must be a Game, not {shown(game)}")
        if isinstance(steps, str):
            raise TypeError(f"steps must be a sequence of names, not the one string {shown(steps)}")
        object.__setattr__(self, "game", game)
        object.__setattr__(self, "steps", tuple(steps))
        object.__setattr__(self, "players", None if players is None else _names(players, game.players))
        object.__setattr__(self, "forfeits", _seats(forfeits, game.players))
        self._check_steps()

    def replay(
        self,
        *,
        steps: SupportsIndex | None = None,
        seed: SupportsIndex | None = None,
        chance: Literal["auto", "manual"] = "auto",
    ) -> State[Any]:
        """Give the state after the first `steps` steps, or after all of them.

        With `chance="manual"` it stops exactly there. With `"auto"` it goes on to the next decision: by the
        chance steps in the record, or by drawing them from `seed` if there is one. Given the seed of the
        state that was saved, the game goes on as if it had never stopped.
        """
        played = len(self.steps) if steps is None else integer("steps", steps, 0, len(self.steps))
        if seed is None and chance == "auto":
            played = self._end_of_chance(played)
        return self.game.new_state(seed, chance=chance, history=self.steps[:played])

    def outcome(self, player: str) -> Outcome | None:
        """Say how the game ended for `player`, or give `None` if it is not over or they did not play."""
        if not self.players or player not in self.players:
            return None
        end = self._stopped_after(len(self.steps))
        return outcome_of(player, self.players, self.forfeits, end.winners()) if end.is_terminal else None

    def to_json(self) -> str:
        """Give the record as one line of JSON, without a line end."""
        return json_format.encode(self.game, self.steps, self.players, self.forfeits)

    def to_html(self, *, seat: SupportsIndex | None = None, bot: Bot | None = None) -> str:
        """Give one self-contained page that steps through the game.

        With `seat`, the page holds only what that seat saw. With `bot`, each decision shows its analysis.
        """
        return hooks.page(self._stopped_after(len(self.steps)), seat, bot, self.players or (), self.forfeits)

    @classmethod
    def from_json(cls, text: str | bytes, *, rules: RulesClasses = None) -> Record:
        """Read one record. It is safe on text from anyone: it runs no code and opens no file.

        A game of your own needs its class among `rules`, unless a package offers it.
        """
        return cls(*json_format.decode(json_format.parse(text), json_format.classes(rules)))

    def __repr__(self) -> str:
        return f"<Record of {self.game!r}, {len(self.steps)} steps>"

    def __reduce__(self) -> tuple[Any, ...]:
        if self.game.rules_digest:
            # The game's pickle carries its program, which the JSON does not.
            return type(self), (self.game, self.steps, self.players, self.forfeits)
        # The JSON carries versions, so an old pickle is read or refused just as an old file is.
        return type(self).from_json, (self.to_json(),)

    def _stopped_after(self, played: int) -> State[Any]:
        return self.game.new_state(0, chance="manual", history=self.steps[:played])

    def _end_of_chance(self, played: int) -> int:
        """Extend `played` over the recorded chance steps that come next."""
        if played < len(self.steps):
            state = self._stopped_after(played)
            while played < len(self.steps) and state.chance_outcomes():
                state.apply(self.steps[played])
                played += 1
        return played

    def _check_steps(self) -> None:
        for number, step in enumerate(self.steps, 1):
            if not isinstance(step, str):
                raise TypeError(f"step {number} must be a name, not {shown(step)}")
        try:
            self._stopped_after(len(self.steps))
        except RulesError as error:
            # No game gets past a fault of its rules, so the steps or the cards have been changed.
            raise RecordError(f"the rules fail on this game: {json_format.cause_of(error)}") from None
        except IllegalActionError:
            # One call checks a good record. Only a bad one pays for a call a step, to find the place.
            state = self._stopped_after(0)
            for number, step in enumerate(self.steps, 1):
                try:
                    state.apply(step)
                except IllegalActionError as error:
                    raise RecordError(f"step {number}: {error}") from None
            raise


def outcome_of(
    player: str, players: Sequence[str], forfeits: Sequence[int], winners: Sequence[int]
) -> Outcome:
    """Say how a finished game ended for `player`, who may have had several seats."""
    if any(players[seat] == player for seat in forfeits):
        return "forfeited"
    return "won" if any(players[seat] == player for seat in winners) else "lost" if winners else "drawn"


def _names(players: Iterable[str], seats: int) -> tuple[str, ...]:
    names = tuple(players)
    if isinstance(players, str) or not all(isinstance(name, str) for name in names):
        raise TypeError(f"players must be a sequence of names, not {shown(players)}")
    if len(names) != seats:
        raise RecordError(f"players must have a name for each of the {seats} seats, not {len(names)}")
    return names


def _seats(forfeits: Iterable[int], seats: int) -> tuple[int, ...]:
    given = set(forfeits)
    if not given <= set(range(seats)):
        raise RecordError(f"forfeits must be seats from 0 to {seats - 1}, not {shown(forfeits)}")
    return tuple(seat for seat in range(seats) if seat in given)
