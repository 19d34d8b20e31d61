"""Deciding what each column of text holds, and reading it as that."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occ_core.data.frames import Kind, kind_of, replace_columns
from occ_core.data.levels import as_text
from occ_core.data.reading.dates import looks_like_date
from occ_core.data.reading.notation import Notation, Place
from occ_core.data.reading.numbers import looks_like_number, plain_numbers, without_codes
from occ_core.data.reading.text import bytes_of, category_text, is_gap, value_text
from occ_core.data.wording import listed
from occ_core.errors import OccError
from occ_core.numerics.threads import map_threads

SAMPLE = 200
THREADED_ROWS = 2_000
# With no more different numbers than this, a column such as 0, 1, 2, "3+" is a category.
FEW_NUMBERS = 8
LONGEST_NUMBER = 15  # digits that a float holds exactly
_AMOUNT = re.compile(r"[<>≤≥~]? ?[-−]?\d[\d.,]* ?\D{0,8}")  # 12 kg, <0.5


def infer_columns(
    columns: dict[str, pa.Array], notation: Notation, place: Place
) -> tuple[dict[str, Any], dict[str, str], list[str]]:
    """The typed columns; the reason for each that could not be read and stays text; and notes.

    `columns` is emptied on the way, so that a large table is not held twice.
    """
    kinds = {name: _guess(text, notation) for name, text in columns.items() if _is_text(text)}
    for name, kind in kinds.items():
        notation.observe(name, columns[name], kind)
    names, doubts = list(columns), {}

    def read(name: str) -> Any:
        column = columns.pop(name)
        try:
            return _read(name, column, kinds.get(name), notation, place)
        except OccError as error:
            doubts[name] = str(error)
            return _category(column, notation)

    rows = max(map(len, columns.values()), default=0)
    typed = dict(zip(names, column_mapper(rows)(read, names), strict=True))
    notes = notation.notes
    for kind, reason in [("code", "leading zeros or very many digits"), ("mixed", "words too")]:
        if texts := [name for name in kinds if kinds[name] == kind]:
            notes.append(f"Read as text, since the numbers have {reason}: {listed(texts)}.")
    return typed, doubts, notes


def column_mapper(rows: int) -> Callable[..., Iterable[Any]]:
    """`map`, on all cores if the columns are long enough to gain from that."""
    return map_threads if rows > THREADED_ROWS else map


def read_columns(
    columns: Mapping[str, pa.Array], kinds: Mapping[str, Kind], notation: Notation, place: Place
) -> dict[str, Any]:
    """Read columns as the kinds that a model was trained on, whatever they look like here."""
    columns = {
        name: column if _kind_of(column) == kinds[name] else as_strings(column)
        for name, column in columns.items()
    }
    for name, column in columns.items():
        if _is_text(column):
            notation.observe(name, column, kinds[name])
    return {
        name: _read(name, column, kinds[name] if _is_text(column) else None, notation, place)
        for name, column in columns.items()
    }


def retype(frame: pd.DataFrame, kinds: Mapping[str, Kind]) -> pd.DataFrame:
    """A caller's frame, with any text read as the numbers or dates that `kinds` expects."""
    texts = {
        name: as_strings(frame[name])
        for name, dtype in zip(frame.columns, frame.dtypes.tolist(), strict=True)
        if kinds[name] not in ("category", kind_of(dtype))
    }
    typed = read_columns(texts, kinds, Notation(), row_number)
    return replace_columns(frame, typed)


def as_strings(column: pa.Array | pd.Series) -> pa.Array:
    """Any column as text, with null for a gap."""
    if isinstance(column, pd.Series):
        codes, distinct = pd.factorize(
            column.map(str, "ignore") if column.dtype == object else column
        )
        texts = pa.array([as_text(value) for value in distinct], pa.string())
        return texts.take(pa.array(codes, mask=codes < 0))
    try:
        return column.cast(pa.string())
    except pa.ArrowException:  # lists, geometries and the like
        values = [None if value is None else str(value) for value in column.to_pylist()]
        return pa.array(values, pa.string())


def row_number(row: int) -> str:
    """The `Place` of a row that came from no file."""
    return f"row {row + 1:,}"


def _is_text(column: pa.Array) -> bool:
    return column.type == pa.string()


def _kind_of(column: pa.Array) -> Kind:
    return kind_of(_native(column[:0]).dtype)


def _native(column: pa.Array) -> pd.Series:
    """A column to which the file gave a type."""
    types, kind = pa.types, column.type
    if types.is_boolean(kind):
        return column.to_pandas().astype("boolean")
    if types.is_timestamp(kind) or types.is_date(kind):
        return column.cast(pa.timestamp("us"), safe=False).to_pandas()
    if types.is_integer(kind) and not column.null_count:
        return column.to_pandas()
    if types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind):
        return column.cast(pa.float64(), safe=False).to_pandas()
    return as_strings(column).to_pandas()


def _category(text: pa.Array, notation: Notation) -> pd.Series:
    return category_text(text, notation.missing).to_pandas()


def _read(name: str, column: pa.Array, kind: str | None, notation: Notation, place: Place) -> Any:
    match kind:
        case None:
            values = _native(column)
            is_coded = notation.missing and values.dtype.kind in "iuf"
            return without_codes(values.to_numpy(float), notation.missing) if is_coded else values
        case "number":
            return notation.numbers(name, column, place)
        case "boolean":
            return pd.array(notation.numbers(name, column, place), dtype="boolean")
        case "date":
            return notation.dates(name, column, place)
    return _category(column, notation)


def _guess(text: pa.Array, notation: Notation) -> str:
    """number, boolean, date, or one of three sorts of text: category, code and mixed."""
    sample = _spread(text)
    values = plain_numbers(sample, "," if b"," in bytes_of(sample) else ".")
    if values is not None and len(np.unique(values)) > FEW_NUMBERS + 1:
        return "code" if _is_code(sample) else "number"
    if values is None and _are_words(sample):
        return "category"
    filled = category_text(pc.unique(text), notation.missing).drop_null()
    distinct = value_text(filled).drop_null()
    cells = _spread(distinct).to_pylist()
    if not cells:
        return "category" if len(filled) else "number"
    if all(cell.lower() in ("true", "false") for cell in cells):
        return "boolean"
    numbers = [cell for cell in cells if looks_like_number(cell)]
    if len(numbers) == len(cells):
        return "code" if _is_code(distinct) else "number"
    if sum(map(looks_like_date, cells)) >= len(cells) / 2:
        return "date"
    if len(numbers) < len(cells) / 2:
        amounts = sum(bool(_AMOUNT.fullmatch(cell)) for cell in cells)
        return "mixed" if amounts > max(FEW_NUMBERS, len(cells) / 2) else "category"
    is_measured = len(numbers) > FEW_NUMBERS or any({*cell} & {*".,"} for cell in numbers)
    has_codes = _is_code(distinct.filter(pc.ascii_is_decimal(distinct)))
    return "number" if is_measured and not has_codes else "mixed"


def _are_words(sample: pa.Array) -> bool:
    """Whether a sample settles that its column is text, which spares a look at every value."""
    cells = [cell.strip() for cell in sample.to_pylist() if cell and not is_gap(cell)]
    return len(set(cells)) > FEW_NUMBERS and all(
        cell[0].isalpha() and not looks_like_date(cell) and not looks_like_number(cell)
        for cell in cells
    )


def _spread(text: pa.Array) -> pa.Array:
    return text.take(np.arange(0, len(text), 1 + len(text) // SAMPLE))


def _is_code(text: pa.Array) -> bool:
    """Whether reading the column as numbers would lose something: 007, or a 19-digit key."""
    if not bytes_of(text).isdigit():
        return False
    lengths = pc.binary_length(text)
    padded = pc.and_(pc.starts_with(text, "0"), pc.greater(lengths, 1))
    return bool(pc.any(padded).as_py() or (pc.min(lengths).as_py() or 0) > LONGEST_NUMBER)
