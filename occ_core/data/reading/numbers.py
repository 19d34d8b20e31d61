"""Numbers as people write them: 1,234.5 and 1.234,5 and −3 and (3) and 12%."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occ_core.arrays import Floats
from occ_core.data.levels import TRUTH_VALUES
from occ_core.data.reading.text import bytes_of, contains, matches

_SPACES = " '’\u00a0\u202f\u2009"
_CURRENCY = "$€£¥"
# Times of day and durations, which count hours: 14:30, 2:30 PM, 1 day, 2:00:00, 1h 30m, PT90M.
CLOCK = r"(?:-?\d{1,4} days?,? \+?)?\d{1,4}:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?"
CLOCK += r"|\d{1,4} ?h ?\d\d? ?m(?:in)?(?: ?\d\d? ?s)?|P(?:\d{1,4}D)?T(?:\d{1,4}[HMS]){1,3}"


def _pattern(decimal: str) -> str:
    other = "," if decimal == "." else "."
    grouped = rf"[1-9]\d{{0,2}}(?:[{other}]\d\d)*(?:[{other}{_SPACES}]\d{{3}})+"
    digits = rf"(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+−]?\d+)?"
    amount = rf"(?:[{_CURRENCY}] ?)?{digits}(?:[{_SPACES}]?[%{_CURRENCY}])?"
    words = f"(?i:[-+−]?inf(?:inity)?|{'|'.join(TRUTH_VALUES)})"
    return rf"[-+−–]?{amount}|[{_CURRENCY}]-{digits}|{amount}-|\({amount}\)|{words}|{CLOCK}"


PATTERNS = {decimal: _pattern(decimal) for decimal in ".,"}
_POINT, _COMMA = re.compile(PATTERNS["."]), re.compile(PATTERNS[","])


def looks_like_number(cell: str) -> bool:
    cell = cell.strip()
    return len(cell) < 400 and bool(_POINT.fullmatch(cell) or _COMMA.fullmatch(cell))


def decimal_mark(text: pa.Array) -> tuple[str | None, int | None]:
    """The mark that the column's values prove; if they prove none, a row in which it matters."""
    cells = [cell.strip()[:400] for cell in text[:3].to_pylist() if cell]
    lead = sum(bool(_POINT.fullmatch(cell)) - bool(_COMMA.fullmatch(cell)) for cell in cells)
    if not lead and (b"." in (data := bytes_of(text)) or b"," in data):
        text = pc.utf8_trim_whitespace(text)
        point, comma = matches(text, PATTERNS["."]), matches(text, PATTERNS[","])
        lead, is_open = point.sum() - comma.sum(), point & comma & contains(text, r"\d[.,]\d{3}")
        if not lead and (is_open := is_open & ~contains(text, ":")).any():
            return None, int(is_open.argmax())
    return "." if lead > 0 else "," if lead else None, None


def usual_mark(columns: Sequence[pa.Array], delimiter: str | None) -> str:
    """The decimal mark that most columns of text show, or else the one that suits the separator."""
    marks = [decimal_mark(column[:1000])[0] for column in columns if column.type == pa.string()]
    lead = marks.count(",") - marks.count(".")
    return "," if delimiter and (lead > 0 or (not lead and delimiter == ";")) else "."


def plain_numbers(text: pa.Array, decimal: str = ".") -> Floats | None:
    """The quick way, for a column of nothing but numbers such as -12.5 and NA; otherwise None."""
    validity, offsets, data = text.buffers()
    data = data.to_pybytes() if data else b""
    if decimal == ",":  # swapping the marks in the buffer is far quicker than cell by cell
        buffers = [validity, offsets, pa.py_buffer(data.translate(bytes.maketrans(b",.", b".,")))]
        text = pa.Array.from_buffers(text.type, len(text), buffers, offset=text.offset)
    if b"A" in data:
        text = pc.if_else(pc.equal(text, "NA"), None, text)
    try:
        text[:100].cast(pa.float64())  # a cast that fails is slow, so fail on a few
        return text.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def parse_numbers(text: pa.Array, decimal: str) -> Floats:
    """NaN for a gap, and for anything that is not a number with this decimal mark."""
    if (values := plain_numbers(text, decimal)) is not None:
        return values
    text = pc.utf8_normalize(text, "NFKC")
    if (is_clock := matches(text, CLOCK)).any() and is_clock.sum() * 2 >= pc.count(text).as_py():
        return _hours(pc.if_else(is_clock, text, None).to_pandas())
    text = pc.if_else(matches(text, PATTERNS[decimal]) & ~is_clock, pc.utf8_lower(text), None)
    truth = pc.index_in(text, pa.array(list(TRUTH_VALUES)))
    text = pc.coalesce(pa.array(list(TRUTH_VALUES.values())).take(truth), text)
    factor = np.where(matches(text, r"\(.*|.*-"), -1.0, 1.0)
    divisor = np.where(matches(text, ".*%.*"), 100.0, 1.0)
    ornaments = rf"[{',' if decimal == '.' else '.'}{_SPACES}{_CURRENCY}%()]|-$"
    for pattern, replacement in [(ornaments, ""), ("[−–]", "-"), (",", ".")]:
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text.cast(pa.float64()).to_numpy(zero_copy_only=False) * factor / divisor


def _hours(text: pd.Series) -> Floats:
    half = text.str[-2:].str.lower()
    text = text.str.replace(r" ?[AaPp][Mm]$", "", regex=True)
    text = text.str.replace(r"^([^:]+:\d\d)$", r"\1:00", regex=True)
    hours = (pd.to_timedelta(text, errors="coerce") / pd.Timedelta(hours=1)).to_numpy(float)
    return np.where(half.isin(["am", "pm"]), hours % 12 + 12 * (half == "pm"), hours)


def without_codes(values: Floats, missing: Sequence[str]) -> Floats:
    """NaN for the user's own no-data codes, however the file spells them."""
    if not missing:
        return values
    return np.where(np.isin(values, codes_among(missing)), np.nan, values)


def codes_among(missing: Sequence[str]) -> list[float]:
    """The numbers among the user's spellings of no data."""
    codes = parse_numbers(pa.array(missing, pa.string()), ".") if missing else np.empty(0)
    return list(codes[~np.isnan(codes)].tolist())
