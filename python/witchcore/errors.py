"""The errors that bad input raises. A wrong type raises a plain `TypeError` instead."""

from collections.abc import Sequence


class WitchcoreError(ValueError):
    """The base of every error that witchcore raises for a bad value."""


class IllegalActionError(WitchcoreError):
    """A move that the rules do not allow now. The game is unchanged."""

    #: The names of the steps that were legal. They can show a hand, so the message may leave them out.
    legal: Sequence[str] = ()


class OptionError(WitchcoreError):
    """An unknown game, option or bot, or an argument outside its range."""


class CardFileError(WitchcoreError):
    """Cards that cannot be read or cannot be played."""


class RecordError(WitchcoreError):
    """A record or pickle that is damaged, illegal, or from a newer version."""


class BotError(WitchcoreError):
    """A bot that cannot be loaded or started, or that fails in a process of its own or on the command."""


class RulesError(WitchcoreError):
    """Rules that cannot be loaded, or that fail in play. `history` names the steps that lead to the fault."""

    def __init__(self, message: str, history: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.history = list(history)
