"""Columns of text: their gaps, and quick looks at their bytes."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occ_core.arrays import Bools

# In a category, words such as "none" and "Na" are levels, so only these are gaps.
GAPS = ("", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "?", "\\N")
# Among numbers or dates these are gaps too, in any letter case.
VALUE_GAPS = {gap.lower() for gap in GAPS} | {"none", "nil", "missing", "unknown", "nodata"}
VALUE_GAPS |= {"no data", "n.a.", "n.a", "-", "--", "---", "–", "—", ".", "..", "-nan", "#na"}
VALUE_GAPS |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#nv"}


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in VALUE_GAPS


def category_text(text: pa.Array, missing: Sequence[str]) -> pa.Array:
    """Trimmed, with null for a gap."""
    text = pc.utf8_trim_whitespace(text)
    gaps = pc.is_in(text, pa.array([*GAPS, *missing]))
    return pc.if_else(gaps, None, text) if gaps.true_count else text


def value_text(text: pa.Array) -> pa.Array:
    """The same for text that should be numbers or dates."""
    return pc.if_else(pc.is_in(pc.ascii_lower(text), pa.array(list(VALUE_GAPS))), None, text)


def bytes_of(text: pa.Array) -> bytes:
    """All the cells run together. Searching these is far quicker than searching each cell."""
    data = text.buffers()[2]
    return data.to_pybytes() if data else b""


def first_values(text: pa.Array, count: int = 3) -> list[str]:
    return [cell for cell in text[:count].to_pylist() if cell]


def matches(text: pa.Array, pattern: str) -> Bools:
    found = pc.match_substring_regex(text, f"^(?:{pattern})$")
    return found.fill_null(False).to_numpy(zero_copy_only=False)


def filled(text: pa.Array) -> Bools:
    return np.asarray(text.is_valid())
