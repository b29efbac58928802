"""The command's own errors."""

from witchcore import WitchcoreError


class UsageError(WitchcoreError):
    """Arguments that the command cannot act on."""
