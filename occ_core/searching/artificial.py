"""Artificial outliers, which stand in for unlabeled rows when there are only positives."""

import numpy as np

from occ_core.arrays import Bools, Floats

COUNT = 2_000
MARGIN = 0.1


def artificial_outliers(X: Floats, indicator: Bools, seed: int) -> Floats:
    """Uniform in a box a little larger than the encoded rows; categories as in random rows."""
    rng = np.random.default_rng(seed)
    low, high = X.min(axis=0), X.max(axis=0)
    margin = MARGIN * (high - low)
    outliers = rng.uniform(low - margin, high + margin, (COUNT, X.shape[1]))
    outliers[:, indicator] = X[:, indicator][rng.integers(len(X), size=COUNT)]
    return outliers
