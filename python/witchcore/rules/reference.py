"""Runs rules in plain Python.

`Rules.play` is a coroutine, which yields each `Step` and is sent the name that was chosen. A coroutine cannot
be copied, so a `State` is cloned and pickled by playing its history again.
"""

import contextlib
import random
from bisect import bisect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Literal, NamedTuple, NoReturn, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from witchcore._base import checks
from witchcore._base.errors import IllegalActionError, OptionError, RulesError
from witchcore._base.exports import pickled_from
from witchcore.rules import language
from witchcore.rules.copying import copier
from witchcore.rules.declaration import declared_spec
from witchcore.rules.language import PLAIN_ENDING, TRUNCATION, Payoffs, Rules, Step, Win
from witchcore.rules.program import begin, program_of
from witchcore.rules.setting_up import located, quote

CHANCE = language.CHANCE
"""The `current_player` at a chance step."""

TERMINAL = -4
"""The `current_player` of a finished game."""

ChanceMode: TypeAlias = Literal["auto", "manual"]

_OVER = Step(TERMINAL, ())
_RESULTS = Win | Payoffs
_CHANCE_STEPS = 100_000
_STEPS_SHOWN = 200


class _End(NamedTuple):
    winners: tuple[int, ...] = ()
    payoffs: tuple[int, ...] | None = None
    why: str | None = None
    truncated: bool = False


def _drawn(names: Iterable[str], weights: Iterable[int], rng: random.Random) -> str:
    """Let chance settle a step with one random number. This is `rng.choices` without its checks."""
    totals = [*accumulate(weights)]
    return [*names][bisect(totals, rng.random() * totals[-1])]


def _ended(result: object, rules: Any) -> _End:
    """Check what `play` returned."""
    if not isinstance(result, _RESULTS):
        raise RulesError(
            "play must return Win(...) or Payoffs(...). Make sure that every path through it does."
        )
    if not isinstance(result.why, str | None):
        raise RulesError(
            f"why must be a string, not {result.why!r:.60}. For several winners, write Win([0, 2])."
        )
    why, seats = result.why or PLAIN_ENDING, rules.seats
    if isinstance(result, Win):
        winners = () if result.seats is None else result.seats
        named = {winners} if isinstance(winners, int) else {*winners}
        for seat in named.difference(seats):
            raise RulesError(language.no_such_seat(repr(seat)))
        return _End(tuple(seat for seat in seats if seat in named), None, why, bool(result.truncated))
    if rules.payoff_range is None:
        raise RulesError("Payoffs need a range. Give the class `payoff_range = (least, most)`.")
    payoffs, (least, most) = tuple(result.payoffs), rules.payoff_range
    if len(payoffs) != len(seats):
        raise RulesError(f"Payoffs needs one number for each of the {len(seats)} seats.")
    for seat, payoff in enumerate(payoffs):
        if not (isinstance(payoff, int) and least <= payoff <= most):
            raise RulesError(language.outside_range(seat, (least, most)))
    return _End(tuple(seat for seat in seats if payoffs[seat] == max(payoffs)), payoffs, why)


def _truncated(rules: Rules) -> _End:
    """Nobody wins at the cap, and each seat gets the payoff that is nearest to nothing."""
    if rules.payoff_range is None:
        return _End(why=TRUNCATION, truncated=True)
    least, most = rules.payoff_range
    return _End((), (min(max(0, least), most),) * rules.players, TRUNCATION, truncated=True)


def after_steps(history: list[str]) -> str:
    """Give the end of a fault's message, as the core writes it."""
    if len(history) > _STEPS_SHOWN:
        return f"\nafter {len(history)} steps, which end: {', '.join(history[-_STEPS_SHOWN:])}"
    return f"\nafter these steps: {', '.join(history)}" if history else ""


@pickled_from("witchcore.reference")
@dataclass(frozen=True, eq=False)
class Playouts:
    """The results of random games, a row for each game."""

    returns: NDArray[np.float32]
    winners: NDArray[np.bool_]
    decisions: NDArray[np.uint32]
    truncated: NDArray[np.bool_]
    seed: int


@pickled_from("witchcore.reference")
class Game:
    """One game with its options and cards. `witchcore.reference.load` makes it."""

    def __init__(self, name: str, rules: Any, options: Mapping[str, Any], cards: Mapping[str, Any]) -> None:
        self.name = name
        self.rules = rules
        # A pickle may lack an option that was added later.
        self.options = options = {**declared_spec(rules).defaults, **options}
        self.cards = dict(cards)
        self.players: int = options["players"]
        beginning = begin(rules, options, cards)
        actions, outcomes = beginning.actions, beginning.outcomes
        self._begin: Callable[[], Any] = copier(beginning) or (lambda: begin(rules, options, cards).rules)
        self._max_decisions = beginning.rules.max_decisions
        self._max_chance_steps = max(_CHANCE_STEPS, 10 * self._max_decisions)
        #: Whether `outcomes` is complete. It is not if the rules neither list them nor compile.
        self._knows_outcomes = outcomes is not None
        if outcomes is None:
            with contextlib.suppress(RulesError):
                outcomes, self._knows_outcomes = program_of(rules, options, cards)[1]["outcomes"], True
        self.actions, self.outcomes = tuple(actions), tuple(outcomes or ())
        self._action_ids = {name: id_ for id_, name in enumerate(self.actions)}
        self._outcome_ids = {name: id_ for id_, name in enumerate(self.outcomes)}
        self._action_names, self._outcome_names = {*self.actions}, {*self.outcomes}

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.name, self.rules, self.options, self.cards)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Open a pickle of an earlier release."""
        Game.__init__(self, state["name"], state["rules"], state["options"], state["cards"])

    def new_state(
        self, seed: SupportsIndex | None = None, *, chance: ChanceMode = "auto", history: Iterable[str] = ()
    ) -> "State":
        """Start a game and play `history`. From there on, `"auto"` draws chance from the seed."""
        return State(self, seed, chance, history)

    def playouts(
        self, n: SupportsIndex, *, seed: SupportsIndex | None = None, start: SupportsIndex = 0
    ) -> Playouts:
        """Play `n` games with uniformly random moves. Game `i` depends only on the seed and `start + i`."""
        seed = checks.seed(seed)
        start = checks.integer("start", start, 0, 2**64)
        n = checks.integer("n", n, 0, 2**64 - start)
        results = Playouts(
            returns=np.zeros((n, self.players), np.float32),
            winners=np.zeros((n, self.players), np.bool_),
            decisions=np.zeros(n, np.uint32),
            truncated=np.zeros(n, np.bool_),
            seed=seed,
        )
        for row in range(n):
            bot = random.Random(seed * 2**64 + start + row)
            state = State(self, bot.getrandbits(64), "auto", ())
            state._play_at_random(bot)
            results.returns[row], results.decisions[row] = state.returns(), state._decisions
            for seat in state.winners():
                results.winners[row, seat] = True
            results.truncated[row] = state.is_truncated
        return results

    def _admit(self, step: Step) -> None:
        """Refuse the names of a step that the rules do not list, or note new outcomes as they come."""
        is_chance = step.seat == CHANCE
        known, attribute = (self._outcome_names, "outcomes") if is_chance else (self._action_names, "actions")
        for name in (name for name in step.names if name not in known):
            if not isinstance(name, str):
                hint = 'Give things names with named("verb", things).'
                raise RulesError(f"a choice must be a name, not {name!r:.60}. {hint}")
            if self._knows_outcomes or not is_chance:
                raise RulesError(f"{name!r} is not in self.{attribute}. Add it to that list in setup.")
            known.add(name)
            self._outcome_ids[name] = len(self.outcomes)
            self.outcomes += (name,)


@pickled_from("witchcore.reference")
class State:
    """A game in progress. `position` shows everything, hidden cards too; only read it."""

    def __init__(
        self, game: Game, seed: SupportsIndex | None, chance: ChanceMode, history: Iterable[str]
    ) -> None:
        if not isinstance(chance, str):
            raise TypeError(f"chance must be a str, not {checks.shown(chance)}")
        if chance not in ("auto", "manual"):
            raise OptionError(f"chance must be 'auto' or 'manual', not {checks.shown(chance)}")
        if isinstance(history, str | bytes):
            raise TypeError("history must be a sequence of names, not one string")
        self.game = game
        self.seed = checks.seed(seed)
        self.chance = chance
        self._start(history)
        self._resolve_chance()

    @property
    def current_player(self) -> int:
        """The seat to move, `CHANCE` or `TERMINAL`."""
        return self._step.seat

    @property
    def is_terminal(self) -> bool:
        """Whether the game is over, by its rules or at its length cap."""
        return self._step.seat == TERMINAL

    @property
    def is_truncated(self) -> bool:
        """Whether the length cap ended the game."""
        return self._end.truncated

    @property
    def ending(self) -> str | None:
        """Why the game ended, or `None` before its end."""
        return self._end.why

    def legal_actions(self) -> list[int]:
        """List the ids of the legal actions, or of the possible outcomes, in ascending order."""
        return sorted(map(self._ids().__getitem__, self._step.names))

    def legal_names(self) -> list[str]:
        """List the names of `legal_actions()`, in the same order."""
        return sorted(self._step.names, key=self._ids().__getitem__)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """List `(id, probability)` at a chance step, and nothing at any other."""
        seat, names, weights = self._step
        if seat != CHANCE:
            return []
        total = sum(weights)
        return sorted((self._ids()[name], n / total) for name, n in zip(names, weights, strict=True))

    def apply(self, action: SupportsIndex | str) -> None:
        """Take one step, by id or by name. An illegal one, or a fault of the rules, changes nothing."""
        played = len(self._history)
        try:
            self._play(action)
            self._resolve_chance()
        except RulesError:
            self._start(self._history[:played])
            raise

    def winners(self) -> tuple[int, ...]:
        """Give the winning seats in ascending order; none before the end."""
        return self._end.winners

    def returns(self) -> tuple[float, ...]:
        """Give each seat's return: its payoff, or else the winners share +1 and the others share -1."""
        winners, payoffs, players = self._end.winners, self._end.payoffs, self.game.players
        if payoffs is not None or len(winners) in (0, players):
            return tuple(map(float, payoffs or [0] * players))
        won, lost = 1 / len(winners), -1 / (players - len(winners))
        return tuple(won if seat in winners else lost for seat in range(players))

    def history(self) -> list[str]:
        """List the names of all steps so far, chance included."""
        return list(self._history)

    def clone(self, seed: SupportsIndex | None = None, *, chance: ChanceMode | None = None) -> "State":
        """Make an independent copy: exact, unless `seed` redraws its future or `chance` switches its mode."""
        return self.game.new_state(
            self.seed if seed is None else seed,
            chance=self.chance if chance is None else chance,
            history=self._history,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (self.game, self.seed, self.chance, self.history())

    def _start(self, history: Iterable[str]) -> None:
        self.position = self.game._begin()
        self._random = random.Random(self.seed)
        self._history: list[str] = []
        self._decisions = self._chance_steps = 0
        self._end: _End = _End()
        self._steps = self.position.play()
        # The frame still knows its last line when `play` has returned.
        self._frame = self._steps.cr_frame
        self._step: Step
        self._resume(None)
        for name in history:
            self._play(name)

    def _ids(self) -> dict[str, int]:
        return self.game._outcome_ids if self._step.seat == CHANCE else self.game._action_ids

    def _play(self, action: SupportsIndex | str) -> None:
        name = self._legal_name(action)
        if self._step.seat == CHANCE:
            # Use up the number that would have drawn this outcome, so that a replayed game goes on the same.
            self._random.random()
        self._resume(name)

    def _legal_name(self, action: SupportsIndex | str) -> str:
        seat, legal, _ = self._step
        if isinstance(action, str):
            name = action
        elif (id_ := checks.as_int(action)) is not None:
            names = self.game.outcomes if seat == CHANCE else self.game.actions
            name = names[id_] if 0 <= id_ < len(names) else f"id {checks.shown(id_)}"
        else:
            raise TypeError(f"an action must be an id or a name, not {checks.shown(action)}")
        if name in legal:
            return name
        if seat == TERMINAL:
            raise IllegalActionError(f"cannot play {checks.shown(name)}: the game is over")
        who = "chance" if seat == CHANCE else f"seat {seat}"
        error = IllegalActionError(f"{who} cannot play {checks.shown(name)} now")
        error.legal = self.legal_names()
        raise error

    def _resolve_chance(self) -> None:
        while self._step.seat == CHANCE and self.chance == "auto":
            self._resume(_drawn(self._step.names, self._step.weights, self._random))

    def _play_at_random(self, bot: random.Random) -> None:
        if not self.is_terminal:
            self._resume(bot.choice(self.legal_names()), bot)

    def _resume(self, name: str | None, bot: random.Random | None = None) -> None:
        """Answer the pending step, and let the rules run to the next one, or with a `bot` to their end."""
        game, send, note, chance = self.game, self._steps.send, self._history.append, self._random
        are_actions, are_outcomes = game._action_names.issuperset, game._outcome_names.issuperset
        id_of, decisions, chance_steps = game._action_ids.__getitem__, self._decisions, self._chance_steps
        try:
            while True:
                if name is not None:
                    note(name)
                seat, names, weights = send(name)
                if seat == CHANCE:
                    chance_steps += 1
                    if chance_steps > game._max_chance_steps or not are_outcomes(names):
                        self._judge(Step(seat, names), chance_steps)
                    if bot is None:
                        break
                    name = _drawn(names, weights, chance)
                elif decisions == game._max_decisions:
                    self._step, self._end = _OVER, _truncated(self.position)
                    return
                else:
                    decisions += 1
                    if not are_actions(names):
                        self._judge(Step(seat, names), chance_steps)
                    if bot is None:
                        break
                    name = sorted(names, key=id_of)[int(bot.random() * len(names))]
            self._step = Step(seat, names, weights)
        except StopIteration as stop:
            self._finish(stop.value)
        except Exception as error:
            self._fail(str(located(error, type(self.position).play)), error)
        finally:
            self._decisions, self._chance_steps = decisions, chance_steps

    def _judge(self, step: Step, chance_steps: int) -> None:
        """Deal with a new name, or too long a run of chance. A fault is raised where the rules asked."""
        try:
            self.game._admit(step)
            if chance_steps > (most := self.game._max_chance_steps):
                raise RulesError(f"chance has taken {most} steps in one game. Make sure that this loop ends.")
        except RulesError as error:
            self._steps.throw(error)

    def _finish(self, result: object) -> None:
        try:
            self._step, self._end = _OVER, _ended(result, self.position)
        except (RulesError, TypeError) as error:
            self._fail(quote((self._frame.f_code.co_filename, self._frame.f_lineno), str(error)), error)

    def _fail(self, message: str, cause: Exception) -> NoReturn:
        raise RulesError(message + after_steps(self._history), self._history) from cause
