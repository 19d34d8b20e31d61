"""Columns that are left out by default, since they hold nothing or give the label away.

Only a column's name and its values beside the labels count, never the order of the rows: sorting a
table must not change what is learned from it.
"""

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
ID_NAMES |= {"systemindex", "indexlevel0", "geometry", "geom", "wkt", "bbox"}
# What rows belong to. An id of these is an identifier however few values it has.
OWNERS = {"sample", "patient", "subject", "customer", "record", "point", "site", "plot", "user"}
OWNERS |= {"farm", "field", "station", "transect", "observer", "batch", "animal", "fold", "group"}
# An id of these is the code of a category, as in soil_type_id.
KINDS = {"type", "class", "category", "kind", "cover", "use", "habitat", "zone", "soil"}
ROWS_PER_CODE = 10  # any other id is such a code if it has few values, each in this many rows
# These name an identifier only if the values are nearly all different: not so `room_number`.
SERIAL_ENDINGS = {"no", "nr", "num", "number", "code", "key", "index", "row", "sample", "record"}
SERIAL_ENDINGS |= {"serial", "case", "barcode", "tag", "accession", "voucher", "specimen", "ring"}
TIME_WORDS = {"time", "timestamp", "datetime", "date", "epoch", "elapsed", "jd", "mjd"}
# These say how a row got into the table.
ORIGIN_WORDS = {"source", "origin", "dataset", "database", "provider", "observer", "collector"}
ORIGIN_WORDS |= {"basis", "recorded", "protocol", "method", "campaign", "file"}
NEARLY_ALL = 0.95
# With fewer rows, a measurement can look like an identifier by chance.
MIN_ROWS = 12
CHANCE = 1e-6

IDENTIFIER = "an identifier"
ROW_NUMBER = "a row number"
CONSTANT = "the same in every row"
EMPTY = "empty"
ONE_SIDED = "blank for all the positives or for all the other rows"
MIRROR = "a giveaway of the label"
# Columns with these verdicts stay, and a note names them.
CODE = "Read as categories, since their values are codes: {}."
LIKE_IDENTIFIER = "Kept, though the values look like serial numbers: {}. If so, leave them out."
LIKE_MIRROR = (
    "Kept, though the positives share values that few other rows have: {}. Leave out whatever "
    "tells how a row was found or labeled."
)
KEPT = (CODE, LIKE_IDENTIFIER, LIKE_MIRROR)


def judge_columns(frame: pd.DataFrame, y: Ints, dissimilarities: bool) -> dict[str, str]:
    """For each column that should not be a feature, why; or one of the verdicts in `KEPT`."""
    positive = y > 0
    verdicts = {}
    for name, column in frame.items():
        if kind_of(column.dtype) == "category":
            verdict = _judge_category(name, factorize(column)[0], positive)
            verdict = IDENTIFIER if dissimilarities and verdict in (None, *KEPT) else verdict
        elif dissimilarities and column.min() == 0 and name != ROW_NAMES:
            verdict = None  # named after a row, and so like an identifier
        else:
            values = with_gaps(numbers_in(column)[:, None])[:, 0]
            verdict = _judge_numbers(name, values, positive, column.dtype.kind == "M")
        if verdict:
            verdicts[name] = verdict
    return verdicts


def named_as_identifier(name: str) -> bool:
    words = words_of(name) or [""]
    return (
        name in (ROW_NAMES, "#")
        or "".join(words) in ID_NAMES
        or words[-1] in ID_ENDINGS
        or words[0] == "id"
        or re.sub("id$", "", words[-1]) in OWNERS - {words[-1]}
    )


def _judge_gaps(filled: Bools, positive: Bools) -> str | None:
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


def _judge_category(name: str, codes: Ints, positive: Bools) -> str | None:
    filled = codes >= 0
    if verdict := _judge_gaps(filled, positive):
        return verdict
    if (codes == codes[0]).all():
        return CONSTANT
    counts = np.bincount(codes[filled])
    if (counts == 1).sum() > max(filled.sum() / 2, min(len(codes) - 1, MIN_ROWS)):
        return IDENTIFIER
    if named_as_identifier(name) and not _is_code(name, len(counts), int(filled.sum())):
        return IDENTIFIER
    return _judge_leak(name, codes + 1, positive, MAX_CLASSES)


def _judge_numbers(name: str, values: Floats, positive: Bools, dates: bool) -> str | None:
    filled = ~np.isnan(values)
    if verdict := _judge_gaps(filled, positive):
        return verdict
    if (values == values[0]).all():
        return CONSTANT
    values, positive = values[filled], positive[filled]
    apart = _lie_apart(values[positive], values[~positive])
    if dates:
        return MIRROR if apart else None
    if not all((np.rint(part) == part).all() for part in (values[:50], values)):
        is_clock = named_as_identifier(name) or TIME_WORDS.intersection(words_of(name))
        return MIRROR if apart and (is_clock or _has_even_steps(values)) else None
    codes, distinct = pd.factorize(values)
    if named_as_identifier(name):
        if not _is_code(name, len(distinct), len(values)):
            return IDENTIFIER
        return MIRROR if _judge_leak(name, codes, positive, MAX_CLASSES) == MIRROR else CODE
    varied = len(distinct) >= NEARLY_ALL * len(values)
    if varied and SERIAL_ENDINGS.intersection(words_of(name)[-1:]):
        return IDENTIFIER
    if len(values) < MIN_ROWS:
        return None
    if _counts_rows(values, positive, len(distinct)):
        return ROW_NUMBER
    if varied and apart:  # as numbers that were given out to the positives first
        return MIRROR
    if len(distinct) == len(values) and _is_like_serial(values):
        return LIKE_IDENTIFIER
    return _judge_leak(name, codes, positive, 1)


def _is_code(name: str, levels: int, rows: int) -> bool:
    words = set(words_of(name))
    if "id" not in words or len(words) < 2:
        return False
    if words & KINDS:
        return levels <= rows / 2
    return not words & OWNERS and levels <= min(MAX_CLASSES, rows / ROWS_PER_CODE)


def _counts_rows(values: Floats, positive: Bools, distinct: int) -> bool:
    """1, 2, 3, ... in any order, perhaps begun again for the rows that are not positive."""
    if distinct == len(values):
        # Measurements in so narrow a range would repeat, with a probability above 1 - exp(-20).
        return float(np.ptp(values)) < len(values) ** 2 / 40 + len(values)
    parts = [values[positive], values[~positive]]
    if distinct < NEARLY_ALL * max(map(len, parts)):
        return False
    return any(
        all(len(np.unique(part)) >= NEARLY_ALL * len(part) > np.ptp(part) * 0.9 for part in split)
        for split in ([values], [part for part in parts if len(part)])
    )


def _has_even_steps(values: Floats) -> bool:
    steps = np.diff(np.sort(values))
    return bool(np.ptp(steps) < steps.min() / 1000)


def _is_like_serial(values: Floats) -> bool:
    """Long numbers, spread as evenly over their range as drawn lots are."""
    spread = np.linspace(values.min(), values.max(), len(values))
    distance = np.abs(np.sort(values) - spread).max() / np.ptp(values)
    # The Kolmogorov-Smirnov test's bound at a level of 0.1%.
    return bool(len(values) >= 100 and np.median(values) > 1e5 and distance**2 < 3.8 / len(values))


def _lie_apart(first: Floats, second: Floats) -> bool:
    if min(len(first), len(second)) < MIN_ROWS / 3:
        return False
    return first.max() < second.min() or second.max() < first.min()


def _judge_leak(name: str, codes: Ints, positive: Bools, most: int) -> str | None:
    """Whether the positives have up to `most` values nearly to themselves.

    Unlabeled rows include positives, so no honest column tells the two apart almost without fail.
    """
    if positive.all() or len(codes) < MIN_ROWS or positive.sum() < 3:
        return None
    ours, theirs = (
        np.bincount(codes[rows], minlength=codes.max() + 1) for rows in (positive, ~positive)
    )
    if np.count_nonzero(ours) == 1 and is_label_name(name):
        return MIRROR  # a second label column
    own = ours / ours.sum() > 4 * theirs / theirs.sum()
    if ours[own].sum() < 0.9 * ours.sum() or own.sum() > min(most, ours.sum() / 3):
        return None
    shared = theirs[own].sum()
    # A quarter as many as the positives, and 2% of the rest, leave next to nothing to find.
    is_exclusive = shared < min(ours.sum() / 4, theirs.sum() / 50)
    if is_exclusive or ORIGIN_WORDS.intersection(words_of(name)):
        return MIRROR
    return LIKE_MIRROR if shared < theirs.sum() / 10 else None
