"""Identical rows: one record entered several times, or a pattern that different cases share.

The copies of a record must stay in one fold, or a model is tested on a row that it learned.
A shared pattern, such as all zeros, will come again in new data, so every fold should have it.
"""

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Ints

# These three are judgements, not fits. They are set so that a table which was entered twice,
# or whose positives were oversampled, still counts as records.
MANY_COPIES = 10
LARGE_SHARE = 0.05  # of all rows
CHANCE_SHARE = 0.01  # of a pattern's rows that chance must explain; columns are seldom independent


def record_numbers(X: pd.DataFrame, y: Ints) -> Ints:
    """The same number for the copies of one record. Every other row has a number of its own."""
    patterns = pattern_numbers(X)
    rows = len(patterns)
    if patterns.max() + 1 == rows:
        return patterns
    shared = _common(patterns, y) | _expected_by_chance(X, patterns)
    return pd.factorize(np.where(shared[patterns], rows + np.arange(rows), patterns))[0]


def pattern_numbers(X: pd.DataFrame) -> Ints:
    """The same number for rows with the same values."""
    hashes = np.zeros(len(X), dtype=np.uint64)
    for _, column in X.items():
        hashes = pd.util.hash_array(hashes) ^ pd.util.hash_array(_comparable(column))
    return pd.factorize(hashes)[0]


def _comparable(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes
    values = column.to_numpy()
    # Equal numbers can differ in their bits: -0.0 and 0.0, or two NaNs.
    return np.where(np.isnan(values), np.inf, values + 0.0) if values.dtype.kind == "f" else values


def _common(patterns: Ints, y: Ints) -> Bools:
    """The patterns that fill much of the table, or repeat far more than others of their label."""
    counts = np.bincount(patterns)
    common = (counts >= MANY_COPIES) & (counts >= LARGE_SHARE * len(y))
    for label in np.unique(y):
        own = np.bincount(patterns[y == label], minlength=len(counts))
        # Among a few dozen rows, four of a kind are already many.
        many = np.clip((own > 0).sum() / 5, 4, MANY_COPIES)
        common |= own >= many * np.median(own[own > 0])
    return common


def _expected_by_chance(X: pd.DataFrame, patterns: Ints) -> Bools:
    """The patterns whose values are each so usual that different cases will share them all."""
    counts = np.bincount(patterns)
    if X.shape[1] == 1:
        return np.ones(len(counts), dtype=bool)
    examples = np.unique(patterns, return_index=True)[1]
    expected = np.full(len(counts), float(len(patterns)))
    for _, column in X.items():
        values = pd.factorize(_comparable(column)[examples], use_na_sentinel=False)[0]
        expected *= (np.bincount(values)[values] - 1) / max(len(counts) - 1, 1)
        if expected.max() < CHANCE_SHARE:
            break
    return expected >= CHANCE_SHARE * counts
