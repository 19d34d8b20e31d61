"""Reading a whole file into memory."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from occ_core.arrays import Ints
from occ_core.data import limits
from occ_core.data.options import ReadOptions
from occ_core.data.reading.cells import Cells
from occ_core.data.reading.columns import infer_columns
from occ_core.data.reading.formats import name_of, open_cells
from occ_core.data.reading.notation import Notation
from occ_core.data.wording import Doubt, listed, quoted
from occ_core.errors import OccError

# A total is looked for in the first few columns, and among enough rows to rule out chance.
CHECKED_COLUMNS, CHECKED_ROWS = 6, 10


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame  # numbers, booleans, dates and text
    options: ReadOptions = field(default_factory=ReadOptions)  # as the file was read
    notes: list[str] = field(default_factory=list)
    name: str = "table"
    # Columns that look like numbers or dates but stayed text, with the line and the cause.
    # Using one as a feature is an error, unless the user calls it a category.
    doubts: dict[str, Doubt] = field(default_factory=dict)


def read_table(
    source: str | Path | bytes, options: ReadOptions | None = None, *, name: str | None = None
) -> Table:
    """Read CSV or TSV (also packed), xlsx, xls, ods or Parquet, from a path or from bytes."""
    name = name_of(source, name)
    with open_cells(source, options, name) as cells:
        columns, lines = _gather(cells)
        notation = Notation(cells.options)
        typed, doubts, notes = infer_columns(columns, notation, cells.place_in(lines))
        frame = pd.DataFrame(typed, copy=False)
        is_sheet_or_text = cells.options.delimiter or cells.options.sheet
        if is_sheet_or_text and cells.options.skip_footer is None and _sums_up(frame):
            raise OccError(
                f"The last row of data, in {cells.line} {lines[-1]:,}, holds the sums or the means "
                "of the rows above it. Say how many rows below the table are no data.",
                "skip_footer",
            )
    pa.default_memory_pool().release_unused()
    pairs = zip(cells.names, cells.header, strict=True)
    if renamed := [new for new, old in pairs if old.strip() not in (new, "")]:
        notes.append(f"Repeated column names were numbered: {listed(renamed)}.")
    doubts = {c: Doubt.of(f"{quoted(name)}: {why}", why.settings) for c, why in doubts.items()}
    return Table(frame, notation.found, cells.notes + notes, name, doubts)


def read_rows(
    source: str | Path | bytes, options: ReadOptions | None = None, *, name: str | None = None
) -> pd.DataFrame:
    """The same rows and columns as `read_table` gives, with the values as they are written.

    The frame's `attrs` say how the file was read, so that it can be written in the same way.
    """
    with open_cells(source, options, name_of(source, name)) as cells:
        rows = as_written(_gather(cells)[0])
    rows.attrs = {"options": cells.options, "geo": cells.geo}
    return rows


def as_written(columns: dict[str, pa.Array]) -> pd.DataFrame:
    """A frame that keeps 007 as text, and whole numbers whole beside a gap."""
    return pa.table(columns).to_pandas(
        types_mapper=lambda kind: None if kind == pa.string() else pd.ArrowDtype(kind)
    )


def _sums_up(frame: pd.DataFrame) -> bool:
    """Whether the last row is a total that no word gives away: two of its numbers show it."""
    found = 0
    for _, column in frame.select_dtypes("float").iloc[:, :CHECKED_COLUMNS].items():
        last, above = column.iloc[-1], column.to_numpy()[:-1]
        with np.errstate(all="ignore"):
            is_filled = ~np.isnan(above)
            total, count = above.sum(where=is_filled), is_filled.sum()
            is_close = np.isclose([total, total / count], last, rtol=1e-7, atol=0).any()
        found += bool(count >= CHECKED_ROWS and is_close and last and last not in above)
    return found > 1


def _gather(cells: Cells) -> tuple[dict[str, pa.Array], Ints]:
    """Every column in one piece, and the line of each row."""
    pieces: dict[str, list[pa.Array]] = {name: [] for name in cells.names}
    lines, rows, size = [], 0, 0
    for batch in cells.batches:
        rows += len(batch.lines)
        limits.check_shape(rows, len(pieces))
        for piece, column in zip(pieces.values(), batch.columns, strict=True):
            piece.append(column)
            if column.type == pa.string():  # workbooks and Parquet store repeated text once
                size += column.get_total_buffer_size() - 4 * len(column)
        limits.check_bytes(size)
        lines.append(batch.lines)
    return {name: pa.concat_arrays(pieces.pop(name)) for name in cells.names}, np.concatenate(lines)
