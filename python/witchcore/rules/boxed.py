"""What the rules of the built-in games share."""

from typing import Any, ClassVar

from witchcore.core import specs
from witchcore.rules.language import MAX_SEATS, Card, Pile, Rules

#: By the number of players and by seat, the other seats in clockwise order.
_OTHERS = tuple(
    tuple((*range(seat + 1, players), *range(seat)) for seat in range(players))
    for players in range(MAX_SEATS + 1)
)


class BoxedRules(Rules):
    """A built-in game's rules. Its spec has the limits of their options, and their cards."""

    _spec: ClassVar[specs.Spec]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "_spec" in vars(cls):
            cls.cards = specs.resolve(cls._spec, None, {}).cards

    def after(self, seat: int) -> tuple[int, ...]:
        """Give the other seats, clockwise after `seat`."""
        return _OTHERS[self.players][seat]

    def distance(self, seat: int, other: int) -> int:
        """Count the places clockwise from `seat` to `other`: the K of a name's "+K"."""
        return (other - seat) % self.players


def first_card(pile: Pile) -> Card:
    """Give the card of a pile whose kind `setup` named first."""
    return next(card for card in pile)


def origin_of(rules: type[Rules]) -> type[BoxedRules] | None:
    """Give the built-in game's class that these rules are or derive from, if there is one."""
    return next((base for base in rules.__mro__ if BoxedRules in base.__bases__), None)
