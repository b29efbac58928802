"""The command's own errors."""

from witchcore.errors import WitchcoreError


class UsageError(WitchcoreError):
    """Arguments that the command cannot act on."""


class BotError(WitchcoreError):
    """A user's bot that cannot be loaded, raises, or gives no legal move."""
