"""A table as the file has it, before any value is interpreted. Every format is read into this."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occ_core.arrays import Ints
from occ_core.data.limits import check_shape
from occ_core.data.names import ROW_NAMES, unique_names
from occ_core.data.options import ReadOptions
from occ_core.data.reading.notation import Place
from occ_core.data.wording import counted, listed, quoted
from occ_core.errors import OccError

TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt"}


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


def data_rows(batches: Iterable[Batch], notes: list[str], line: str) -> Iterator[Batch]:
    """Leave out what spreadsheets leave in: rows of bare separators, and totals at the end."""
    empty, held = 0, None
    for batch in batches:
        blank = _blank_rows(batch)
        empty += len(blank)
        if len(blank) == len(batch.lines):
            continue
        if held:
            yield held
        held = batch.take(np.delete(np.arange(len(batch.lines)), blank)) if len(blank) else batch
    if empty:
        notes.append(f"Skipped {counted(empty, 'row')} with nothing but separators.")
    if held and (word := _totals_word(held)):
        notes.append(f"Skipped {line} {held.lines[-1]:,}, a row of totals ({quoted(word)}).")
        held = held.take(np.arange(len(held.lines) - 1))
    if held and len(held.lines):
        yield held


def _blank_rows(batch: Batch) -> Ints:
    rows = np.arange(len(batch.lines))
    if len(batch.columns) == 1:
        return rows[:0]  # it was written as "", which is a gap and not an empty line
    for column in batch.columns:
        if not len(rows):
            break
        cells = pc.utf8_trim_whitespace(column.take(rows)).fill_null("")
        rows = rows[pc.equal(cells, "").to_numpy(zero_copy_only=False)]
    return rows


def _totals_word(batch: Batch) -> str | None:
    for column in batch.columns:
        if cell := column[-1].as_py():
            is_new = pc.index(column, cell).as_py() == len(column) - 1
            return cell if is_new and cell.strip(" :").casefold() in TOTALS else None
    return None
