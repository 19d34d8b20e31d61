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
SAMPLED = re.compile(
    "(site|patient|subject|participant|person|individual|animal|mouse|donor|customer|user|"
    "household|family|farm|field|plot|parcel|polygon|transect|stand|station|lake|colony|nest|"
    "hospital|clinic|school|village|batch|lot|plate|slide|session|recording|speaker|device|"
    "machine|group|cluster)(id|no|nr|num|number|code|name|key)?"
)
# Values such as P001 or "Tank 3": a shared stem and a number.
NUMBERED = re.compile(r"(\D+)\d+")
FEWEST_GROUPS = 3
# From this many on, a column that is named for something sampled needs no further evidence.
PLENTY_OF_GROUPS = 5
MANY_LEVELS = 15  # a category rarely has as many kinds, with rows that are alike within each
SHARED = 0.2  # of the positives with a value must have it in common with another positive
ROWS_COMPARED = 4_000


def group_codes(values: pd.Series) -> Ints:
    """Groups numbered from 0, or -1 for a blank. "Site 1" and "site 1" are one group."""
    codes, names = factorize(values)
    merged = pd.factorize(np.array([loose(name) for name in names], dtype=object))[0]
    return np.append(merged, -1)[codes]


def group_column(frame: pd.DataFrame, features: pd.DataFrame, y: Ints) -> str | None:
    """The column that groups the rows. Of several, the one with the largest groups."""
    found = {}
    for name, column in frame.items():
        name, is_text = str(name), kind_of(column.dtype) == "category"
        is_named = SAMPLED.fullmatch("".join(words_of(name))) is not None
        is_id = named_as_identifier(name)
        if not (is_text or ((is_named or is_id) and _is_whole(column))):
            continue
        # Most identifiers differ in every row, and the positives show that soonest.
        if column[y > 0].dropna().duplicated().mean() < SHARED / 2:
            continue
        codes = group_codes(column)
        sizes = np.bincount(codes[(y > 0) & (codes >= 0)])
        count = int((sizes > 0).sum())
        if count < FEWEST_GROUPS or sizes[sizes > 1].sum() < SHARED * sizes.sum():
            continue
        is_named |= is_id and SAMPLED.search(name.casefold()) is not None
        may_be = is_named or is_id or count >= MANY_LEVELS or _is_numbered(column)
        others = features.drop(columns=name, errors="ignore")
        if others.shape[1] == 0:
            continue
        if (is_named and count >= PLENTY_OF_GROUPS) or (may_be and _alike(codes, others, y)):
            found[name] = (count < PLENTY_OF_GROUPS, not is_named, count, name)
    return min(found, key=found.__getitem__, default=None)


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
