"""Writing tables as CSV in the manner of the input, with no text that runs as a formula."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Literal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from occ_core.applying.typed_output import Write
from occ_core.data.options import ReadOptions
from occ_core.data.reading.columns import as_strings
from occ_core.data.reading.numbers import PATTERNS, plain_numbers, usual_mark
from occ_core.data.reading.text import contains, matches

_FORMULA_START = r"\s*[-+=@\x{ff1d}\x{ff0b}\x{ff0d}\x{ff20}]"
# Negative numbers, and dashes that stand for a gap, are no formulas.
_HARMLESS = rf"\s*(?:{PATTERNS['.']}|{PATTERNS[',']}|-+|\+)\s*"


def safe_csv(frame: pd.DataFrame) -> bytes:
    """Any table, without its index."""
    with csv_writer(file := io.BytesIO(), list(map(str, frame.columns)), ReadOptions()) as write:
        write(columns_of(frame))
    return file.getvalue()


@contextmanager
def csv_writer(file: IO[bytes], header: Sequence[str], like: ReadOptions) -> Iterator[Write]:
    """Writes in the encoding, separator and decimal mark of the file that was read `like` this."""
    # Excel reads UTF-8 only after a byte-order mark.
    encoding = like.encoding or ("utf-8-sig" if like.sheet else "utf-8")
    delimiter = like.delimiter or (";" if like.decimal == "," else ",")
    text, decimal = io.TextIOWrapper(file, encoding, "replace", newline=""), like.decimal

    def write_rows(cells: list[tuple[pa.Array, bool]]) -> None:
        # Blanks between spaces would not show.
        quote = delimiter == " " or any(may_split for _, may_split in cells)
        columns = [values for values, _ in cells]
        if not quote and (plain := _unquoted(columns, delimiter)):
            text.write(plain)
            return
        quoting: Literal[0, 1] = csv.QUOTE_ALL if quote else csv.QUOTE_MINIMAL
        writer = csv.writer(text, delimiter=delimiter, lineterminator="\n", quoting=quoting)
        writer.writerows(zip(*(c.to_numpy(zero_copy_only=False) for c in columns), strict=True))

    def write(columns: list[pa.Array]) -> None:
        nonlocal decimal
        decimal = decimal or usual_mark(columns, like.delimiter)
        write_rows([_cells(column, decimal) for column in columns])

    names, may_split = _cells(pa.array(header, pa.string()), ".")
    try:
        write_rows([(names[n : n + 1], may_split) for n in range(len(names))])
        yield write
    finally:
        text.detach()  # writes what is left, and leaves the file open


def columns_of(frame: pd.DataFrame) -> list[pa.Array]:
    columns = []
    for _, column in frame.items():
        is_typed = column.dtype.kind in "iuf" or isinstance(column.dtype, pd.ArrowDtype)
        array = pa.array(column) if is_typed else as_strings(column)
        columns.append(array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array)
    return columns


def _unquoted(columns: list[pa.Array], delimiter: str) -> str | None:
    """The rows, unless a value needs quotes. Arrow is far quicker, but quotes all text or none."""
    if len(columns) > 1:  # in a single column, a gap needs them too
        style = arrow_csv.WriteOptions(
            include_header=False, delimiter=delimiter, quoting_style="none"
        )
        with suppress(pa.ArrowInvalid):
            arrow_csv.write_csv(pa.table(columns, [""] * len(columns)), file := io.BytesIO(), style)
            return file.getvalue().decode()
    return None


def _cells(column: pa.Array, decimal: str) -> tuple[pa.Array, bool]:
    """The values as text, and whether a spreadsheet could split a formula off one of them."""
    text, may_split = as_strings(column), False
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        text = pc.replace_substring(text, ".", decimal)
    elif not pa.types.is_primitive(column.type) and plain_numbers(text, decimal) is None:
        is_formula = contains(text, rf"^(?:{_FORMULA_START}|[\t\r])")
        if is_formula.any():
            is_formula &= ~matches(text, _HARMLESS)
            text = pc.if_else(is_formula, pc.binary_join_element_wise("'", text, ""), text)
        may_split = bool(contains(text, rf"[,;\t]{_FORMULA_START}|\r").any())
    return text, may_split
