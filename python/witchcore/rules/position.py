"""What the four reference games are written in: generators that yield each `Step`."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Generator, Iterable, Mapping
from typing import Any, ClassVar, TypeAlias, TypeVar

from witchcore.rules.language import CHANCE, Step, Win

T = TypeVar("T")

Steps: TypeAlias = Generator[Step, str, T]
"""A part of a game that takes some steps and then gives a `T`."""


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


class Position(ABC):
    """The cards and goods of one game in progress, with the rules that move them."""

    #: Each option's default, for a pickle from before the option was added.
    defaults: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, game: Any) -> None:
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
    def play(self) -> Steps[Win]:
        """Play the game from its first step to its end."""

    def after(self, seat: int) -> list[int]:
        """List the other seats, clockwise after `seat`."""
        return [*self.seats[seat + 1 :], *self.seats[:seat]]

    def distance(self, seat: int, other: int) -> int:
        """Count the places clockwise from `seat` to `other`: the K of a name's "+K"."""
        return (other - seat) % len(self.seats)
