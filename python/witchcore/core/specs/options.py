"""The kinds of option that a game can declare."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from witchcore._base.checks import as_int, integer, is_bool, nearest, shown
from witchcore._base.errors import OptionError

OptionValue = bool | int | str


@dataclass(frozen=True)
class Integer:
    """An option that is a whole number from `low` to `high`."""

    name: str
    help: str
    low: int
    high: int
    default: int

    @property
    def allowed(self) -> str:
        """The allowed values, in words."""
        return f"{self.low} to {self.high}"

    def check(self, value: object) -> int:
        """Give `value` as a plain int, or raise."""
        return integer(self.name, value, self.low, self.high)


@dataclass(frozen=True)
class Flag:
    """An option that is on or off."""

    name: str
    help: str
    default: bool = False

    @property
    def allowed(self) -> str:
        """The allowed values, in words."""
        return "True or False"

    def check(self, value: object) -> bool:
        """Give `value` as a plain bool, or raise."""
        if not is_bool(value):
            raise TypeError(f"{self.name} must be {self.allowed}, not {shown(value)}")
        return bool(value)


@dataclass(frozen=True)
class Choice:
    """An option that is one of a few words or numbers. With no `choices`, it is any string."""

    name: str
    help: str
    choices: tuple[str | int, ...]
    default: str | int

    @property
    def allowed(self) -> str:
        """The allowed values, in words."""
        return _either(self.choices) or "a string"

    def check(self, value: object) -> str | int:
        """Give `value` as a plain str or int, or raise."""
        given = as_int(value) if isinstance(self.default, int) else value
        if not isinstance(given, str | int) or not isinstance(given, type(self.default)):
            raise TypeError(f"{self.name} must be {self.allowed}, not {shown(value)}")
        if self.choices and given not in self.choices:
            hint = nearest(given, map(str, self.choices)) if isinstance(given, str) else ""
            raise OptionError(f"{self.name} must be {self.allowed}, not {shown(value)}{hint}")
        return self.choices[self.choices.index(given)] if self.choices else str(given)


Option = Integer | Flag | Choice


@dataclass(frozen=True)
class Needs:
    """A cross-check: `option` may be `value` only with one of these numbers of `players`."""

    option: str
    value: OptionValue
    players: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.option}={self.value!r} needs {_either(self.players)} players"

    def check(self, options: Mapping[str, OptionValue]) -> None:
        """Raise if the complete `options` break this rule."""
        if options[self.option] == self.value and options["players"] not in self.players:
            raise OptionError(f"{self}, not {options['players']}")


def _either(values: Iterable[OptionValue]) -> str:
    return " or ".join(map(repr, values))
