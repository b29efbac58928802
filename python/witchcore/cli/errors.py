"""The command's own errors."""

from witchcore.errors import BotError as BotError
from witchcore.errors import WitchcoreError


class UsageError(WitchcoreError):
    """Arguments that the command cannot act on."""
