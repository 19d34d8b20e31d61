"""Patterns of values that many rows share, such as all zeros or a few categories.

One model gives such a pattern one score, but each fold's model gives it another. Left like that,
a threshold could seem to accept a part of the pattern's rows, which no model can do.
"""

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints
from occ_core.data.repeats import pattern_numbers

# The share and the number of rows from which a pattern is common. The mean over the folds has
# seen each row's own label, so positives need a larger share: with few of them it would flatter.
COMMON_AMONG_POSITIVES = 0.03, 5
COMMON_AMONG_OTHERS = 0.01, 10


def common_patterns(frame: pd.DataFrame, y: Ints) -> list[Ints]:
    """For each common pattern, the rows that are to share one score."""
    patterns, positive = pattern_numbers(frame), y > 0

    def common(rows: np.ndarray, share: float, count: int) -> Ints:
        return np.flatnonzero(np.bincount(patterns[rows]) >= max(share * rows.sum(), count))

    whole = common(positive, *COMMON_AMONG_POSITIVES)
    others_only = np.setdiff1d(common(~positive, *COMMON_AMONG_OTHERS), whole)
    return [
        *(np.flatnonzero(patterns == pattern) for pattern in whole),
        *(np.flatnonzero((patterns == pattern) & ~positive) for pattern in others_only),
    ]


def share_scores(scores: Floats, patterns: list[Ints]) -> None:
    """Give the rows of each pattern their mean score, in place. `scores` is models × rows."""
    for rows in patterns:
        scores[:, rows] = scores[:, rows].mean(axis=1, keepdims=True)
