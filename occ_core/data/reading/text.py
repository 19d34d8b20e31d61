"""Columns of text: their gaps, and quick looks at their bytes."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occ_core.arrays import Bools

# In a category, words such as "none" and "Na" are levels, so only these are gaps.
GAPS = ("", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "?", "\\N")
# Among numbers or dates these are gaps too, in any letter case.
VALUE_GAPS = {gap.lower() for gap in GAPS} | {"none", "nil", "missing", "unknown", "nodata"}
VALUE_GAPS |= {"no data", "n.a.", "n.a", "-", "--", "---", "–", "—", ".", "..", "-nan"}
# A spreadsheet's errors in any language: #DIV/0!, #WERT!, #¡VALOR!, #NV, Err:502.
_SPREADSHEET_ERROR = r"#[^\d\s#]{2,15}(?:/?0)?[!?]?|Err:\d{3}"
_VALUE_GAP = f"(?i:{'|'.join(map(re.escape, sorted(VALUE_GAPS)))}|{_SPREADSHEET_ERROR})"
is_gap = re.compile(rf"\s*{_VALUE_GAP}\s*").fullmatch


def category_text(text: pa.Array, missing: Sequence[str]) -> pa.Array:
    """Trimmed, with null for a gap."""
    text = pc.utf8_trim_whitespace(text)
    gaps = pc.is_in(text, pa.array([*GAPS, *missing]))
    return pc.if_else(gaps, None, text) if gaps.true_count else text


def value_text(text: pa.Array) -> pa.Array:
    """The same for text that should be numbers or dates."""
    return pc.if_else(matches(text, _VALUE_GAP), None, text)


def bytes_of(text: pa.Array) -> bytes:
    """All the cells run together. Searching these is far quicker than searching each cell."""
    _, offsets, data = text.buffers()
    start, end = np.frombuffer(offsets, np.int32)[[text.offset, text.offset + len(text)]]
    return data[start:end].to_pybytes() if data else b""


def contains(text: pa.Array, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(text, pattern).fill_null(False))


def matches(text: pa.Array, pattern: str) -> Bools:
    return contains(text, f"^(?:{pattern})$")
