"""Errors whose message is written for the user."""


class OccError(ValueError):
    """Something the user can put right. Every interface shows the message as it is.

    `settings` names what to change, as the library spells it ("decimal", "positives_only").
    The command line turns these into its flags, and the dashboard opens its controls for them.
    """

    def __init__(self, message: str, *settings: str) -> None:
        super().__init__(message)
        self.settings = settings


class NotConvergedError(OccError):
    """A solver stopped before it reached its tolerance."""
