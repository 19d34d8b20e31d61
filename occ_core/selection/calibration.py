"""From a score to the `probability` that every scored row gets."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import isotonic_regression

from occ_core.arrays import Floats

KNOTS = 200  # enough for steps of half a percent
ROWS_PER_BIN = 10


@dataclass(frozen=True, eq=False)
class Calibration:
    """Straight lines between points; beyond the outer points the value stays level."""

    scores: Floats  # rising
    values: Floats

    def __call__(self, scores: Floats) -> Floats:
        return np.asarray(np.interp(scores, self.scores, self.values))

    @classmethod
    def through(cls, scores: Floats, values: Floats) -> Self:
        """A few points that follow a rising curve closely."""
        levels = np.linspace(values[0], values[-1], KNOTS)
        steps = np.minimum(values.searchsorted(levels), len(values) - 1)
        kept = np.unique(np.r_[0, np.maximum(steps - 1, 0), steps, len(values) - 1])
        return cls(scores[kept], values[kept])

    @classmethod
    def of_ranks(cls, positives: Floats) -> Self:
        """With positives alone: the share of them that score lower."""
        scores, counts = np.unique(positives, return_counts=True)
        return cls.through(scores, (counts.cumsum() - counts) / len(positives))

    @classmethod
    def of_classes(cls, positives: Floats, negatives: Floats) -> Self:
        """With known negatives: the share of positives among the rows of about that score."""
        scores = np.r_[positives, negatives]
        count = int(np.clip(len(scores) // ROWS_PER_BIN, 2, KNOTS))
        edges = np.quantile(scores, np.linspace(0, 1, count + 1))
        bins = np.unique(np.digitize(scores, edges[1:-1], right=True), return_inverse=True)[1]
        rows = np.bincount(bins)
        shares = np.bincount(bins[: len(positives)], minlength=len(rows)) / rows
        return cls(np.bincount(bins, scores) / rows, isotonic_regression(shares, weights=rows).x)
