"""Writing Parquet and xlsx files, in which numbers and dates are numbers and dates, not text."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from pyarrow import parquet
from xlsxwriter.exceptions import FileCreateError

from occ_core.data.names import unique_names
from occ_core.data.options import ReadOptions
from occ_core.data.reading.columns import as_strings, guess_kind, read_column, row_number
from occ_core.data.reading.notation import Notation
from occ_core.data.reading.text import category_text
from occ_core.errors import OccError

Write = Callable[[list[pa.Array]], object]

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_575, 16_384, 32_767  # Excel's limits
# Of two types of one kind, a column needs the later if any of its batches does.
_TYPES = {
    "number": (pa.int64(), pa.float64()),
    "date": (pa.date32(), pa.timestamp("us")),
    "boolean": (pa.bool_(),),
}


@contextmanager
def parquet_writer(
    file: IO[bytes], header: Sequence[str], like: ReadOptions, geo: bytes | None
) -> Iterator[Write]:
    def save(schema: pa.Schema, batches: Iterator[pa.RecordBatch]) -> None:
        with parquet.ParquetWriter(file, schema.with_metadata({"geo": geo} if geo else {})) as out:
            for batch in batches:
                out.write_batch(batch)

    with _typed(unique_names(header), like, save) as write:
        yield write


@contextmanager
def xlsx_writer(file: IO[bytes], header: Sequence[str], like: ReadOptions) -> Iterator[Write]:
    def save(schema: pa.Schema, batches: Iterator[pa.RecordBatch]) -> None:
        settings = {"constant_memory": True, "nan_inf_to_errors": True, "remove_timezone": True}
        book = xlsxwriter.Workbook(file, settings | {"use_zip64": True})
        sheet, row = book.add_worksheet("Scored rows"), 0
        # Text is always text: never a formula or a link.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        styles = {pa.date32(): "yyyy-mm-dd"}
        formats = [
            book.add_format({"num_format": styles.get(kind, "yyyy-mm-dd hh:mm:ss")})
            if pa.types.is_date(kind) or pa.types.is_timestamp(kind)
            else None
            for kind in schema.types
        ]
        for place, date_format in enumerate(formats):
            if date_format:
                sheet.set_column(place, place, 18)  # a narrower date shows as ####
        sheet.write_row(0, 0, header)
        sheet.freeze_panes(1, 0)
        for batch in batches:
            for values in zip(*map(_sheet_values, batch.columns), strict=True):
                row += 1
                for place, value in enumerate(values):
                    sheet.write(row, place, value, formats[place])
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the system's own error, such as a full disk

    rows = 0

    def write(columns: list[pa.Array]) -> None:
        nonlocal rows
        rows += len(columns[0])
        check_fits_sheet(rows, len(columns))
        append(columns)

    with _typed(unique_names(header), like, save) as append:
        yield write


def check_fits_sheet(rows: int, columns: int) -> None:
    if rows > SHEET_ROWS or columns > SHEET_COLUMNS:
        raise OccError(
            f"An xlsx sheet holds at most {SHEET_ROWS:,} rows and {SHEET_COLUMNS:,} columns. "
            "Write CSV or Parquet instead."
        )


def _sheet_values(column: pa.Array) -> list[object]:
    types, kind = pa.types, column.type
    tests = (
        types.is_floating,
        types.is_decimal,
        types.is_boolean,
        types.is_date,
        types.is_timestamp,
    )
    if types.is_integer(kind):  # a sheet keeps 15 digits of a number
        return [str(n) if n and abs(n) >= 10**15 else n for n in column.to_pylist()]
    if any(test(kind) for test in tests):
        # A sheet has no NaN, and no dates before 1900.
        return [
            None if value != value else str(value) if getattr(value, "year", 1900) < 1900 else value
            for value in column.to_pylist()
        ]
    texts = as_strings(column).to_pylist()
    if any(text and len(text) > CELL_CHARACTERS for text in texts):
        raise OccError("A value is too long for a cell of a sheet. Write CSV or Parquet instead.")
    return texts


@contextmanager
def _typed(
    names: list[str], like: ReadOptions, save: Callable[[pa.Schema, Iterator[pa.RecordBatch]], None]
) -> Iterator[Write]:
    """Rows wait on disk until the last one has shown whether its column is all numbers or dates."""
    notation, writer = Notation(like), None
    found: dict[str, set[pa.DataType]] = {name: set() for name in names}

    def read(name: str, text: pa.Array, kind: str) -> pa.Array:
        return pa.array(read_column(name, text, kind, notation, row_number), from_pandas=True)

    def narrowest(name: str, text: pa.Array, kind: str) -> pa.DataType:
        """The type that loses nothing of these values."""
        try:
            values = read(name, text, kind) if kind in _TYPES else text
        except OccError:
            return pa.string()
        if kind == "number" and (np.abs(values.drop_null().to_numpy()) >= 2**53).any():
            is_whole = pc.any(pc.ascii_is_decimal(text)).as_py()
            return pa.string() if is_whole else pa.float64()
        for narrow in _TYPES.get(kind, ()):
            if values.cast(narrow, safe=False).cast(values.type, safe=False).equals(values):
                return narrow
        return values.type

    def write(columns: list[pa.Array]) -> None:
        nonlocal writer
        batch = pa.record_batch(columns, names)
        writer = writer or pa.ipc.new_stream(spool, batch.schema)
        writer.write_batch(batch)
        if not (like.delimiter or like.sheet):
            return  # the source had types of its own
        texts = {n: c for n, c in zip(names, columns, strict=True) if c.type == pa.string()}
        kinds = {
            name: guess_kind(text, notation)
            for name, text in texts.items()
            if pa.string() not in found[name]
            and category_text(text, notation.missing).null_count < len(text)
        }
        for name, kind in kinds.items():
            notation.observe(name, texts[name], kind)
        for name, kind in kinds.items():
            found[name].add(narrowest(name, texts[name], kind))

    with tempfile.TemporaryFile() as spool:
        yield write
        spool.seek(0)
        batches = pa.ipc.open_stream(spool)
        typed = {
            name: (kind, max(found[name], key=types.index))
            for name in names
            for kind, types in _TYPES.items()
            if found[name] and found[name] <= set(types)
        }
        schema = pa.schema([(f.name, typed.get(f.name, ("", f.type))[1]) for f in batches.schema])

        def convert(batch: pa.RecordBatch) -> pa.RecordBatch:
            columns = [read(n, batch[n], typed[n][0]) if n in typed else batch[n] for n in names]
            return pa.record_batch(columns, names).cast(schema)

        save(schema, map(convert, batches))
