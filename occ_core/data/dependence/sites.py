"""Columns that name the site, patient or other group that a row comes from."""

import re

import numpy as np
import pandas as pd

from occ_core.arrays import Ints
from occ_core.data.dependence.likeness import (
    beyond_chance,
    likeness,
    rows_by_label,
    standard_ranks,
)
from occ_core.data.frames import kind_of
from occ_core.data.identifiers import named_as_identifier
from occ_core.data.levels import factorize, loose
from occ_core.data.names import words_of

# Things that are sampled several times. A kind of thing, such as a contract or a soil, is not.
THINGS = (
    "site|patient|subject|participant|person|individual|animal|mouse|donor|customer|user|"
    "household|family|farm|field|plot|parcel|polygon|transect|stand|station|location|lake|colony|"
    "nest|herd|hive|cage|trap|hospital|clinic|school|village|batch|lot|plate|slide|session|"
    "recording|speaker|device|machine"
)
ENDING = "( ?(id|no|nr|num|number|code|name|key))?"
# The second also fits `study_site`, and `tumour_site`, which is a kind. It needs alike rows too.
NAMED = re.compile(f"({THINGS}|group|cluster){ENDING}")
HALF_NAMED = re.compile(f".* ({THINGS}){ENDING}")
# Values such as P001 or "Tank 3": a shared stem and a number.
NUMBERED = re.compile(r"(\D+)\d+")
FEWEST_GROUPS = 3
# From this many on, a column that is named for something sampled needs no further evidence.
PLENTY_OF_GROUPS = 5
MANY_LEVELS = 15  # a category with as many may be a list of places or people
SHARED = 0.2  # of the positives with a value must have it in common with another positive
ROWS_COMPARED = 4_000


def group_codes(values: pd.Series) -> Ints:
    """Groups numbered from 0, or -1 for a blank. "Site 1" and "site 1" are one group."""
    codes, names = factorize(values)
    merged = pd.factorize(np.array([loose(name) for name in names], dtype=object))[0]
    return np.append(merged, -1)[codes]


def group_column(frame: pd.DataFrame, features: pd.DataFrame, y: Ints) -> tuple[str, bool] | None:
    """The column that seems to group the rows, and whether that is sure enough to fold by it.

    Of several, it is the surest one, and then the one with the largest groups.
    """
    found = []
    for label, column in frame.items():
        name, is_text = str(label), kind_of(column.dtype) == "category"
        words = " ".join(words_of(name))
        is_named = NAMED.fullmatch(words) is not None
        is_id = is_named or named_as_identifier(name) or HALF_NAMED.fullmatch(words) is not None
        if not (is_text or (is_id and _is_whole(column))):
            continue
        count = _shared_values(column[y > 0])
        if count < FEWEST_GROUPS or list(features) == [name]:
            continue
        is_id = is_id or _is_numbered(column)
        is_plain = is_named and count >= PLENTY_OF_GROUPS
        others = features.drop(columns=name, errors="ignore")
        if is_plain or ((is_id or count >= MANY_LEVELS) and _alike(group_codes(column), others, y)):
            found.append((not is_id, not is_plain, count, name))
    if not found:
        return None
    is_doubtful, *_, name = min(found)
    return name, not is_doubtful


def _shared_values(column: pd.Series) -> int:
    """How many values there are, or 0 if nearly every row has its own."""
    column = column.dropna()
    if not column.duplicated().any():  # the usual identifier, ruled out quickly
        return 0
    codes = group_codes(column)
    sizes = np.bincount(codes[codes >= 0])
    return len(sizes) if sizes[sizes > 1].sum() >= SHARED * sizes.sum() else 0


def _is_whole(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" and bool((column.dropna() % 1 == 0).all())


def _is_numbered(column: pd.Series) -> bool:
    matches = [NUMBERED.fullmatch(loose(name)) for name in factorize(column)[1]]
    stems = {match[1] if match else None for match in matches}
    return len(matches) >= PLENTY_OF_GROUPS and len(stems) == 1 and None not in stems


def _alike(codes: Ints, others: pd.DataFrame, y: Ints) -> bool:
    """Whether two rows of one group are far more alike than chance."""
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(codes >= 0))
    for places in rows_by_label(y[shuffled]):
        rows = shuffled[places[:ROWS_COMPARED]]
        rows = rows[np.argsort(codes[rows], kind="stable")]
        pairs = np.flatnonzero(np.diff(codes[rows]) == 0)
        values = standard_ranks(others, rows)
        if len(pairs) and beyond_chance(likeness(values, pairs, pairs + 1), len(pairs)):
            return True
    return False
