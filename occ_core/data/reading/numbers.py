"""Numbers as people write them: 1,234.5 and 1.234,5 and −3 and (3) and 12%."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occ_core.arrays import Floats
from occ_core.data.reading.decimals import short_decimals
from occ_core.data.reading.text import bytes_of, first_values, matches

EITHER = "?"  # every mark in the column could be a decimal mark or a thousands separator

_SPACES = " '’\u00a0\u202f\u2009"
_CURRENCY = "$€£¥"


def _pattern(decimal: str) -> str:
    other = "," if decimal == "." else "."
    grouped = rf"[1-9]\d{{0,2}}(?:[{other}]\d\d)*(?:[{other}{_SPACES}]\d{{3}})+"
    digits = rf"(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+−]?\d+)?"
    amount = rf"(?:[{_CURRENCY}] ?)?{digits}(?:[{_SPACES}]?[%{_CURRENCY}])?"
    words = "(?i:[-+−]?inf(?:inity)?|true|false)"
    return rf"[-+−–]?{amount}|[{_CURRENCY}]-{digits}|{amount}-|\({amount}\)|{words}"


PATTERNS = {decimal: _pattern(decimal) for decimal in ".,"}
_POINT, _COMMA = re.compile(PATTERNS["."]), re.compile(PATTERNS[","])


def looks_like_number(cell: str) -> bool:
    cell = cell.strip()
    return len(cell) < 400 and bool(_POINT.fullmatch(cell) or _COMMA.fullmatch(cell))


def decimal_mark(text: pa.Array) -> str | None:
    """The mark that the column's own values prove, `EITHER`, or None if they have no marks."""
    data = bytes_of(text)
    if b"." not in data and b"," not in data:
        return None
    cells = [cell.strip()[:400] for cell in first_values(text)]
    lead = sum(bool(_POINT.fullmatch(cell)) - bool(_COMMA.fullmatch(cell)) for cell in cells)
    if not lead:
        text = pc.utf8_trim_whitespace(text)
        point, comma = matches(text, PATTERNS["."]), matches(text, PATTERNS[","])
        lead = int(point.sum()) - int(comma.sum())
        if not lead:
            return EITHER if (point & comma & matches(text, ".*[.,].*")).any() else None
    return "." if lead > 0 else ","


def plain_numbers(text: pa.Array, decimal: str = ".") -> Floats | None:
    """The quick way, for a column of nothing but numbers such as -12.5 and NA; otherwise None."""
    if (values := short_decimals(text, decimal)) is not None:
        return values
    data = bytes_of(text)
    if decimal == "," and b"." in data:
        return None
    if text.offset:
        return plain_numbers(pa.concat_arrays([text]), decimal)
    # Swapping buffers spares the copy of the whole column that a compute function would make.
    validity, offsets, characters = text.buffers()
    if b"A" in data:
        validity = pc.not_equal(text, "NA").fill_null(False).buffers()[1]
    if decimal == ",":
        # Unlike `bytes.replace`, this lets other threads run.
        codes = np.frombuffer(data, np.uint8)
        characters = pa.py_buffer(codes + (codes == ord(",")) * np.uint8(ord(".") - ord(",")))
    text = pa.Array.from_buffers(text.type, len(text), [validity, offsets, characters])
    try:
        if len(text) > 10_000:
            text[:100].cast(pa.float64())  # a cast that fails is slow, so fail on a few
        return text.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def parse_numbers(text: pa.Array, decimal: str) -> Floats:
    """NaN for a gap, and for anything that is not a number with this decimal mark."""
    if (values := plain_numbers(text, decimal)) is not None:
        return values
    text = pc.utf8_normalize(text, "NFKC")
    text = pc.if_else(matches(text, PATTERNS[decimal]), pc.ascii_lower(text), None)
    factor = np.where(matches(text, r"\(.*|.*-"), -1.0, 1.0)
    divisor = np.where(matches(text, ".*%.*"), 100.0, 1.0)
    thousands = "," if decimal == "." else "."
    for pattern, replacement in [
        (rf"[{thousands}{_SPACES}{_CURRENCY}%()]|-$", ""),
        ("[−–]", "-"),
        (",", "."),
        ("true", "1"),
        ("false", "0"),
    ]:
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text.cast(pa.float64()).to_numpy(zero_copy_only=False) * factor / divisor


def without_codes(values: Floats, missing: Sequence[str]) -> Floats:
    """NaN for the user's own no-data codes, however the file spells them."""
    if not missing:
        return values
    codes = parse_numbers(pa.array(missing, pa.string()), ".")
    return np.where(np.isin(values, codes), np.nan, values)
