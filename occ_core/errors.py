"""Errors whose message is written for the user."""


class OccError(ValueError):
    """Something the user can put right. Every interface shows the message as it is."""


class NotConvergedError(OccError):
    """A solver stopped before it reached its tolerance."""
