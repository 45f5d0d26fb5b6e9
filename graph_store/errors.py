"""The errors that Clew raises on purpose. Their messages are written for the person at the keys."""


class ClewError(Exception):
    """A run failed for a reason that is not the user's fault."""


class UserError(ClewError):
    """The user's input or set-up is at fault. The message names the cause and the remedy."""
