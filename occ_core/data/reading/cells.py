"""A table as the file has it, before any value is interpreted. Every format is read into this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from occ_core.arrays import Ints
from occ_core.data.limits import check_shape
from occ_core.data.names import ROW_NAMES, unique_names
from occ_core.data.options import ReadOptions
from occ_core.data.reading.notation import Place
from occ_core.data.wording import listed
from occ_core.errors import OccError


@dataclass(frozen=True)
class Batch:
    columns: list[pa.Array]
    lines: Ints  # where each row is in the file, counted from 1
    share: float = 0.0  # how much of the file has been read

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[str]], lines: Sequence[int]) -> "Batch":
        columns = [
            pa.array([cell or None for cell in column], pa.string())
            for column in zip(*rows, strict=True)
        ]
        return cls(columns, np.array(lines, dtype=np.int64))

    def take(self, rows: Ints) -> "Batch":
        return Batch([column.take(rows) for column in self.columns], self.lines[rows], self.share)


@dataclass(frozen=True)
class Cells:
    header: list[str]  # as written; all blank if the file has none
    batches: Iterator[Batch]  # reading them may add notes
    options: ReadOptions
    notes: list[str]
    line: str = "line"  # what the format calls one
    may_have_leftovers: bool = True  # the empty rows and totals of a spreadsheet

    def __post_init__(self) -> None:
        check_shape(0, len(self.header))

    @property
    def names(self) -> list[str]:
        first, *others = self.header
        if not first.strip() and self.options.header is not False:
            first = ROW_NAMES
        return unique_names([first, *others])

    def place_in(self, lines: Ints) -> Place:
        return lambda row: f"{self.line} {lines[row]:,}"

    def no_rows(self) -> OccError:
        return OccError(f"There are no rows of data below the header, {listed(self.names)}.")
