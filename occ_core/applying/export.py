"""Writing tables as CSV in which no text runs as a spreadsheet formula."""

from collections.abc import Iterator, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occ_core.data.names import unique_names
from occ_core.data.reading.columns import as_strings
from occ_core.data.reading.numbers import PATTERNS, plain_numbers
from occ_core.data.reading.text import bytes_of, matches

BATCH_CELLS = 2_000_000

_FORMULA = r"(?s:\s*[-+=@\x{ff1d}\x{ff0b}\x{ff0d}\x{ff20}].*|[\t\r].*)"
# Negative numbers, and dashes that stand for a gap, are no formulas.
_HARMLESS = rf"\s*(?:{PATTERNS['.']}|{PATTERNS[',']}|-+|\+)\s*"


def safe_csv(frame: pd.DataFrame) -> bytes:
    """Any table, without its index."""
    return _csv([str(name) for name in frame.columns], columns_of(frame))


def scored_header(header: Sequence[str], added: Sequence[str]) -> list[str]:
    """An input column with the name of an added one keeps its values under another name."""
    names = list(header)
    for place, name in enumerate(header):
        if name.strip().casefold() in added:
            names[place] = unique_names([*names, f"input_{name.strip()}"])[-1]
    return [*names, *added]


def header_line(header: Sequence[str], delimiter: str = ",") -> bytes:
    return csv_lines([pa.array([name], pa.string()) for name in header], delimiter)


def csv_lines(columns: Sequence[pa.Array], delimiter: str = ",") -> bytes:
    cells = [_cells(column) for column in columns]
    lines = pc.binary_join_element_wise(*cells, delimiter, null_handling="replace")
    return bytes_of(pc.binary_join_element_wise(lines, "", "\n"))


def in_parts(columns: list[pa.Array]) -> Iterator[list[pa.Array]]:
    step = 1 + BATCH_CELLS // len(columns)
    for start in range(0, len(columns[0]), step):
        yield [column[start : start + step] for column in columns]


def _csv(header: Sequence[str], columns: list[pa.Array]) -> bytes:
    return b"".join([header_line(header), *map(csv_lines, in_parts(columns))]) if columns else b""


def columns_of(frame: pd.DataFrame) -> list[pa.Array]:
    columns = []
    for _, column in frame.items():
        is_plain = column.dtype.kind in "iuf" or column.dtype == "str"
        is_arrow = isinstance(column.dtype, pd.ArrowDtype)
        array = pa.array(column) if is_plain or is_arrow else as_strings(column)
        columns.append(array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array)
    return columns


def _cells(column: pa.Array) -> pa.Array:
    text = as_strings(column)
    if pa.types.is_primitive(column.type) or plain_numbers(text) is not None:
        return text
    is_formula = matches(text, _FORMULA)
    if is_formula.any():
        is_formula &= ~matches(text, _HARMLESS)
        text = pc.if_else(is_formula, pc.binary_join_element_wise("'", text, ""), text)
    # A spreadsheet may split at any of these, and so find a formula inside a value.
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(text, r'[",;\t\r\n]'), quoted, text)
