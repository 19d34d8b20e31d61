"""Dates as people write them: 2024-01-31, 31/01/2024, 1/31/24 and 31 Jan 2024."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occ_core.data.reading.text import matches

_ZONE = r"(?: ?(?:Z|UTC|[+-]\d\d:?(?:\d\d)?))?"
_TIME = rf"(?:,?[T ]+\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?{_ZONE})?"
_MONTH = r"(?i:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?)"
_YEAR = r"(?:\d{4}|\d\d)"

YEAR_FIRST = rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{_TIME}"
YEAR_LAST = rf"(?:\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d){_TIME}"
NAMED_MONTH = rf"(?:\d\d?\.?[- ]?{_MONTH}[- ]?|{_MONTH} \d\d?,? ){_YEAR}{_TIME}"
_DATE = re.compile(f"{YEAR_FIRST}|{YEAR_LAST}|{NAMED_MONTH}")


def looks_like_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell.strip()))


def day_order(text: pa.Array) -> tuple[bool | None, int | None]:
    """Whether the values prove that the day comes first; if not, a row in which it matters."""
    text = pc.utf8_trim_whitespace(text)
    rows = np.flatnonzero(matches(text, YEAR_LAST))
    parts = pc.extract_regex(text.take(rows), r"^(?P<first>\d+)\D(?P<second>\d+)")
    first, second = (part.cast(pa.int64()).to_numpy() for part in parts.flatten())
    if lead := int((first > 12).sum()) - int((second > 12).sum()):
        return lead > 0, None
    open_rows = rows[first != second]
    if not len(open_rows):
        return None, None
    # No country writes the month first with points.
    return (True, None) if matches(text, r"\d+\.\d+\..*")[rows].all() else (None, int(open_rows[0]))


def parse_dates(text: pa.Array, day_first: bool) -> np.ndarray:
    """NaT for a gap, and for anything that is not a date. Times with a zone become UTC."""
    encoded = text.dictionary_encode()
    distinct = encoded.dictionary
    iso = pc.if_else(matches(distinct, f"{YEAR_FIRST}|{YEAR_LAST}"), distinct, None)
    for pattern, replacement in [
        (r"^(\d\d?\D\d\d?\D)([0-6]\d)($|\D)", r"\120\2\3"),
        (r"^(\d\d?\D\d\d?\D)(\d\d)($|\D)", r"\119\2\3"),
        (r"^(\d\d?)\D(\d\d?)\D(\d{4})", r"\3-\2-\1" if day_first else r"\3-\1-\2"),
        (r"^(\d{4})\D(\d\d?)\D", r"\1-\2-"),
    ]:
        iso = pc.replace_substring_regex(iso, pattern, replacement)
    moments = _moments(iso, "ISO8601")
    # Parsing freely is slow, and would read a 13th month as a day.
    valid_month = matches(iso, r"\d{4}-(?:0?[1-9]|1[0-2])-.*")
    free = np.isnat(moments) & (valid_month | matches(distinct, NAMED_MONTH))
    moments[free] = _moments(pc.coalesce(iso, distinct).filter(free), "mixed")
    return np.append(moments, np.datetime64("NaT"))[encoded.indices.fill_null(-1).to_numpy()]


def _moments(text: pa.Array, format: str) -> np.ndarray:
    parsed = pd.to_datetime(text.to_pandas(), format=format, errors="coerce", utc=True)
    return parsed.to_numpy("datetime64[us]", copy=True)
