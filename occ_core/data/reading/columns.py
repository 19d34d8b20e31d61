"""Deciding what each column of text holds, and reading it as that."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occ_core.data.frames import Kind, kind_of, replace_columns
from occ_core.data.levels import TRUTH_VALUES, as_text
from occ_core.data.reading.dates import looks_like_date
from occ_core.data.reading.notation import Notation, Place
from occ_core.data.reading.numbers import CLOCK, looks_like_number, plain_numbers, without_codes
from occ_core.data.reading.text import bytes_of, category_text, value_text
from occ_core.data.wording import Doubt, listed
from occ_core.errors import OccError
from occ_core.numerics.threads import map_threads

SAMPLE = 200
THREADED_ROWS = 2_000  # shorter columns gain nothing from threads
# With no more different numbers than this, a column such as 0, 1, 2, "3+" is a category.
FEW_NUMBERS = 8
LONGEST_NUMBER = 15  # digits that a float holds exactly
_AMOUNT = re.compile(r"[<>≤≥~]? ?[-−]?\d[\d.,]* ?\D{0,8}")  # 12 kg, <0.5
_NOTES = {
    "code": "Read as text, since the numbers have leading zeros or very many digits",
    "mixed": "Read as text, since the numbers have words too",
    "clock": "Times and durations are read as a number of hours",
}


def infer_columns(
    columns: dict[str, pa.Array], notation: Notation, place: Place
) -> tuple[dict[str, Any], dict[str, Doubt], list[str]]:
    """The typed columns; the reason for each that could not be read and stays text; and notes.

    `columns` is emptied on the way, so that a large table is not held twice.
    """
    columns.update({name: as_strings(c) for name, c in columns.items() if not _native_kind(c)})
    kinds = {name: guess_kind(c, notation) for name, c in columns.items() if not _native_kind(c)}
    for name, kind in kinds.items():
        notation.observe(name, columns[name], kind)
    names, doubts = list(columns), {}

    def read(name: str) -> Any:
        column = columns.pop(name)
        try:
            return read_column(name, column, kinds.get(name), notation, place)
        except OccError as error:
            doubts[name] = Doubt.of(str(error), error.settings)
            return read_column(name, column, "category", notation, place)

    is_long = max(map(len, columns.values()), default=0) > THREADED_ROWS
    typed = dict(zip(names, map_threads(read, names) if is_long else map(read, names), strict=True))
    found = {note: [name for name in kinds if kinds[name] == kind] for kind, note in _NOTES.items()}
    notes = [f"{note}: {listed(names)}." for note, names in found.items() if names]
    return typed, doubts, notation.notes + notes


def read_columns(
    columns: Mapping[str, pa.Array], kinds: Mapping[str, Kind], notation: Notation, place: Place
) -> dict[str, Any]:
    """Read columns as the kinds that a model was trained on, whatever they look like here."""
    texts = {name: as_strings(c) for name, c in columns.items() if _native_kind(c) != kinds[name]}
    for name, text in texts.items():
        notation.observe(name, text, kinds[name])
    return {
        name: read_column(name, column, kinds[name] if name in texts else None, notation, place)
        for name, column in {**columns, **texts}.items()
    }


def read_column(
    name: str, column: pa.Array, kind: str | None, notation: Notation, place: Place
) -> Any:
    """Text as this `kind`; or, without one, a column to which the file gave a type."""
    if kind in ("number", "clock", "boolean"):
        values = notation.numbers(name, column, place)
        return pd.array(values, dtype="boolean") if kind == "boolean" else values
    if kind == "date":
        return notation.dates(name, column, place)
    if kind:
        return category_text(column, notation.missing).to_pandas()
    if pa.types.is_boolean(column.type):
        return column.to_pandas().astype("boolean")
    if _native_kind(column) == "date":
        return column.cast(pa.timestamp("us"), safe=False).to_pandas()
    if pa.types.is_integer(column.type) and not (column.null_count or notation.missing):
        return column.to_pandas()
    values = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return without_codes(values, notation.missing)


def retype(frame: pd.DataFrame, kinds: Mapping[str, Kind]) -> pd.DataFrame:
    """A caller's frame, with any text read as the numbers or dates that `kinds` expects."""
    texts = {
        name: as_strings(frame[name])
        for name, dtype in zip(frame.columns, frame.dtypes.tolist(), strict=True)
        if kinds[name] not in ("category", kind_of(dtype))
    }
    return replace_columns(frame, read_columns(texts, kinds, Notation(), row_number))


def as_strings(column: pa.Array | pd.Series) -> pa.Array:
    """Any column as text, with null for a gap."""
    if isinstance(column, pd.Series):
        if isinstance(column.dtype, pd.ArrowDtype) or column.dtype == "str":
            return as_strings(pa.chunked_array(pa.array(column)).combine_chunks())
        plain = column.map(str, "ignore") if column.dtype == object else column
        codes, distinct = pd.factorize(plain)
        texts = pa.array([as_text(value) for value in distinct], pa.string())
        return texts.take(pa.array(codes, mask=codes < 0))
    if pa.types.is_duration(column.type):
        return as_strings(column.to_pandas())
    try:
        return column.cast(pa.string())
    except pa.ArrowException:  # lists, geometries and the like
        values = [None if value is None else str(value) for value in column.to_pylist()]
        return pa.array(values, pa.string())


def row_number(row: int) -> str:
    """The `Place` of a row that came from no file."""
    return f"row {row + 1:,}"


def guess_kind(text: pa.Array, notation: Notation) -> str:
    """number, clock, boolean, date, or one of three sorts of text: category, code and mixed."""
    sample = _spread(text)
    values = plain_numbers(sample, "," if b"," in bytes_of(sample) else ".")
    if values is not None and len(np.unique(values)) > FEW_NUMBERS + 1:
        is_whole = bytes_of(sample).isdigit()
        return "code" if is_whole and _is_code(text) else "number"
    filled = category_text(pc.unique(text), notation.missing).drop_null()
    distinct = value_text(filled).drop_null()
    cells = _spread(distinct.sort()).to_pylist()  # the same however the rows are sorted
    if not cells:
        return "category" if len(filled) else "number"
    if all(cell.lower() in TRUTH_VALUES for cell in cells):
        return "boolean"
    numbers = [cell for cell in cells if looks_like_number(cell)]
    if sum(bool(re.fullmatch(CLOCK, cell)) for cell in numbers) > len(cells) / 2:
        return "clock"
    if len(numbers) == len(cells):
        return "code" if bytes_of(distinct).isdigit() and _is_code(distinct) else "number"
    if sum(map(looks_like_date, cells)) >= len(cells) / 2:
        return "date"
    if len(numbers) < len(cells) / 2:
        amounts = sum(bool(_AMOUNT.fullmatch(cell)) for cell in cells)
        return "mixed" if amounts > max(FEW_NUMBERS, len(cells) / 2) else "category"
    is_measured = len(numbers) > FEW_NUMBERS or any({*cell} & {*".,"} for cell in numbers)
    has_codes = _is_code(distinct)
    return "number" if is_measured and not has_codes else "mixed"


def _native_kind(column: pa.Array) -> Kind | None:
    types, kind = pa.types, column.type
    if types.is_timestamp(kind) or types.is_date(kind):
        return "date"
    tests = (types.is_boolean, types.is_integer, types.is_floating, types.is_decimal)
    return "number" if any(test(kind) for test in tests) else None


def _spread(text: pa.Array) -> pa.Array:
    return text.take(np.arange(0, len(text), 1 + len(text) // SAMPLE))


def _is_code(text: pa.Array) -> bool:
    """Whether reading the column as numbers would lose something: 007, or a 19-digit key."""
    lengths = pc.binary_length(text)
    padded = text.filter(pc.and_(pc.starts_with(text, "0"), pc.greater(lengths, 1)))
    is_long = (pc.min(lengths).as_py() or 0) > LONGEST_NUMBER
    return bool(pc.any(pc.ascii_is_decimal(text if is_long else padded)).as_py())
