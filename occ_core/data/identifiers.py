"""Columns that are left out by default, since they hold nothing or give the label away."""

import re

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.data.frames import kind_of, numbers_of
from occ_core.data.gaps import with_gaps
from occ_core.data.labels import MAX_CLASSES, is_label_name
from occ_core.data.levels import factorize
from occ_core.data.names import ROW_NAMES, words_of

ID_ENDINGS = {"id", "uuid", "guid", "identifier", "fid", "oid", "objectid", "gbifid", "rowid"}
ID_NAMES = {"index", "idx", "row", "rownames", "rowname", "rownumber", "rownum", "rowno", "fold"}
ID_NAMES |= {"unnamed0", "systemindex", "no", "nr", "key"}
# These name an identifier only if the values are all different: `sample`, but not `room_number`.
SERIAL_ENDINGS = {"no", "nr", "num", "number", "code", "key", "sample", "record", "serial", "case"}
# With fewer rows, a measurement can look like an identifier by chance.
MIN_ROWS = 12
MAX_RESTARTS = 5

IDENTIFIER = "an identifier"
ROW_NUMBER = "a row number"
ROW_ORDER = "a value that follows the row order"
CONSTANT = "the same in every row"
EMPTY = "empty"
ONE_SIDED = "filled only for the positives, or only for the other rows"
MIRROR = "a copy of the label"


def reasons_to_leave_out(frame: pd.DataFrame, y: Ints) -> dict[str, str]:
    """For each column that should not be a feature, why."""
    positive = y > 0
    reasons = {}
    for name, column in frame.items():
        if kind_of(column.dtype) == "category":
            reason = _category_reason(name, factorize(column)[0], positive)
        else:
            values = with_gaps(numbers_of(column.to_frame()))[:, 0]
            reason = _number_reason(name, values, positive, column.dtype.kind == "M")
        if reason:
            reasons[name] = reason
    return reasons


def _named_as_identifier(name: str) -> bool:
    words = words_of(name) or [""]
    return (
        name in (ROW_NAMES, "#")
        or "".join(words) in ID_NAMES
        or words[-1] in ID_ENDINGS
        or words[0] == "id"
        or re.fullmatch(r"(sample|patient|customer|point|site|plot|user)id", words[-1]) is not None
    )


def _gap_reason(filled: Bools, positive: Bools) -> str | None:
    if not filled.any():
        return EMPTY
    if filled.all() or positive.all():
        return None
    shares = sorted([filled[positive].mean(), filled[~positive].mean()])
    return ONE_SIDED if shares[0] == 0 and shares[1] > 0.5 else None


def _category_reason(name: str, codes: Ints, positive: Bools) -> str | None:
    filled = codes >= 0
    if reason := _gap_reason(filled, positive):
        return reason
    if (codes == codes[0]).all():
        return CONSTANT
    counts = np.bincount(codes[filled])
    mostly_unique = filled.sum() >= MIN_ROWS and (counts == 1).sum() > filled.sum() / 2
    if _named_as_identifier(name) or mostly_unique:
        return IDENTIFIER
    return MIRROR if _mirrors(name, codes, positive, MAX_CLASSES) else None


def _number_reason(name: str, values: Floats, positive: Bools, dates: bool) -> str | None:
    filled = ~np.isnan(values)
    if reason := _gap_reason(filled, positive):
        return reason
    if (values == values[0]).all():
        return CONSTANT
    real = values if filled.all() else values[filled]
    whole = not dates and (real[:100] % 1 == 0).all() and (np.rint(real) == real).all()
    if whole and _named_as_identifier(name):
        return IDENTIFIER
    if len(real) < MIN_ROWS or not (whole or dates):
        return None
    steps = np.diff(real)
    if whole and _counts_rows(real, steps):
        return ROW_NUMBER
    if (steps > 0).all() or (steps < 0).all():
        return ROW_ORDER
    if whole and set(words_of(name)[-1:]) & SERIAL_ENDINGS and pd.Index(real).is_unique:
        return IDENTIFIER
    return MIRROR if whole and _mirrors(name, values, positive, 1) else None


def _counts_rows(values: Floats, steps: Floats) -> bool:
    """1, 2, 3, ..., perhaps begun again in each part of a joined file, or shuffled."""
    if (steps != 1).sum() <= min(MAX_RESTARTS, len(steps) // MIN_ROWS):
        return True
    # So many different values in so narrow a range are no accident.
    return np.ptp(values) < len(values) ** 2 / 40 + len(values) and _distinct(values)


def _distinct(values: Floats) -> bool:
    return pd.Index(values[:1000]).is_unique and pd.Index(values).is_unique


def _mirrors(name: str, values: np.ndarray, positive: Bools, most: int) -> bool:
    """Whether the positives have a few values to themselves, or this is a second label column."""
    if positive.all() or len(values) < MIN_ROWS:
        return False
    own = pd.unique(values[positive])
    if len(own) == 1 and is_label_name(name):
        return True
    return len(own) <= min(most, positive.sum() / 3) and not np.isin(values[~positive], own).any()
