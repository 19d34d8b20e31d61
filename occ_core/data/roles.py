"""What each column of a table is for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from occ_core.arrays import State
from occ_core.data.names import find_columns
from occ_core.data.options import with_tuples
from occ_core.data.wording import listed, quoted
from occ_core.errors import OccError

# The roles that folds can follow. Of several, the first decides.
FOLD_ROLES = ("fold", "group", "coordinates", "time")
FOLDS_BY = (*FOLD_ROLES, "order", "random")  # "order" is blocks of consecutive rows


@dataclass(frozen=True)
class Roles:
    """What the user says about the columns. The rest is inferred where it is obvious."""

    label: str | None = None
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] | None = None  # known negatives; () means that there are none
    positives_only: bool = False  # there is no label: every row is a positive
    truth: str | None = None  # true classes, for evaluation alone
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()  # features, even if they look like identifiers
    categorical: tuple[str, ...] = ()  # categories, even if they are written as numbers
    group: str | None = None
    fold: str | None = None
    coordinates: tuple[str, str] | None = None
    block_size: float | None = None  # side of a spatial block, in the coordinates' unit
    dissimilarities: bool = False
    time: str | None = None  # dates or numbers that put the rows in a series
    folds_by: str | None = None  # one of `FOLDS_BY`; None follows the roles above, or the data

    def __post_init__(self) -> None:
        if self.group and self.fold:
            raise OccError("Folds can follow a group column or a fold column: not both.")
        if self.folds_by not in (None, *FOLDS_BY):
            raise OccError(f"Folds can be by {listed(FOLDS_BY)}, not by {quoted(self.folds_by)}.")
        if self.folds_by in FOLD_ROLES and not getattr(self, self.folds_by):
            raise OccError(f"Folds by {self.folds_by} need a column to follow.", self.folds_by)
        if self.positives_only and (self.label or self.positive):
            raise OccError("A table of positives alone has no label column or positive value.")

    @classmethod
    def from_dict(cls, fields: State) -> Self:
        return cls(**with_tuples(fields))

    @property
    def folds_follow(self) -> str | None:
        """One of `FOLDS_BY`, or None if it is left to the data."""
        return self.folds_by or next((role for role in FOLD_ROLES if getattr(self, role)), None)

    def without_place_and_time(self) -> Self:
        return replace(self, coordinates=None, time=None, folds_by=None)

    def columns(self) -> set[str]:
        """Every column that these roles name."""
        return {*self.reserved(), *self.ignore, *self.keep, *self.categorical}

    def found_in(self, columns: Sequence[str]) -> Self:
        """With each column spelled as in `columns`, or an error that names the missing ones."""
        changes: dict[str, Any] = {}
        for role in ("label", "truth", "group", "fold", "time"):
            if (name := getattr(self, role)) is not None:
                changes[role] = find_columns([name], columns)[0]
        for role in ("ignore", "keep", "categorical", "coordinates"):
            if names := getattr(self, role):
                changes[role] = tuple(find_columns(names, columns))
        return replace(self, **changes)

    def reserved(self) -> dict[str, str]:
        """The columns that have a job other than being a feature, and that job."""
        jobs = dict.fromkeys(self.coordinates or (), "coordinate")
        jobs |= {self.time: "time"} if self.time else {}
        jobs = {name: job for name, job in jobs.items() if name not in self.keep}
        roles = ("group", "fold", "truth", "label")
        return jobs | {name: role for role in roles if (name := getattr(self, role))}
