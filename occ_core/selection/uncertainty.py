"""How much of a result is luck, from resampling the score matrix. Nothing is refitted."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints
from occ_core.selection.curves import Curves
from occ_core.selection.estimate import CONFIDENCE
from occ_core.selection.metrics import counts_at

RESAMPLES = 60
BAND_LEVELS = 50

# Chooses from one resample's rows and curves. Returns the scores of all rows, and the threshold.
Rule = Callable[[Ints, Curves], tuple[Floats, float]]


def refit_errors(positives: Floats, unlabeled: Floats, threshold: float) -> list[float]:
    """How far TPR and PPP may move when the model is refitted on all rows.

    The level of its scores is learned from the positives, so it is about as sure as their mean.
    """
    low, high = np.quantile(positives, [0.16, 0.84])
    shift = (high - low) / 2 / np.sqrt(len(positives))
    return [float(np.mean(np.abs(s - threshold) < shift)) / 2 for s in (positives, unlabeled)]


class Resamples:
    """Bootstrap draws of the columns of a small score matrix, each group at its own size."""

    def __init__(self, scores: Floats, y: Ints) -> None:
        self.scores, self.y = scores, y
        rng = np.random.default_rng(0)
        groups = np.flatnonzero(y > 0), np.flatnonzero(y == 0)
        self.draws = [
            np.concatenate([rng.choice(group, len(group)) for group in groups])
            for _ in range(RESAMPLES)
        ]

    @cached_property
    def curves(self) -> list[Curves]:
        return [Curves.of(self.scores.take(rows, axis=1), self.y[rows]) for rows in self.draws]

    def optimism(self, rule: Rule) -> Floats:
        """By how much TPR and PPP look higher on the rows that `rule` chose from than on the
        rows left out (Tsamardinos et al., 2018)."""
        gaps = []
        for rows, curves in zip(self.draws, self.curves, strict=True):
            scores, threshold = rule(rows, curves)
            left_out = np.bincount(rows, minlength=len(self.y)) == 0
            if 0 < self.y[left_out].sum() < left_out.sum():
                seen = _rates(scores[rows], self.y[rows], threshold)
                gaps.append(seen - _rates(scores[left_out], self.y[left_out], threshold))
        return np.asarray(np.mean(gaps or [np.zeros(2)], axis=0))

    def band(self) -> pd.DataFrame:
        """The PPP to expect at each TPR of the front: `tpr`, `low`, `high`."""
        positives = self.curves[0].positives
        ranks = np.unique(np.linspace(0, positives - 1, BAND_LEVELS).round().astype(int))
        # Models are picked on one resample and measured on the next, so luck does not count.
        ppp = [
            measured.flagged[picked.flagged[:, ranks].argmin(axis=0), ranks] / measured.unlabeled
            for picked, measured in zip(self.curves, self.curves[1:], strict=False)
        ]
        low, high = np.quantile(ppp, [0.5 - CONFIDENCE / 2, 0.5 + CONFIDENCE / 2], axis=0)
        return pd.DataFrame({"tpr": (ranks + 1) / positives, "low": low, "high": high})


def _rates(scores: Floats, y: Ints, threshold: float) -> Floats:
    return np.divide(counts_at(scores, y, threshold), (y.sum(), len(y) - y.sum()))
