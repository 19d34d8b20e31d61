"""Every distinct way to cut one model's held-out scores, with the rows that each accepts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.numerics.cuts import just_below, just_below_each


@dataclass(frozen=True, eq=False)
class Cuts:
    """Strictest first. The first cut accepts nothing, and each later one adds one score."""

    scores: Floats  # the score that each cut adds
    thresholds: Floats
    hits: Ints  # positives accepted
    flagged: Ints  # other rows accepted
    positives: int
    others: int

    @classmethod
    def of(cls, positives: Floats, others: Floats, blank_score: float = -np.inf) -> Self:
        """Rows that score `blank_score` count in the totals, but no cut accepts them."""
        scores = np.unique(np.r_[positives, others])[::-1]
        above_all = -just_below(-scores[0], -np.inf)
        thresholds = np.r_[above_all, just_below_each(np.ascontiguousarray(scores))]
        scores = np.r_[above_all, scores]
        judged = scores > blank_score
        scores, thresholds = scores[judged], thresholds[judged]
        hits, flagged = (len(s) - np.sort(s).searchsorted(scores) for s in (positives, others))
        return cls(scores, thresholds, hits, flagged, len(positives), len(others))

    @cached_property
    def tpr(self) -> Floats:
        return self.hits / self.positives

    @cached_property
    def ppp(self) -> Floats:
        return self.flagged / self.others

    def place(self, threshold: float | Floats) -> Ints:
        """The cut that accepts the same rows as `threshold`."""
        reached = len(self.scores) - self.scores[::-1].searchsorted(threshold)
        return np.asarray(np.maximum(reached - 1, 0))
