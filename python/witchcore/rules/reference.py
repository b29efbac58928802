"""What the reference games share: the steps that rules are written in, and the classes that run them.

A game's rules are one generator, `Position.play`, that reads from top to bottom like a rulebook. It yields
each `Step` and is sent the name that was chosen. A generator cannot be copied, so a `State` is cloned and
pickled by playing its history again.
"""

import random
from abc import ABC, abstractmethod
from bisect import bisect
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, ClassVar, Literal, NamedTuple, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from witchcore._base import checks
from witchcore._base.errors import IllegalActionError, OptionError
from witchcore._base.exports import pickled_from

CHANCE = -1
"""The `current_player` at a chance step."""

TERMINAL = -4
"""The `current_player` of a finished game."""

T = TypeVar("T")
ChanceMode: TypeAlias = Literal["auto", "manual"]


class Step(NamedTuple):
    """A seat's decision among `names`, or a chance event with a weight for each name."""

    seat: int
    names: Collection[str]
    weights: Sequence[int] = ()


class Ending(NamedTuple):
    """Who won, in ascending order, and whether a length cap stopped the game."""

    winners: tuple[int, ...] = ()
    truncated: bool = False


Steps: TypeAlias = Generator[Step, str, T]
"""A part of a game that takes some steps and then gives a `T`."""


def named(verb: str, things: Iterable[T]) -> dict[str, T]:
    """Map the name "VERB THING" to each thing."""
    return {f"{verb} {thing}": thing for thing in things}


def ask(seat: int, *names: str) -> Steps[str]:
    """Let a seat choose one of `names`."""
    return (yield Step(seat, names))


def choose(seat: int, choices: Mapping[str, T]) -> Steps[T]:
    """Let a seat choose a name, and give what that name stands for."""
    return choices[(yield Step(seat, choices))]


def lot(verb: str, things: Iterable[T]) -> Steps[T]:
    """Let chance choose among equally likely things."""
    return (yield from draw(verb, Counter(things)))


def draw(verb: str, pile: Counter[T]) -> Steps[T]:
    """Let chance take one card out of a face-down pile."""
    cards = {f"{verb} {kind}": kind for kind, count in pile.items() if count}
    card = cards[(yield Step(CHANCE, cards, list(filter(None, pile.values()))))]
    pile[card] -= 1
    return card


def present(pile: Mapping[T, int]) -> list[T]:
    """List the kinds of which a pile has at least one."""
    return [kind for kind, count in pile.items() if count]


def _drawn(step: Step, rng: random.Random) -> str:
    """Let chance settle a step with one random number. This is `rng.choices` without its checks."""
    totals = list(accumulate(step.weights))
    return list(step.names)[bisect(totals, rng.random() * totals[-1])]


def _returns(winners: tuple[int, ...], players: int) -> tuple[float, ...]:
    if len(winners) in (0, players):
        return (0.0,) * players
    won, lost = 1 / len(winners), -1 / (players - len(winners))
    return tuple(won if seat in winners else lost for seat in range(players))


class Position(ABC):
    """The cards and goods of one game in progress, with the rules that move them."""

    #: Each option's default, for a pickle from before the option was added.
    defaults: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, game: "Game") -> None:
        self.seats = range(game.players)

    @staticmethod
    @abstractmethod
    def actions(options: Mapping[str, Any]) -> list[str]:
        """List the names of all decisions, in the order of their ids."""

    @staticmethod
    @abstractmethod
    def outcomes(options: Mapping[str, Any]) -> list[str]:
        """List the names of all chance outcomes, in the order of their ids."""

    @abstractmethod
    def play(self) -> Steps[Ending]:
        """Play the game from its first step to its end."""

    def after(self, seat: int) -> list[int]:
        """List the other seats, clockwise after `seat`."""
        return [*self.seats[seat + 1 :], *self.seats[:seat]]

    def distance(self, seat: int, other: int) -> int:
        """Count the places clockwise from `seat` to `other`: the K of a name's "+K"."""
        return (other - seat) % len(self.seats)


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

    def __init__(
        self, name: str, rules: type[Position], options: Mapping[str, Any], cards: Mapping[str, Any]
    ) -> None:
        self.name = name
        self.rules = rules
        self.options = dict(options)
        self.cards = dict(cards)
        self.players: int = options["players"]
        self.actions = tuple(rules.actions(options))
        self.outcomes = tuple(rules.outcomes(options))
        self._ids = {name: id_ for names in (self.actions, self.outcomes) for id_, name in enumerate(names)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, options={**state["rules"].defaults, **state["options"]})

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
            ending, results.decisions[row] = self._play_at_random(random.Random(seed * 2**64 + start + row))
            results.returns[row] = _returns(ending.winners, self.players)
            for seat in ending.winners:
                results.winners[row, seat] = True
            results.truncated[row] = ending.truncated
        return results

    def _play_at_random(self, bot: random.Random) -> tuple[Ending, int]:
        """Play the game that a `State` would, without its checks and history, and count the decisions."""
        chance, id_of, decisions = random.Random(bot.getrandbits(64)), self._ids.__getitem__, 0
        steps = self.rules(self).play()
        try:
            step = next(steps)
            while True:
                if step.seat == CHANCE:
                    step = steps.send(_drawn(step, chance))
                else:
                    decisions += 1
                    step = steps.send(bot.choice(sorted(step.names, key=id_of)))
        except StopIteration as stop:
            return stop.value, decisions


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
        self.position = game.rules(game)
        self._random = random.Random(self.seed)
        self._history: list[str] = []
        self._ending = Ending()
        self._steps = self.position.play()
        self._step = next(self._steps)
        for name in history:
            self._play(name)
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
        return self._ending.truncated

    def legal_actions(self) -> list[int]:
        """List the ids of the legal actions, or of the possible outcomes, in ascending order."""
        return sorted(self.game._ids[name] for name in self._step.names)

    def legal_names(self) -> list[str]:
        """List the names of `legal_actions()`, in the same order."""
        return sorted(self._step.names, key=self.game._ids.__getitem__)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """List `(id, probability)` at a chance step, and nothing at any other."""
        seat, names, weights = self._step
        if seat != CHANCE:
            return []
        total = sum(weights)
        return sorted((self.game._ids[name], n / total) for name, n in zip(names, weights, strict=True))

    def apply(self, action: SupportsIndex | str) -> None:
        """Take one step, by id or by name. An illegal one raises and changes nothing."""
        self._play(action)
        self._resolve_chance()

    def winners(self) -> tuple[int, ...]:
        """Give the winning seats in ascending order; none before the end."""
        return self._ending.winners

    def returns(self) -> tuple[float, ...]:
        """Give each seat's return: the winners share +1 and the others share -1."""
        return _returns(self.winners(), self.game.players)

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

    def _play(self, action: SupportsIndex | str) -> None:
        name = self._legal_name(action)
        if self._step.seat == CHANCE:
            # Use up the number that would have drawn this outcome, so that a replayed game goes on the same.
            self._random.random()
        self._advance(name)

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
            self._advance(_drawn(self._step, self._random))

    def _advance(self, name: str) -> None:
        self._history.append(name)
        try:
            self._step = self._steps.send(name)
        except StopIteration as stop:
            self._ending = stop.value
            self._step = Step(TERMINAL, ())
