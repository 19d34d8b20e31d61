"""Columns that are left out by default, since they hold nothing or give the label away."""

import re

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.data.frames import kind_of, numbers_in
from occ_core.data.gaps import with_gaps
from occ_core.data.labels import MAX_CLASSES, is_label_name
from occ_core.data.levels import factorize
from occ_core.data.names import ROW_NAMES, words_of

ID_ENDINGS = {"id", "uuid", "guid", "identifier", "fid", "oid", "objectid", "gbifid", "rowid"}
ID_NAMES = {"idx", "rownames", "rowname", "rownumber", "rownum", "rowno", "fold", "unnamed0"}
ID_NAMES |= {"systemindex", "indexlevel0"}
ID_WORD = re.compile(r"(sample|patient|subject|customer|record|point|site|plot|user)id")
# These name an identifier only if the values are all different: not so `room_number`.
SERIAL_ENDINGS = {"no", "nr", "num", "number", "code", "key", "index", "row"}
SERIAL_ENDINGS |= {"sample", "record", "serial", "case"}
TIME_WORDS = {"time", "timestamp", "datetime", "date", "epoch", "elapsed", "jd", "mjd"}
# With fewer rows, a measurement can look like an identifier by chance.
MIN_ROWS = 12
MAX_RESTARTS = 5
CHANCE = 1e-6

IDENTIFIER = "an identifier"
ROW_NUMBER = "a row number"
ROW_ORDER = "a value that follows the row order"
CONSTANT = "the same in every row"
EMPTY = "empty"
ONE_SIDED = "blank for all the positives or for all the other rows"
MIRROR = "a giveaway of the label"


def reasons_to_leave_out(frame: pd.DataFrame, y: Ints, dissimilarities: bool) -> dict[str, str]:
    """For each column that should not be a feature, why."""
    positive = y > 0
    reasons = {}
    for name, column in frame.items():
        if kind_of(column.dtype) == "category":
            reason = _category_reason(name, factorize(column)[0], positive)
            reason = reason or (IDENTIFIER if dissimilarities else None)
        elif dissimilarities and column.min() == 0 and name != ROW_NAMES:
            reason = None  # named after a row, and so like an identifier
        else:
            values = with_gaps(numbers_in(column)[:, None])[:, 0]
            reason = _number_reason(name, values, positive, column.dtype.kind == "M")
        if reason:
            reasons[name] = reason
    return reasons


def named_as_identifier(name: str) -> bool:
    words = words_of(name) or [""]
    return (
        name in (ROW_NAMES, "#")
        or "".join(words) in ID_NAMES
        or words[-1] in ID_ENDINGS
        or words[0] == "id"
        or ID_WORD.fullmatch(words[-1]) is not None
    )


def _gap_reason(filled: Bools, positive: Bools) -> str | None:
    if not filled.any():
        return EMPTY
    if filled.all() or positive.all():
        return None
    ours, theirs = filled[positive], filled[~positive]
    if not theirs.any():  # though hidden positives should have a value too
        return ONE_SIDED if (1 - ours.mean()) ** len(theirs) < CHANCE and ours.sum() > 2 else None
    if not ours.any() and theirs.mean() > 0.5:
        return ONE_SIDED if (1 - theirs.mean()) ** len(ours) < CHANCE else None
    return None


def _category_reason(name: str, codes: Ints, positive: Bools) -> str | None:
    filled = codes >= 0
    if reason := _gap_reason(filled, positive):
        return reason
    if (codes == codes[0]).all():
        return CONSTANT
    once = (np.bincount(codes[filled]) == 1).sum()
    if named_as_identifier(name) or once > max(filled.sum() / 2, min(len(codes) - 1, MIN_ROWS)):
        return IDENTIFIER
    return MIRROR if _mirrors(name, codes, positive, MAX_CLASSES) else None


def _number_reason(name: str, values: Floats, positive: Bools, dates: bool) -> str | None:
    filled = ~np.isnan(values)
    if reason := _gap_reason(filled, positive):
        return reason
    if (values == values[0]).all():
        return CONSTANT
    if not filled.all():
        values, positive = values[filled], positive[filled]
    whole = not dates and all((np.rint(part) == part).all() for part in (values[:50], values))
    if whole and (named_as_identifier(name) or _is_serial(name, values)):
        return IDENTIFIER
    if len(values) < MIN_ROWS or not (whole or dates or _may_count(name, values)):
        return None
    if whole and _counts_rows(values):
        return ROW_NUMBER
    if _follows_rows(values[positive]) and _follows_rows(values[~positive]):
        return ROW_ORDER
    if dates:
        return MIRROR if _lie_apart(values[positive], values[~positive]) else None
    return MIRROR if _mirrors(name, values, positive, 1) else None


def _may_count(name: str, values: Floats) -> bool:
    """Whether fractions may be a clock or a numbering, and not a measurement that was sorted."""
    if named_as_identifier(name) or TIME_WORDS.intersection(words_of(name)):
        return True
    steps = np.diff(values[:MIN_ROWS])
    return bool(np.ptp(steps) < abs(steps[0]) / 1000)


def _is_serial(name: str, values: Floats) -> bool:
    return bool(SERIAL_ENDINGS.intersection(words_of(name)[-1:])) and _distinct(values)


def _counts_rows(values: Floats) -> bool:
    """1, 2, 3, ..., perhaps begun again in each part of a joined file, or shuffled."""
    if (np.diff(values) != 1).sum() <= min(MAX_RESTARTS, len(values) // MIN_ROWS):
        return True
    # Measurements in so narrow a range would repeat, with a probability above 1 - exp(-20).
    return float(np.ptp(values)) < len(values) ** 2 / 40 + len(values) and _distinct(values)


def _distinct(values: Floats) -> bool:
    return pd.Index(values[:1000]).is_unique and pd.Index(values).is_unique


def _follows_rows(values: Floats) -> bool:
    """Rising or falling throughout, though a row may be repeated here and there."""
    steps = np.diff(values)
    is_sorted = (steps >= 0).all() or (steps <= 0).all()
    return bool(is_sorted and (steps == 0).sum() <= len(steps) / 10)


def _lie_apart(first: Floats, second: Floats) -> bool:
    if min(len(first), len(second)) < MIN_ROWS / 3:
        return False
    return first.max() < second.min() or second.max() < first.min()


def _mirrors(name: str, values: np.ndarray, positive: Bools, most: int) -> bool:
    """Whether the positives have a few values to themselves, or this is a second label column.

    Unlabeled rows include positives, so no honest column tells the two apart without fail.
    """
    if positive.all() or len(values) < MIN_ROWS:
        return False
    own = pd.unique(values[positive])
    if len(own) == 1 and is_label_name(name):
        return True
    return len(own) <= min(most, positive.sum() / 3) and not np.isin(values[~positive], own).any()
