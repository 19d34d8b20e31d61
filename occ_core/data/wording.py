"""Pieces of the messages about a user's data."""

from collections.abc import Iterable

LONGEST_VALUE = 60


def quoted(value: object) -> str:
    """A user's name or value, short and on one line."""
    text = str(value)
    return repr(text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "…")


def listed(values: Iterable[object], most: int = 8) -> str:
    """'a', 'b' and 3 more"""
    values = list(values)
    shown = ", ".join(map(quoted, values[:most]))
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def counted(count: int, noun: str) -> str:
    """1 row, 2,000 rows"""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    """40 s, 3 min"""
    return f"{max(seconds, 1):.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


class Doubt(str):
    """Why a column could not be read. It becomes an error only if the column is needed."""

    settings: tuple[str, ...] = ()  # as in `OccError`

    @classmethod
    def of(cls, text: str, settings: tuple[str, ...]) -> "Doubt":
        doubt = cls(text)
        doubt.settings = settings
        return doubt
