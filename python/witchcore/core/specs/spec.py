"""The declaration of one game."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from witchcore._base.checks import nearest, shown
from witchcore._base.errors import OptionError
from witchcore.core.specs.options import Needs, Option, OptionValue
from witchcore.core.specs.shapes import Table


@dataclass(frozen=True)
class Spec:
    """A game's names, its options and the shape of its cards."""

    name: str
    title: str
    summary: str
    #: Says which released cards a record means if it names none. See `released_card_file`.
    rules_version: int
    options: tuple[Option, ...]
    #: The top-level tables of the card file.
    cards: Mapping[str, Table]
    #: The built-in cards: their file, or for a user's rules what such a file would hold.
    card_file: Path | Mapping[str, Any]
    #: Given complete cards of the right shape and the options, yields "key: cause" for what is unplayable.
    card_faults: Callable[[Mapping[str, Any], Mapping[str, Any]], Iterator[str]]
    needs: tuple[Needs, ...] = ()
    #: The options that the first release lacked. Stored data names one only if it is not at its default, so
    #: a game that does not use it is stored as it always was.
    later_options: tuple[str, ...] = ()
    #: What players count the length of a game in.
    turn_name: str = "turn"

    @property
    def defaults(self) -> dict[str, Any]:
        """Each option's default, for the signature of the game's class."""
        return {option.name: option.default for option in self.options}

    def stored_options(self, options: Mapping[str, OptionValue]) -> dict[str, OptionValue]:
        """Give those of the complete `options` that a record or a pickle names."""
        implied = {name: self.defaults[name] for name in self.later_options}
        return {name: value for name, value in options.items() if (name, value) not in implied.items()}

    def released_card_file(self, rules_version: int) -> Path | None:
        """Give the file that keeps the built-in cards as that version released them, for good."""
        if not isinstance(self.card_file, Path):
            return None
        return self.card_file.with_suffix(f".v{rules_version}.toml")

    def complete_options(self, given: Mapping[str, object]) -> dict[str, OptionValue]:
        """Check the `given` options and add the defaults, in the order of their declaration."""
        known = [*(option.name for option in self.options), "cards"]
        for name in given:
            if name not in known:
                raise OptionError(
                    f"{self.name} has no option {shown(name)}, only {', '.join(known)}{nearest(name, known)}"
                )
        options = {each.name: each.check(given.get(each.name, each.default)) for each in self.options}
        for rule in self.needs:
            rule.check(options)
        return options
