"""How alike pairs of rows are, as a correlation in each column."""

from math import ceil

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints
from occ_core.data.frames import kinds_of, numbers_of
from occ_core.data.gaps import with_gaps

MOST_COLUMNS = 64
LEVELS_COMPARED = 3  # of a category
FEWEST_UNUSUAL = 10  # a column that varies in fewer rows can look alike by accident
# Rows count as alike from this correlation on, if it is also five standard errors above chance.
# Below it, a series has at least 60% of the information of independent rows.
ALIKE = 0.25
STANDARD_ERRORS = 5
# Rows are as good as independent at the distance where their correlation has fallen to this.
FADED = 0.15
# Added to the variance that a trend leaves, so that what remains of a near-perfect trend does
# not pass for likeness.
VARIANCE_FLOOR = 0.1


def standard_ranks(features: pd.DataFrame, rows: Ints) -> Floats:
    """Some columns of these rows, as ranks with mean 0 and variance 1. Gaps are 0."""
    names = sorted(features.columns)[:: ceil(features.shape[1] / MOST_COLUMNS) or 1]
    part = features.iloc[rows][names]
    is_category = np.array(kinds_of(part)) == "category"
    flags = [
        (column == level).to_numpy(bool, na_value=False)
        for _, column in part.loc[:, is_category].items()
        for level in column.value_counts().index[:LEVELS_COMPARED]
    ]
    values = np.column_stack([with_gaps(numbers_of(part.loc[:, ~is_category])), *flags])
    ranks = pd.DataFrame(values).rank()
    centred = np.nan_to_num((ranks - ranks.mean()).to_numpy())
    centred = centred[:, (centred != np.median(centred, axis=0)).sum(axis=0) >= FEWEST_UNUSUAL]
    return np.asarray(centred / centred.std(axis=0))


def likeness(values: Floats, first: Ints, second: Ints) -> Floats:
    """For each column of centred values, the correlation between two rows of a pair."""
    variance = values.var(axis=0)
    floor = VARIANCE_FLOOR * (1 - variance)
    return np.asarray((values[first] * values[second]).mean(axis=0) / (variance + floor))


def beyond_chance(correlations: Floats, pairs: int) -> bool:
    """Whether the pairs are far more alike than random ones, in any column."""
    return bool((correlations > max(ALIKE, STANDARD_ERRORS / pairs**0.5)).any())


def has_faded(correlations: Floats) -> bool:
    return bool(correlations.mean() < FADED)


def rows_by_label(y: Ints) -> list[Ints]:
    """The rows of each label that has enough to compare.

    Labels are compared apart, since positives are alike just by being positives.
    """
    classes = (np.flatnonzero(y == label) for label in (1, 0, -1))
    return [rows for rows in classes if len(rows) > STANDARD_ERRORS**2]


def some_of(rows: Ints, most: int) -> Ints:
    """At most this many of the rows, at random but the same each time."""
    return np.sort(np.random.default_rng(0).permutation(rows)[:most])
