"""The errors that bad input raises. A wrong type raises a plain `TypeError` instead."""

from collections.abc import Sequence

from witchcore._base.exports import pickled_from


@pickled_from("witchcore")
class WitchcoreError(ValueError):
    """The base of every error that witchcore raises for a bad value."""


@pickled_from("witchcore")
class IllegalActionError(WitchcoreError):
    """A move that the rules do not allow now. The game is unchanged."""

    #: The names of the steps that were legal. They can show a hand, so the message may leave them out.
    legal: Sequence[str] = ()


@pickled_from("witchcore")
class OptionError(WitchcoreError):
    """An unknown game, option or bot, or an argument outside its range."""


@pickled_from("witchcore")
class CardFileError(WitchcoreError):
    """Cards that cannot be read or cannot be played."""


@pickled_from("witchcore")
class RecordError(WitchcoreError):
    """A record or pickle that is damaged, illegal, or from a newer version."""


@pickled_from("witchcore")
class BotError(WitchcoreError):
    """A bot that cannot be loaded or started, or that fails in a process of its own or on the command."""


@pickled_from("witchcore")
class RulesError(WitchcoreError):
    """Rules that cannot be loaded, or that fail in play. `history` names the steps that lead to the fault."""

    def __init__(self, message: str, history: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.history = list(history)


class HostError(OSError, BotError):
    """This machine lacks the files, memory or processes to start a program. That is never a bot's fault."""
