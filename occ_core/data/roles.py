"""What each column of a table is for."""

from dataclasses import dataclass
from typing import Self

from occ_core.arrays import State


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

    @classmethod
    def from_dict(cls, fields: State) -> Self:
        return cls(**{k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()})

    def reserved(self) -> dict[str, str]:
        """The columns that have a job other than being a feature, and that job."""
        jobs = [(name, "coordinate") for name in self.coordinates or () if name not in self.keep]
        jobs += [(self.group, "group"), (self.fold, "fold")]  # type: ignore[list-item]
        jobs += [(self.truth, "truth"), (self.label, "label")]  # type: ignore[list-item]
        return {name: job for name, job in jobs if name is not None}
