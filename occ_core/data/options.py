"""How a file is read."""

from dataclasses import dataclass
from typing import Self

from occ_core.arrays import State


@dataclass(frozen=True)
class ReadOptions:
    """A field that is None is detected."""

    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None  # "." or ","; the other one may separate thousands
    skip_rows: int | None = None  # lines above the table
    header: bool | None = None
    sheet: str | None = None
    day_first: bool | None = None  # whether 01/02/2024 is the first of February
    missing: tuple[str, ...] | None = None  # spellings of a gap, besides the usual ones

    @classmethod
    def from_dict(cls, fields: State) -> Self:
        return cls(**{k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()})
